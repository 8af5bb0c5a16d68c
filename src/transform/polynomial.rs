//! Two-channel filter banks whose filters are polynomials in one small filter Z (the McClellan
//! transform). A(z) B(z) + A(−z) B(−z) = 1, so they invert exactly, whatever Z is.

use std::f32::consts::SQRT_2;

use crate::raster::Plane;

/// The coefficients of A and B, in rising powers.
pub(super) struct Pair {
    a: &'static [f32],
    b: &'static [f32],
}

/// With z = cos ω, the CDF 9/7 low-pass filters.
pub(super) const NINE_SEVEN: Pair = Pair {
    a: &[0.812_893_1, 0.634_912_97, -0.740_873_16, -0.134_912_95, 0.427_980_12],
    b: &[0.615_087_03, 0.865_087_03, -0.115_087_055, -0.365_087_06],
};

pub(super) const MAXFLAT: Pair = Pair {
    a: &[SQRT_2 / 2.0, 0.5, (1.0 - SQRT_2) / 2.0],
    b: &[SQRT_2 / 2.0, 2.0 - SQRT_2, (1.0 - SQRT_2) / 2.0, SQRT_2 - 1.5],
};

impl Pair {
    fn degree(&self) -> usize {
        self.a.len().max(self.b.len()) - 1
    }

    /// The coefficients of zᵏ in `low`(z) and in `high`(−z).
    fn terms(low: &[f32], high: &[f32], k: usize) -> (f32, f32) {
        let term = |polynomial: &[f32]| polynomial.get(k).copied().unwrap_or(0.0);
        (term(low), if k.is_multiple_of(2) { term(high) } else { -term(high) })
    }

    /// A(Z) x and B(−Z) x, from one set of powers.
    pub fn analyse(&self, plane: Plane, filter: impl Fn(&Plane) -> Plane) -> [Plane; 2] {
        let mut outputs = [self.a[0], self.b[0]].map(|weight| plane.map(|value| weight * value));
        let mut power = plane;
        for k in 1..=self.degree() {
            power = filter(&power);
            for (output, weight) in outputs.iter_mut().zip(<[f32; 2]>::from(Self::terms(self.a, self.b, k))) {
                output.zip_update(&power, |sum, power| sum + weight * power);
            }
        }
        outputs
    }

    /// B(Z) low + A(−Z) high, in one Horner chain.
    pub fn synthesise(&self, low: &Plane, high: &Plane, filter: impl Fn(&Plane) -> Plane) -> Plane {
        let (of_low, of_high) = Self::terms(self.b, self.a, self.degree());
        let mut sum = low.zip_map(high, |low, high| of_low * low + of_high * high);
        for k in (0..self.degree()).rev() {
            sum = filter(&sum);
            let (of_low, of_high) = Self::terms(self.b, self.a, k);
            for ((sum, low), high) in sum.data.iter_mut().zip(&low.data).zip(&high.data) {
                *sum += of_low * low + of_high * high;
            }
        }
        sum
    }
}
