//! The db2 wavelet along one axis, without subsampling. Borders are periodic.

use crate::raster::Plane;
use crate::raster::filter::{Offset, sum_periodic};

/// (1 + √3, 3 + √3, 3 − √3, 1 − √3) / 8, and its quadrature mirror. |H|² + |G|² = 1.
const LOW: [f32; 4] = [0.341_506_36, 0.591_506_36, 0.158_493_65, -0.091_506_35];
const HIGH: [f32; 4] = [LOW[3], -LOW[2], LOW[1], -LOW[0]];

fn filter(plane: &Plane, taps: [f32; 4], (down, right): Offset) -> Plane {
    let pairs = (-1..).zip(taps).map(|(k, tap)| (tap / 2.0, (k * down, k * right), (k * down, k * right)));
    sum_periodic(plane, &pairs.collect::<Vec<_>>())
}

/// `step` is the distance between taps.
pub(super) fn split(plane: &Plane, step: Offset) -> [Plane; 2] {
    [LOW, HIGH].map(|taps| filter(plane, taps, step))
}

pub(super) fn merge(low: &Plane, high: &Plane, (down, right): Offset) -> Plane {
    let mut sum = filter(low, LOW, (-down, -right));
    sum.zip_update(&filter(high, HIGH, (-down, -right)), |low, high| low + high);
    sum
}
