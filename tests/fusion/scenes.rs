//! Drawn scenes, and the measures that tests take of them.

use std::ops::Range;

use pulselab::fuse::{FuseOptions, FusionSummary};
use pulselab::raster::filter::gaussian;
use pulselab::raster::{Plane, Raster, SampleType, Source};
use pulselab::{Error, block_on};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;

pub fn random(seed: u64) -> Pcg64 {
    Pcg64::seed_from_u64(seed)
}

/// Uniform, from 0 to 1.
pub fn noise(width: usize, height: usize, seed: u64) -> Plane {
    let mut random = random(seed);
    Plane::from_fn(width, height, |_, _| random.random())
}

pub fn with_grain(plane: &Plane, deviation: f32, seed: u64) -> Plane {
    plane.zip_map(&noise(plane.width, plane.height, seed), |value, noise| {
        value + deviation * 12f32.sqrt() * (noise - 0.5)
    })
}

/// A pattern with detail at every scale, defined between pixels too, so that it can be moved exactly.
pub fn pattern(seed: u64) -> impl Fn(f32, f32) -> f32 {
    let mut random = random(seed);
    let waves: Vec<[f32; 3]> = (0..48)
        .map(|index| {
            let (frequency, angle) = (0.03 * 1.085f32.powi(index), random.random_range(0.0..6.3f32));
            [frequency * angle.cos(), frequency * angle.sin(), random.random_range(0.0..6.3)]
        })
        .collect();
    move |x, y| 128.0 + waves.iter().map(|[u, v, phase]| 5.5 * (u * x + v * y + phase).sin()).sum::<f32>()
}

pub fn texture(width: usize, height: usize, seed: u64) -> Plane {
    let pattern = pattern(seed);
    Plane::from_fn(width, height, |x, y| pattern(x as f32 + 0.5, y as f32 + 0.5))
}

/// The scene as if it sloped away to the right, with upright band `index` of `count` in focus.
pub fn focused(scene: &Plane, index: usize, count: usize) -> Plane {
    let blurs: Vec<Plane> =
        (0..count).map(|band| gaussian(scene, 2.0 * (band.abs_diff(index) as f32).sqrt())).collect();
    Plane::from_fn(scene.width, scene.height, |x, y| blurs[x * count / scene.width][(x, y)])
}

pub fn stack(scene: &Plane, count: usize) -> Vec<Plane> {
    (0..count).map(|index| focused(scene, index, count)).collect()
}

pub fn grey(plane: &Plane) -> Raster {
    Raster::from_planes(std::slice::from_ref(plane), SampleType::U8)
}

pub fn greys(planes: &[Plane]) -> Vec<Raster> {
    planes.iter().map(grey).collect()
}

pub fn tinted(plane: &Plane, tint: [f32; 3]) -> Raster {
    Raster::from_planes(&tint.map(|share| plane.map(|value| value * share)), SampleType::U8)
}

pub fn sources(rasters: &[Raster]) -> Vec<Source> {
    rasters
        .iter()
        .enumerate()
        .map(|(index, raster)| Source::from_raster(&format!("frame{index}"), raster))
        .collect()
}

pub fn options(json: Value) -> FuseOptions {
    serde_json::from_value(json).unwrap()
}

pub fn fuse(rasters: &[Raster], json: Value) -> (Raster, FusionSummary) {
    block_on(pulselab::fuse::fuse(&sources(rasters), &options(json))).unwrap()
}

pub fn refusal(rasters: &[Raster], json: Value) -> Error {
    block_on(pulselab::fuse::fuse(&sources(rasters), &options(json))).unwrap_err()
}

pub fn rms(a: &Plane, b: &Plane) -> f32 {
    a.zip_map(b, |a, b| (a - b).powi(2)).mean().sqrt()
}

pub fn rms_in(a: &Plane, b: &Plane, columns: Range<usize>, rows: Range<usize>) -> f32 {
    rms(&a.crop(columns.clone(), rows.clone()), &b.crop(columns, rows))
}

/// The greatest difference, or infinity if either plane holds NaN.
pub fn furthest(a: &Plane, b: &Plane) -> f32 {
    a.zip_map(b, |a, b| if (a - b).is_nan() { f32::INFINITY } else { (a - b).abs() }).range().1
}
