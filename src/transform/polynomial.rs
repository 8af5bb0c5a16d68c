//! Two-channel filter banks whose filters are polynomials in one small filter Z (the McClellan
//! transform). A(z) B(z) + A(−z) B(−z) = 1, so they invert exactly, whatever Z is.

use std::f32::consts::SQRT_2;

use crate::raster::Plane;

/// Z. It sets its second plane from its first.
pub(super) trait Filter: Fn(&Plane, &mut Plane) {}
impl<T: Fn(&Plane, &mut Plane)> Filter for T {}

/// The coefficients of A and B, in rising powers.
pub(super) struct Polynomials {
    a: &'static [f32],
    b: &'static [f32],
}

/// With z = cos ω, the CDF 9/7 low-pass filters.
pub(super) const NINE_SEVEN: Polynomials = Polynomials {
    a: &[0.812_893_1, 0.634_912_97, -0.740_873_16, -0.134_912_95, 0.427_980_12],
    b: &[0.615_087_03, 0.865_087_03, -0.115_087_055, -0.365_087_06],
};

pub(super) const MAXFLAT: Polynomials = Polynomials {
    a: &[SQRT_2 / 2.0, 0.5, (1.0 - SQRT_2) / 2.0],
    b: &[SQRT_2 / 2.0, 2.0 - SQRT_2, (1.0 - SQRT_2) / 2.0, SQRT_2 - 1.5],
};

impl Polynomials {
    fn degree(&self) -> usize {
        self.a.len().max(self.b.len()) - 1
    }

    /// The coefficients of zᵏ in `low`(z) and in `high`(−z).
    fn terms(low: &[f32], high: &[f32], k: usize) -> (f32, f32) {
        let term = |polynomial: &[f32]| polynomial.get(k).copied().unwrap_or(0.0);
        (term(low), if k.is_multiple_of(2) { term(high) } else { -term(high) })
    }

    /// A(Z) x and B(−Z) x, from one set of powers.
    pub fn analyse(&self, plane: Plane, filter: impl Filter) -> [Plane; 2] {
        let [mut low, mut high] = [self.a[0], self.b[0]].map(|weight| plane.map(|value| weight * value));
        let (mut last, mut power) = (plane.map(|_| 0.0), plane);
        for k in 1..=self.degree() {
            std::mem::swap(&mut last, &mut power);
            filter(&last, &mut power);
            let (to_low, to_high) = Self::terms(self.a, self.b, k);
            for ((low, high), power) in low.data.iter_mut().zip(&mut high.data).zip(&power.data) {
                (*low, *high) = (*low + to_low * power, *high + to_high * power);
            }
        }
        [low, high]
    }

    /// B(Z) low + A(−Z) high, in one Horner chain.
    pub fn synthesise(&self, low: &Plane, high: &Plane, filter: impl Filter) -> Plane {
        let (of_low, of_high) = Self::terms(self.b, self.a, self.degree());
        let (mut last, mut sum) =
            (low.map(|_| 0.0), low.zip_map(high, |low, high| of_low * low + of_high * high));
        for k in (0..self.degree()).rev() {
            std::mem::swap(&mut last, &mut sum);
            filter(&last, &mut sum);
            let (of_low, of_high) = Self::terms(self.b, self.a, k);
            for ((sum, low), high) in sum.data.iter_mut().zip(&low.data).zip(&high.data) {
                *sum += of_low * low + of_high * high;
            }
        }
        sum
    }
}
