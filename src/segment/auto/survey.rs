//! A first look at an image: how noisy it is, and at what scale its edges are clearest.

use super::frame;
use crate::raster::filter::{box_mean, gaussian};
use crate::raster::resample::reduce;
use crate::raster::{Plane, Rectangle};
use crate::segment::kernels::{despeckle, is_binary, quantile, scattered, sobel};
use crate::segment::objects::{Connectivity, Objects};
use crate::segment::slices::{Grey, Tones};

const SAMPLES: usize = 8192;
/// The deviation of each component of [`Octave::gradient`], for white noise of deviation 1.
const WHITE_GRADIENT: f32 = 0.15;
/// The median length of a vector of two such components, in deviations.
const RAYLEIGH_MEDIAN: f32 = 1.177;
/// Demosaicing and compression make noise this much stronger than its finest grain suggests.
const MOST_CORRELATION: f32 = 3.0;
/// In deviations of the noise: a gradient that noise does not reach, and one that gives a clean outline.
pub const SIGNIFICANT: f32 = 6.0;
const CLEAR: f32 = 10.0;
/// Edges that get this much steeper at half the size are wider than the pixels need.
const OVERSAMPLED: f32 = 1.6;
/// What is still that smooth on so few pixels is the lighting, not an object.
const LEAST_PIXELS: usize = 24 * 24;
/// The light changes by at most so many times the range of values over the length of a side.
pub const STEEPEST_LIGHT: f32 = 4.0;

/// The image at one scale.
pub struct Octave {
    pub sharp: Plane,
    pub smooth: Plane,
    pub gradient: Plane,
}

impl Octave {
    fn of(sharp: Plane) -> Self {
        let smooth = gaussian(&sharp, 1.0);
        Self { gradient: sobel(&smooth), sharp, smooth }
    }

    pub fn new(plane: &Plane, tones: Tones, scale: usize) -> Self {
        let mut clean = tones.apply(plane);
        frame::cover(&mut clean, frame::interior(plane, tones), |tone| tone);
        clean = despeckle(&clean);
        Self::of(if scale == 1 { clean } else { reduce(&clean, scale) })
    }

    pub fn reduced(self, scale: usize) -> Self {
        if scale == 1 { self } else { Self::of(reduce(&self.sharp, scale)) }
    }

    /// The same image with its tones upside down.
    pub fn inverted(mut self) -> Self {
        self.sharp.update(|tone| 1.0 - tone);
        self.smooth.update(|tone| 1.0 - tone);
        self
    }

    /// The side of the squares on which broad fields are taken: about 96 of them across the image.
    pub fn cell(&self) -> usize {
        (self.sharp.data.len().isqrt() / 96).max(2)
    }

    /// The deviation of the gradient's noise, seen at the given pixels. `white` is what it would be
    /// if the noise of neighbouring pixels were independent.
    fn noise(&self, pixels: &[usize], white: f32, rounding: f32) -> f32 {
        let median = quantile(&mut pixels.iter().map(|&k| self.gradient.data[k]).collect::<Vec<_>>(), 0.5);
        let typical = median / RAYLEIGH_MEDIAN;
        // In a crowded image the typical gradient is that of the objects.
        let is_crowded =
            typical > (MOST_CORRELATION * white).max(2.0 * rounding) && !self.is_gaussian(pixels);
        (if is_crowded { white } else { typical.max(white) }).max(WHITE_GRADIENT * rounding)
    }

    /// Whether the detail is distributed as noise is, whatever its grain.
    fn is_gaussian(&self, pixels: &[usize]) -> bool {
        let mean = box_mean(&self.smooth, 8);
        let mut detail: Vec<f32> = pixels.iter().map(|&k| self.smooth.data[k] - mean.data[k]).collect();
        let [far_low, low, middle, high, far_high] =
            [0.023, 0.159, 0.5, 0.841, 0.977].map(|share| quantile(&mut detail, share));
        let deviation = (high - low) / 2.0;
        [low - far_low, middle - low, high - middle, far_high - high]
            .iter()
            .all(|gap| (gap - deviation).abs() < 0.15 * deviation)
    }

    /// Soft objects are still smooth at the last scale, but lighting makes one patch, with no steep side.
    fn has_soft_objects(&self, edge_strength: f32) -> bool {
        let (least, most) = self.smooth.range();
        if edge_strength * self.smooth.data.len().isqrt() as f32 > STEEPEST_LIGHT * (most - least) {
            return true;
        }
        [true, false].into_iter().any(|bright| {
            let mask = self.smooth.map(|value| u8::from((value > least.midpoint(most)) == bright));
            let spots = Objects::of(&mask, Connectivity::Eight).extents;
            spots.iter().filter(|spot| !spot.touches_edge(Rectangle::whole(mask.size()))).count() >= 2
        })
    }

    /// The typical gradient of the edges that stand out from the noise, or 0 without any.
    fn edge_strength(&self, noise: f32) -> f32 {
        let (mut count, mut squares, mut fourths) = (0, 0.0, 0.0);
        for &gradient in self.gradient.data.iter().filter(|&&gradient| gradient > SIGNIFICANT * noise) {
            let square = f64::from(gradient * gradient);
            (count, squares, fourths) = (count + 1, squares + square, fourths + square * square);
        }
        if count < 4 { 0.0 } else { (fourths / squares).sqrt() as f32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The network works on means of so many pixels a side.
    pub scale: usize,
    /// The deviation of the gradient's noise at that scale, with the range of values as 1.
    pub noise: f32,
    /// Whether anything stands out from the noise and the lighting.
    pub has_objects: bool,
    /// Whether the image has just two values, and so is a mask already.
    pub is_binary: bool,
}

impl Survey {
    /// Halves the image for as long as its edges are lost in noise, or are needlessly wide.
    /// `whole` is the image's octave at full size.
    pub fn of(grey: &Grey, tones: Tones, whole: &Octave) -> Self {
        if is_binary(&grey.plane) {
            return Self { scale: 1, noise: 1e-3, has_objects: true, is_binary: true };
        }
        let known_pixels = |plane: &Plane, scale: usize| -> Vec<usize> {
            let place = |k: usize| (k % plane.width * scale, k / plane.width * scale);
            let is_known = |&k: &usize| grey.known.as_ref().is_none_or(|known| known[place(k)] != 0);
            scattered(plane.data.len(), SAMPLES).filter(is_known).collect()
        };
        let (grain, rounding) = pixel_noise(&grey.plane, tones, &known_pixels(&grey.plane, 1));
        let look = |octave: &Octave, scale: usize| {
            let noise = octave.noise(
                &known_pixels(&octave.sharp, scale),
                WHITE_GRADIENT * grain / scale as f32,
                rounding,
            );
            (Self { scale, noise, has_objects: true, is_binary: false }, octave.edge_strength(noise))
        };
        let (mut octave, mut halved) = (whole, None);
        let (mut survey, mut strength) = look(octave, 1);
        // An image too small to halve is taken as it is.
        let mut found = Self { has_objects: octave.sharp.data.len() < 4 * LEAST_PIXELS, ..survey };
        while octave.sharp.data.len() >= 4 * LEAST_PIXELS {
            let next = Octave::of(reduce(&octave.sharp, 2));
            octave = halved.insert(next);
            let (coarser, coarser_strength) = look(octave, 2 * survey.scale);
            if strength > 0.0 && coarser_strength < OVERSAMPLED * strength {
                found = survey;
                let clarity = strength / survey.noise;
                if clarity >= CLEAR || coarser_strength / coarser.noise <= clarity {
                    break;
                }
            }
            (survey, strength) = (coarser, coarser_strength);
        }
        if !found.has_objects && strength > 0.0 && octave.has_soft_objects(strength) { survey } else { found }
    }
}

/// The deviation of the pixels' own noise, where it is strongest, and half the finest step between
/// values, which is what rounding leaves on a slope. In an image of few levels, the steps are objects.
fn pixel_noise(plane: &Plane, tones: Tones, pixels: &[usize]) -> (f32, f32) {
    let value = |k: usize| tones.of(plane.data[k]);
    let squares = pixels.iter().filter(|&&k| k + plane.width + 1 < plane.data.len());
    let mut twists: Vec<f32> = squares
        .map(|&k| (value(k) - value(k + 1) - value(k + plane.width) + value(k + plane.width + 1)).abs() / 2.0)
        .collect();
    let steps = pixels.iter().map(|&k| (value(k) - value(k.saturating_sub(1))).abs());
    let finest = steps.filter(|&step| step > 0.0).fold(1.0, f32::min);
    let is_drawing = finest > 0.9 || quantile(&mut twists, 0.75) == 0.0;
    let finest = if is_drawing { finest.min(1.0 / 8.0) } else { finest };
    (quantile(&mut twists, 0.9) / 1.645, (finest / 2.0).max(1e-6))
}
