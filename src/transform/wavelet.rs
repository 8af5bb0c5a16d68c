//! The db2 wavelet along one axis, without subsampling. Borders are periodic.

use crate::raster::Plane;
use crate::raster::periodic::{Offset, Periodic};

/// (1 + √3, 3 + √3, 3 − √3, 1 − √3) / 8, and its quadrature mirror. |H|² + |G|² = 1.
const LOW: [f32; 4] = [0.341_506_36, 0.591_506_36, 0.158_493_65, -0.091_506_35];
const HIGH: [f32; 4] = [LOW[3], -LOW[2], LOW[1], -LOW[0]];

fn add_filtered(target: &mut Plane, source: &Plane, taps: [f32; 4], (down, right): Offset) {
    let pairs = (-1..).zip(taps).map(|(k, tap)| (tap / 2.0, (k * down, k * right), (k * down, k * right)));
    Periodic::<false>::new(source.size(), pairs.collect()).set(source).add_to(target, 1.0);
}

/// `step` is the distance between taps.
pub(super) fn split(plane: &Plane, step: Offset) -> [Plane; 2] {
    [LOW, HIGH].map(|taps| {
        let mut output = plane.map(|_| 0.0);
        add_filtered(&mut output, plane, taps, step);
        output
    })
}

pub(super) fn merge(low: &Plane, high: &Plane, (down, right): Offset) -> Plane {
    let mut sum = low.map(|_| 0.0);
    add_filtered(&mut sum, low, LOW, (-down, -right));
    add_filtered(&mut sum, high, HIGH, (-down, -right));
    sum
}
