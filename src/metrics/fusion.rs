//! Mutual information and Q^AB/F, on 8-bit luma. docs/papers.md defines both exactly.

use std::f32::consts::FRAC_PI_2;

use serde::Serialize;
use tsify::Tsify;
use wide::f32x4;

use crate::raster::Plane;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct FusionMetrics {
    /// The sum of each source's mutual information with the fused image, in bits.
    pub mi: f64,
    /// The share of the sources' edges that the fused image keeps (Xydeas and Petrović).
    pub qabf: f64,
}

/// Takes the sources one at a time, so that a stack need not be in memory.
pub struct FusionMeter {
    fused: Plane<u8>,
    mi: f64,
    edges_kept: f64,
    edges: f64,
}

impl FusionMeter {
    pub fn new(fused: Plane<u8>) -> Self {
        Self { fused, mi: 0.0, edges_kept: 0.0, edges: 0.0 }
    }

    /// The source has the fused image's size.
    pub fn add_source(&mut self, source: &Plane<u8>) {
        self.mi += mutual_information(source, &self.fused);
        for y in 0..source.height {
            let (kept, total) = edges_kept(&sobel(source, y), &sobel(&self.fused, y));
            self.edges_kept += kept;
            self.edges += total;
        }
    }

    pub fn metrics(&self) -> FusionMetrics {
        FusionMetrics { mi: self.mi, qabf: self.edges_kept / (self.edges + f64::EPSILON) }
    }
}

fn mutual_information(a: &Plane<u8>, b: &Plane<u8>) -> f64 {
    let mut joint = vec![[0u32; 256]; 256];
    a.data.iter().zip(&b.data).for_each(|(&a, &b)| joint[usize::from(a)][usize::from(b)] += 1);
    let term = |count: u32| {
        let share = f64::from(count) / a.data.len() as f64;
        if count == 0 { 0.0 } else { -share * share.log2() }
    };
    let of_a: f64 = joint.iter().map(|row| term(row.iter().sum())).sum();
    let of_b: f64 = (0..256).map(|level| term(joint.iter().map(|row| row[level]).sum())).sum();
    of_a + of_b - joint.as_flattened().iter().map(|&count| term(count)).sum::<f64>()
}

/// One row's vertical and horizontal Sobel responses, with 0 outside the image.
fn sobel(plane: &Plane<u8>, y: usize) -> Vec<[f32x4; 2]> {
    let padded = |y: usize| {
        let mut row = vec![0.0; plane.width.next_multiple_of(4) + 2];
        if y < plane.height {
            row[1..].iter_mut().zip(plane.row(y)).for_each(|(value, &level)| *value = f32::from(level));
        }
        row
    };
    let rows = [y.wrapping_sub(1), y, y + 1].map(padded);
    let responses = (0..plane.width).step_by(4).map(|x| {
        let at = |row: usize, column: usize| {
            f32x4::from_array(*rows[row][x + column..].first_chunk().expect("padded"))
        };
        let inside = f32x4::from_array([0.0, 1.0, 2.0, 3.0]).simd_lt(f32x4::splat((plane.width - x) as f32));
        let down = at(2, 0) - at(0, 0) + (at(2, 1) - at(0, 1)) * 2.0 + at(2, 2) - at(0, 2);
        let left = at(0, 0) - at(0, 2) + (at(1, 0) - at(1, 2)) * 2.0 + at(2, 0) - at(2, 2);
        [down & inside, left & inside]
    });
    responses.collect()
}

/// Σ Q g and Σ g over one row.
fn edges_kept(source: &[[f32x4; 2]], fused: &[[f32x4; 2]]) -> (f64, f64) {
    const EPSILON: f32 = f64::EPSILON as f32;
    let edge = |&[u, v]: &[f32x4; 2]| ((u * u + v * v).sqrt(), (v / (u + EPSILON)).atan());
    let sigmoid = |x: f32x4, gain: f32, slope: f32, centre: f32| gain / (1.0 + ((centre - x) * slope).exp());
    let (mut kept, mut total) = (f32x4::ZERO, f32x4::ZERO);
    for ((strength, angle), (fused_strength, fused_angle)) in
        source.iter().map(edge).zip(fused.iter().map(edge))
    {
        let ratio = strength.fast_min(fused_strength) / (strength.fast_max(fused_strength) + EPSILON);
        let agreement = 1.0 - (angle - fused_angle).abs() / FRAC_PI_2;
        kept += sigmoid(ratio, 0.9994, 15.0, 0.5) * sigmoid(agreement, 0.9879, 22.0, 0.8) * strength;
        total += strength;
    }
    (kept.reduce_add().into(), total.reduce_add().into())
}
