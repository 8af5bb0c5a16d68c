//! The running choice of the sharpest frame at each block.

use super::survey::Survey;
use crate::fuse::geometry::Map;
use crate::fuse::warp::warp_plane;
use crate::pcnn::counts::{NetworkConstants, firing_counts};
use crate::raster::filter::{broad_gaussian, gaussian};
use crate::raster::{Plane, larger, smaller};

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
    /// The winners' luma.
    pub preview: Plane,
}

impl Contest {
    pub fn new((width, height): (usize, usize)) -> Self {
        let best = Plane::filled(width, height, f32::NEG_INFINITY);
        Self { winners: best.map(|_| 0), preview: best.map(|_| 0.0), best }
    }

    /// `to_frame` is in blocks.
    pub fn enter(&mut self, rank: u8, sharpness: &Plane, luma: &Plane, to_frame: &Map) {
        let size = self.best.size();
        self.winners.challenge(&mut self.best, &warp_plane(sharpness, to_frame, size), rank);
        for (y, (row, winners)) in self.preview.rows_mut().zip(self.winners.rows()).enumerate() {
            for (x, (shown, _)) in
                row.iter_mut().zip(winners).enumerate().filter(|(_, (_, winner))| **winner == rank)
            {
                *shown = crate::fuse::warp::bilinear(luma, to_frame.apply((x as f64 + 0.5, y as f64 + 0.5)));
            }
        }
    }
}
