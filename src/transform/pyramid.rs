//! Low-pass and band-pass splits: the NSCT's pyramid, à trous, and the Laplacian pyramid.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::ladder::{Ladder, MAXFLAT, NINE_SEVEN};
use crate::raster::Plane;
use crate::raster::filter::{add_binomial_mapping, convolve};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub enum PyramidFilters {
    #[default]
    #[serde(rename = "9-7")]
    NineSeven,
    #[serde(rename = "maxflat")]
    Maxflat,
}

impl PyramidFilters {
    fn ladder(self) -> Ladder {
        match self {
            Self::NineSeven => NINE_SEVEN,
            Self::Maxflat => MAXFLAT,
        }
    }

    /// Z = 2 P_r P_c − 1, with taps 2^scale apart.
    fn mapping(self, scale: usize) -> impl FnMut(&mut Plane, &Plane, f32) {
        move |target, source, weight| match self {
            Self::NineSeven => add_binomial_mapping(target, source, 1 << scale, weight),
            Self::Maxflat => {
                let mut mapped = convolve(source, &[16.0 / 32.0, 9.0 / 32.0, 0.0, -1.0 / 32.0], 1 << scale);
                mapped.zip_update(source, |smooth, value| 2.0 * smooth - value);
                target.zip_update(&mapped, |sum, mapped| sum + weight * mapped);
            }
        }
    }

    /// One scale of the NSCT, 0 being the finest: the low-pass and the band-pass image.
    pub fn split(self, plane: Plane, scale: usize) -> [Plane; 2] {
        self.ladder().split(plane, &mut self.mapping(scale))
    }

    pub(super) fn merge(self, channels: [Plane; 2], scale: usize) -> Plane {
        self.ladder().merge(channels, &mut self.mapping(scale))
    }
}

/// One scale of the à trous wavelet, with the cubic B-spline. The two outputs add up to the input.
pub fn split_atrous(mut plane: Plane, scale: usize) -> [Plane; 2] {
    let low = convolve(&plane, &[6.0 / 16.0, 4.0 / 16.0, 1.0 / 16.0], 1 << scale);
    plane.zip_update(&low, |value, low| value - low);
    [low, plane]
}

/// The CDF 9/7 filters from their centres outwards, each with a sum of 1.
const ANALYSIS_97: [f32; 5] = [0.602_949, 0.266_864_12, -0.078_223_266, -0.016_864_118, 0.026_748_758];
const SYNTHESIS_97: [f32; 4] = [0.557_543_5, 0.295_635_88, -0.028_771_763, -0.045_635_88];

/// One scale of the Laplacian pyramid: the low-pass image at half size, and what it misses.
pub(super) fn split_laplacian(mut plane: Plane) -> [Plane; 2] {
    let smooth = convolve(&plane, &ANALYSIS_97, 1);
    let low =
        Plane::from_fn(plane.width.div_ceil(2), plane.height.div_ceil(2), |x, y| smooth[(2 * x, 2 * y)]);
    plane.zip_update(&expand(&low, plane.size()), |value, predicted| value - predicted);
    [low, plane]
}

pub(super) fn expand(low: &Plane, (width, height): (usize, usize)) -> Plane {
    // The edge samples are repeated first, since a reflection would misplace the zeros between.
    const MARGIN: usize = 4;
    let nearest = |index: usize, length: usize| (index.saturating_sub(MARGIN) / 2).min(length - 1);
    let stuffed = Plane::from_fn(width + 2 * MARGIN, height + 2 * MARGIN, |x, y| match (x | y) % 2 {
        0 => 4.0 * low[(nearest(x, low.width), nearest(y, low.height))],
        _ => 0.0,
    });
    convolve(&stuffed, &SYNTHESIS_97, 1).crop(MARGIN..MARGIN + width, MARGIN..MARGIN + height)
}
