//! The network's stimulus: the image above its background, in units of the level of nearby edges.

use std::cell::OnceCell;
use std::ops::Range;

use super::ground::Ground;
use super::lighting::lighting;
use super::survey::{Octave, SIGNIFICANT, Survey};
use crate::pcnn::linking::{link, quick_log2, step_of};
use crate::raster::filter::{box_mean, gaussian};
use crate::raster::resample::{enlarge_window, reduce};
use crate::raster::{Plane, larger, smaller};
use crate::segment::kernels::{extreme, fold_blocks, quantile, scattered};

/// How many sizes of background the search chooses from, and the least radius among them.
pub const BACKGROUNDS: usize = 7;
const LEAST_RADIUS: f32 = 8.0;
/// The threshold starts this many octaves above the level of the edges.
pub const HEADROOM: f32 = 3.0;

/// The detail that sharpening adds is what a Gaussian of this deviation takes from the smooth image.
const DETAIL_BLUR: f32 = 2.0;
/// In a local edge level, that of the whole scene counts as this share of an average neighbourhood.
const PRIOR: f32 = 0.02;
/// Added to the local level, so that the gain has a bound.
const LEAST_LEVEL: f32 = 0.05;

/// What the search tunes.
#[derive(Clone, Copy, Debug)]
pub struct Genes {
    /// From the image as it is at 0, to its Gaussian blur at 1.
    pub smoothing: f32,
    /// How many times the detail is added.
    pub sharpening: f32,
    /// Below [`BACKGROUNDS`], from the narrowest. None is a flat background.
    pub background: Option<usize>,
    /// The power of the local edge level that divides the stimulus.
    pub gain: f32,
    /// β.
    pub linking: f32,
}

/// What the slices of a stack share, so that a slice without objects is not amplified.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    /// Gradients count from the first of these up to the second, and values up to `ceiling`, so
    /// that neither noise nor a speck of glare outweighs the objects.
    gradients: (f32, f32),
    pub ceiling: f32,
}

impl Calibration {
    pub fn of(octave: &Octave, survey: &Survey) -> Self {
        let edges = scattered(octave.gradient.data.len(), 1 << 16)
            .filter(|&k| octave.gradient.data[k] > SIGNIFICANT * survey.noise);
        let (mut gradients, mut values): (Vec<f32>, Vec<f32>) =
            edges.map(|k| (octave.gradient.data[k], octave.smooth.data[k])).unzip();
        let (steepest, ceiling) = match gradients.len() {
            0..100 => (1.0, 1.0),
            _ => {
                let high = quantile(&mut values, 0.98);
                (quantile(&mut gradients, 0.5), high + 0.5 * (high - quantile(&mut values, 0.02)))
            }
        };
        Self { gradients: (2.0 * survey.noise, steepest), ceiling }
    }

    /// A gradient that passes the noise, but is far from that of a faint object's edge.
    pub fn gentle(self) -> f32 {
        self.gradients.0 + 0.03 * self.gradients.1
    }
}

/// A slice at the working scale, with objects high, and what its backgrounds are made from.
pub struct Scene {
    pub sharp: Plane,
    pub smooth: Plane,
    pub detail: Plane,
    /// The smooth fields have a value for each square of so many pixels a side.
    pub cell: usize,
    /// Each cell's least value, its mean edge weight, and its mean weighted value.
    floors: Plane,
    pub weights: Plane,
    weighted: Plane,
    pub ground: Ground,
    lighting: Plane,
    /// Keeps the mean weight of a nearly empty scene above that of its noise.
    least_weight: f32,
    backgrounds: [OnceCell<Plane>; BACKGROUNDS + 1],
}

/// A scene's edges as a whole: their mean weight, and their mean height above the background.
#[derive(Clone, Copy, Debug)]
pub struct Edges {
    weight: f32,
    pub height: f32,
}

/// The background, and the log₂ of the local edge level over that of the whole scene.
pub struct Fields {
    background: Plane,
    level: Plane,
    height: f32,
}

impl Scene {
    pub fn new(octave: Octave, calibration: Calibration) -> Self {
        let cell = octave.cell().min(8);
        let Calibration { gradients: (least, most), ceiling } = calibration;
        let ground = Ground::of(&octave, cell, calibration.gentle());
        let Octave { sharp, smooth, gradient } = octave;
        let mut weight = gradient;
        weight.update(|gradient| larger(smaller(gradient, most) - least, 0.0).powi(2));
        let weights = reduce(&weight, cell);
        weight.zip_update(&smooth, |weight, value| weight * smaller(value, ceiling));
        let weighted = reduce(&weight, cell);
        // The detail takes its place: on a large image, fresh memory costs more than the filter.
        drop(weight);
        let mut detail = gaussian(&smooth, DETAIL_BLUR);
        detail.zip_update(&smooth, |blurred, smooth| smooth - blurred);
        let floors = fold_blocks(&smooth, cell, smaller);
        let feet = extreme(&floors, 2, smaller).zip_map(&weights, |floor, weight| floor * weight);
        let edge_height = (weighted.mean() - feet.mean()) / weights.mean().max(1e-20);
        Self {
            lighting: lighting(&floors, &ground, edge_height.max(0.0)),
            ground,
            floors,
            weighted,
            detail,
            least_weight: 0.1 * least * least,
            backgrounds: Default::default(),
            sharp,
            smooth,
            cell,
            weights,
        }
    }

    /// The side of a square of the same area.
    fn side(&self) -> f32 {
        (self.sharp.data.len() as f32).sqrt()
    }

    /// In pixels of the working scale. Objects that are wider than twice this count as background.
    pub fn radius(&self, background: usize) -> f32 {
        let widest = (self.side() / 2.0).max(LEAST_RADIUS);
        LEAST_RADIUS * (widest / LEAST_RADIUS).powf(background as f32 / (BACKGROUNDS - 1) as f32)
    }

    /// The background whose radius is nearest to the given one.
    pub fn nearest_background(&self, radius: f32) -> usize {
        (1..BACKGROUNDS)
            .filter(|&choice| self.radius(choice - 1) * self.radius(choice) < radius * radius)
            .count()
    }

    /// The lighting, and a smoothed grey opening of the rest.
    pub fn background(&self, choice: Option<usize>) -> &Plane {
        self.backgrounds[choice.unwrap_or(BACKGROUNDS)].get_or_init(|| {
            let Some(choice) = choice else { return self.floors.map(|_| 0.0) };
            let radius = (self.radius(choice) / self.cell as f32).round() as usize;
            let level = self.floors.zip_map(&self.lighting, |floor, light| floor - light);
            let opened = extreme(&extreme(&level, radius, smaller), radius, larger);
            box_mean(&opened, radius).zip_map(&self.lighting, |opened, light| opened + light)
        })
    }

    /// For each cell, the square of how far all of it lies above the widest background.
    pub fn interiors(&self) -> Plane {
        self.floors.zip_map(self.background(Some(BACKGROUNDS - 1)), |floor, background| {
            larger(floor - background, 0.0).powi(2)
        })
    }

    /// Whether the highest objects lie within paler ones, as a stained nucleus lies in its cell, and
    /// not on the background.
    pub fn has_nested_objects(&self) -> bool {
        let heights = self.interiors().map(f32::sqrt);
        let core = 0.7 * quantile(&mut heights.data.clone(), 0.995);
        let radius = (self.side() / 32.0).clamp(4.0, 12.0) as usize / self.cell + 1;
        let (beside, around) = (extreme(&heights, 1, smaller), extreme(&heights, radius, smaller));
        let rim = (0..heights.data.len()).filter(|&k| heights.data[k] > core && beside.data[k] <= core);
        quantile(&mut rim.map(|k| around.data[k]).collect::<Vec<_>>(), 0.7) > 0.15 * core
    }

    /// How far a pixel lies above a background.
    pub fn height_at(&self, (x, y): (usize, usize), background: Option<usize>) -> f32 {
        self.smooth[(x, y)] - self.background(background)[(x / self.cell, y / self.cell)]
    }

    fn heights(&self, choice: Option<usize>) -> Plane {
        let below = self.background(choice).zip_map(&self.weights, |background, weight| background * weight);
        self.weighted.zip_map(&below, |value, below| larger(value - below, 0.0))
    }

    pub fn edges(&self, background: Option<usize>) -> Edges {
        let weight = self.weights.mean().max(1e-20);
        Edges {
            weight: weight.max(self.least_weight),
            height: (self.heights(background).mean() / weight).max(1e-6),
        }
    }

    /// Far from any edge, the level is that of `edges`.
    pub fn fields(&self, background: Option<usize>, edges: Edges) -> Fields {
        let radius = ((self.side() / 64.0).min(16.0) / self.cell as f32).round().max(1.0) as usize;
        let spread = |plane: &Plane| box_mean(&box_mean(&box_mean(plane, radius), radius), radius);
        let prior = PRIOR * edges.weight;

        let level = spread(&self.heights(background)).zip_map(&spread(&self.weights), |height, weight| {
            quick_log2((height / edges.height + prior) / (weight + prior) + LEAST_LEVEL)
        });
        Fields { background: self.background(background).clone(), level, height: edges.height }
    }

    /// The step at which each pixel fires.
    pub fn fire(&self, genes: &Genes, edges: Edges) -> Plane<u8> {
        const BAND: usize = 32;
        let (width, height) = self.sharp.size();
        let fields = self.fields(genes.background, edges);
        let mut steps = Vec::with_capacity(width * height);
        for top in (0..height).step_by(BAND) {
            let band = fields.window(self.cell, 0..width, top..height.min(top + BAND));
            band.steps(
                &self.sharp.data[top * width..],
                &self.smooth.data[top * width..],
                &self.detail.data[top * width..],
                genes,
                &mut steps,
            );
        }
        link(&Plane::new(width, height, steps), genes.linking)
    }
}

impl Fields {
    /// A part of the fields, with a value for each pixel.
    pub fn window(&self, cell: usize, columns: Range<usize>, rows: Range<usize>) -> Self {
        let enlarge = |plane| enlarge_window(plane, cell, columns.clone(), rows.clone());
        Self { background: enlarge(&self.background), level: enlarge(&self.level), height: self.height }
    }

    /// Appends the step at which each pixel of a window would fire without linking.
    pub fn steps(&self, sharp: &[f32], smooth: &[f32], detail: &[f32], genes: &Genes, steps: &mut Vec<u8>) {
        let top = self.height.log2() + HEADROOM;
        let fields = self.background.data.iter().zip(&self.level.data);
        steps.extend(sharp.iter().zip(smooth).zip(detail).zip(fields).map(
            |(((sharp, smooth), detail), (background, level))| {
                let value = sharp + genes.smoothing * (smooth - sharp) + genes.sharpening * detail;
                step_of(quick_log2(value - background) - genes.gain * level - top)
            },
        ));
    }
}
