//! The running choice of the sharpest frame at each block.

use super::survey::Survey;
use crate::fuse::geometry::Map;
use crate::fuse::warp::warp_plane;
use crate::pcnn::counts::{NetworkConstants, firing_counts};
use crate::raster::display::Region;
use crate::raster::filter::{broad_gaussian, gaussian};
use crate::raster::{Plane, Raster, Window, larger, smaller};

/// The deviation, in blocks, of the smoothing that draws the outlines.
const NARROW: f32 = 1.2;
/// Deviations as shares of the image's side, and weights. These decide where nothing is sharp, so
/// that such an area follows the nearest sharp one. That leaves no mottling, and keeps a bright
/// object's defocused glow out of the dark round it.
const BROAD: [(f32, f32); 2] = [(1.0 / 64.0, 1.0), (1.0 / 20.0, 0.4)];
/// About how often a neuron fires on sharp detail.
const TYPICAL_COUNT: f32 = 8.0;
/// A frame loses wherever it is transparent, unless all are.
const UNKNOWN: f32 = -1e6;
const PREVIEW_SIDE: usize = 640;

/// What the frames' sharpness is measured against. It is fixed first, so that they can be streamed.
#[derive(Clone, Copy)]
pub struct Yardstick {
    /// Spatial frequency up to this is grain.
    pub grain: f32,
    /// From black to white.
    pub range: f32,
}

impl Yardstick {
    pub fn of(first: &Survey, second: &Survey) -> Self {
        let range = first.window.1 - first.window.0;
        let mut calmer = first.frequency.zip_map(&second.frequency, smaller).data;
        for known in [&first.known, &second.known].into_iter().flatten() {
            calmer
                .iter_mut()
                .zip(&known.data)
                .filter(|(_, known)| **known == 0)
                .for_each(|(value, _)| *value = f32::NAN);
        }
        calmer.retain(|value| value.is_finite());
        let quartile = match calmer.len() {
            0 => 0.0,
            count => *calmer.select_nth_unstable_by(count / 4, f32::total_cmp).1,
        };
        Self { grain: (1.5 * quartile).max(range / 512.0), range }
    }

    /// The evidence that each block of a frame is in focus. It is about 0 where there is only grain.
    pub fn sharpness(&self, survey: &Survey, gain: f32) -> Plane {
        let stimulus =
            survey.frequency.map(|frequency| smaller(larger(gain * frequency, self.grain) / self.range, 1.0));
        let counts = firing_counts(&stimulus, &NetworkConstants::REFERENCE);
        // The counts take few values, so they weigh the spatial frequency and do not replace it.
        // A trace of the evidence below the grain settles what is left.
        let mut evidence = survey.frequency.map(|frequency| gain * frequency / self.grain + 0.01);
        evidence.update_by_fours(|ratios| ratios.ln());
        evidence.zip_update(&counts, |log, count| {
            larger(log * f32::from(count) / TYPICAL_COUNT, 0.0) + 0.01 * log
        });

        let side = (evidence.data.len() as f32).sqrt();
        let mut sharpness = gaussian(&evidence, NARROW);
        for (reach, weight) in BROAD {
            sharpness.zip_update(&broad_gaussian(&evidence, reach * side), |sum, broad| sum + weight * broad);
        }
        if let Some(known) = &survey.known {
            sharpness.zip_update(known, |sharpness, known| if known == 0 { UNKNOWN } else { sharpness });
        }
        sharpness
    }
}

pub struct Contest {
    /// The rank of the sharpest frame so far, in the order of entry.
    pub winners: Plane<u8>,
    pub best: Plane,
    /// The winners' luma, at every `step`-th block.
    sketch: Plane,
    step: usize,
}

impl Contest {
    pub fn new((width, height): (usize, usize)) -> Self {
        let (best, step) =
            (Plane::filled(width, height, f32::NEG_INFINITY), width.max(height).div_ceil(PREVIEW_SIDE));
        let sketch = Plane::filled(width.div_ceil(step), height.div_ceil(step), 0.0);
        Self { winners: best.map(|_| 0), best, sketch, step }
    }

    /// `to_frame` is in blocks.
    pub fn enter(&mut self, rank: u8, sharpness: &Plane, luma: &Plane, to_frame: &Map) {
        let size = self.best.size();
        self.winners.challenge(&mut self.best, &warp_plane(sharpness, to_frame, size), rank);
        for (y, row) in (0..).step_by(self.step).zip(self.sketch.rows_mut()) {
            for (x, shown) in (0..).step_by(self.step).zip(row).filter(|&(x, _)| self.winners[(x, y)] == rank)
            {
                let (u, v) = to_frame.apply((x as f64 + 0.5, y as f64 + 0.5));
                *shown = luma[((u as usize).min(size.0 - 1), (v as usize).min(size.1 - 1))];
            }
        }
    }

    /// The result so far, as a small RGBA picture.
    pub fn preview(&self, (low, high): (f32, f32)) -> Raster {
        let (size, scale) = (self.sketch.size(), Window { low, high }.scale(255.0));
        let drawn = Region::whole(size).draw(size, |x, y| {
            let grey = scale(self.sketch[(x, y)]) as u8;
            [grey, grey, grey, 255]
        });
        drawn.expect("the region is the whole sketch")
    }
}
