//! Scenes, and short ways to segment them.

use pulselab::raster::filter::gaussian;
use pulselab::raster::{Plane, Raster, Source};
use pulselab::segment::{
    ExportLayer, MeasuredObject, ObjectQuery, SegmentOptions, SegmentSummary, Segmenter,
};
use pulselab::{Result, block_on};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub fn random(seed: u64) -> Pcg32 {
    Pcg32::seed_from_u64(seed)
}

/// 1 within any of the discs, each given as x, y and radius.
pub fn discs((width, height): (usize, usize), discs: &[(usize, usize, usize)]) -> Plane {
    Plane::from_fn(width, height, |x, y| {
        f32::from(
            discs
                .iter()
                .any(|&(cx, cy, radius)| x.abs_diff(cx).pow(2) + y.abs_diff(cy).pow(2) <= radius * radius),
        )
    })
}

/// Sixteen discs of several sizes on 256 x 256 pixels.
pub fn sixteen_discs() -> Plane {
    discs((256, 256), &(0..16).map(|k| (32 + k % 4 * 64, 32 + k / 4 * 64, 9 + k % 7)).collect::<Vec<_>>())
}

/// What a camera makes of a scene: slightly blurred, lit by `light(x, value)`, with noise of the given deviation.
pub fn photograph(scene: &Plane, noise: f32, light: impl Fn(usize, f32) -> f32) -> Plane {
    let (blurred, mut random) = (gaussian(scene, 0.8), random(scene.mean().to_bits().into()));
    let mut normal = || (0..12).map(|_| random.random::<f32>()).sum::<f32>() - 6.0;
    Plane::from_fn(scene.width, scene.height, |x, y| light(x, blurred[(x, y)]) + noise * normal())
}

pub fn bytes(plane: &Plane) -> Plane<u8> {
    plane.map(|value| value.round() as u8)
}

/// Blobs of every shape under noise, in whole numbers, so that scikit-image could be given the same pixels.
pub fn blobs() -> Plane<u8> {
    let hash = |x: usize, y: usize| {
        let mixed = (x as u32 * 7919 + y as u32 * 104_729 + 12_345).wrapping_mul(2_654_435_761);
        (mixed ^ mixed >> 15).wrapping_mul(2_246_822_519) >> 24
    };
    Plane::from_fn(120, 90, |x, y| {
        let inside = (0..25).map(|k| hash(x + k % 5, y + k / 5)).sum::<u32>() > 3350;
        (40 + x as u32 / 4 + hash(x, y) / 4 + 70 * u32::from(inside)) as u8
    })
}

pub fn source(image: impl Into<Raster>) -> Source {
    Source::from_raster("scene", &image.into())
}

pub fn options(json: serde_json::Value) -> SegmentOptions {
    serde_json::from_value(json).unwrap()
}

pub struct Outcome {
    pub summary: SegmentSummary,
    pub masks: Vec<Vec<u8>>,
    pub objects: Vec<MeasuredObject>,
}

impl Outcome {
    pub fn of(segmenter: &mut Segmenter, options: &SegmentOptions) -> Result<Self> {
        let mut result = block_on(segmenter.run(options))?;
        let summary = result.summary();
        let mask = |slice| block_on(result.image(ExportLayer::Mask, slice)).unwrap().data.bytes().to_vec();
        let masks = (0..summary.slices.len()).map(mask).collect();
        Ok(Self { summary, masks, objects: block_on(result.objects(&ObjectQuery::default()))? })
    }

    pub fn dice(&self, slice: usize, truth: &Plane) -> f32 {
        let pairs =
            || self.masks[slice].iter().zip(&truth.data).map(|(&own, &truth)| (own == 255, truth > 0.0));
        let both = pairs().filter(|&(own, truth)| own && truth).count();
        2.0 * both as f32 / (both + pairs().filter(|&(own, truth)| own || truth).count()) as f32
    }

    #[track_caller]
    pub fn assert_finds(&self, truth: &Plane, count: usize, least_dice: f32) {
        let (found, dice) = (self.summary.count, self.dice(0, truth));
        assert!(found == count && dice >= least_dice, "{found} objects, Dice {dice}: {:?}", self.summary);
    }

    pub fn parameter(&self, name: &str) -> f64 {
        self.summary.parameters.iter().find(|parameter| parameter.name == name).unwrap().value
    }
}

pub fn segment_stack(sources: &[Source], json: serde_json::Value) -> Outcome {
    Outcome::of(&mut block_on(Segmenter::open(sources)).unwrap(), &options(json)).unwrap()
}

pub fn segment(image: impl Into<Raster>, json: serde_json::Value) -> Outcome {
    segment_stack(&[source(image)], json)
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}
