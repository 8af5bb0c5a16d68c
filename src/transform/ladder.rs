//! Two-channel filter banks as ladders in one small filter Z. Each step adds a multiple of Z of one
//! channel to the other, and is undone by subtracting it. So they invert exactly, whatever Z is.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::raster::Plane;

pub(super) struct Ladder {
    /// The factors on the input that the two channels start from. Their product is ½.
    starts: [f32; 2],
    /// The channel that each step adds to, and its weight.
    steps: &'static [(usize, f32)],
}

/// With Z = cos ω, the CDF 9/7 filters.
pub(super) const NINE_SEVEN: Ladder = Ladder {
    starts: [0.812_893_1, 0.615_087_03],
    steps: &[(1, -2.400_342), (0, -0.140_036_02), (1, 1.336_134_3), (0, 1.172_268_7)],
};

pub(super) const MAXFLAT: Ladder =
    Ladder { starts: [FRAC_1_SQRT_2; 2], steps: &[(1, 1.0 - SQRT_2), (0, FRAC_1_SQRT_2), (1, 1.0 - SQRT_2)] };

/// y₀ = (x + Z x) / 2, then y₁ = x − Z y₀.
pub(super) const PKVA: Ladder = Ladder { starts: [0.5, 1.0], steps: &[(0, 0.5), (1, -1.0)] };

/// Adds to its first plane Z of the second, times a weight.
pub(super) type AddFiltered<'a> = dyn FnMut(&mut Plane, &Plane, f32) + 'a;

fn climb([low, high]: &mut [Plane; 2], (channel, weight): (usize, f32), add: &mut AddFiltered) {
    if channel == 0 { add(low, high, weight) } else { add(high, low, weight) }
}

impl Ladder {
    pub fn split(&self, mut plane: Plane, add: &mut AddFiltered) -> [Plane; 2] {
        let [of_low, of_high] = self.starts;
        let low = plane.map(|value| of_low * value);
        plane.update(|value| of_high * value);
        let mut channels = [low, plane];
        self.steps.iter().for_each(|&step| climb(&mut channels, step, add));
        channels
    }

    pub fn merge(&self, mut channels: [Plane; 2], add: &mut AddFiltered) -> Plane {
        self.steps.iter().rev().for_each(|&(channel, weight)| climb(&mut channels, (channel, -weight), add));
        let ([mut low, high], [of_low, of_high]) = (channels, self.starts);
        low.zip_update(&high, |low, high| of_high * low + of_low * high);
        low
    }
}
