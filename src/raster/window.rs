//! The range of values that a screen shows from black to white.

use super::{Raster, SampleType};

/// The most pixels that are looked at.
const SAMPLED_PIXELS: usize = 1 << 18;
/// One value in this many may lie past each end, so that a few hot pixels do not darken the rest.
const OUTLIERS: usize = 10_000;

/// The values that are shown as black and as white. `low` is below `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub low: f32,
    pub high: f32,
}

impl Window {
    /// A photograph keeps its type's whole range. Measurements, such as 12-bit, signed or thermal
    /// data, are stretched over the values that they use.
    pub fn of(raster: &Raster) -> Self {
        let sample_type = raster.data.sample_type();
        let whole = Self { low: 0.0, high: sample_type.full_scale() };
        if sample_type == SampleType::U8 {
            return whole;
        }
        let Some(Self { low, high }) = used_range(raster) else { return whole };
        // Float photographs overshoot a little, as after sharpening.
        let fits = low >= -0.05 * whole.high && high <= 1.05 * whole.high;
        let has_profile = !raster.metadata.icc.is_empty();
        let is_photograph = matches!(sample_type, SampleType::U16 | SampleType::F32)
            && fits
            && (high - low >= whole.high / 2.0 || has_profile && high > whole.high / 16.0);
        if is_photograph || low == high && fits {
            whole
        } else if low == high {
            let margin = low.abs().max(1.0) / 2.0;
            Self { low: low - margin, high: high + margin }
        } else {
            Self { low, high }
        }
    }

    /// The value on a scale that runs from 0 at `low` to `white` at `high`, unclamped.
    pub fn scale(self, white: f32) -> impl Fn(f32) -> f32 + Copy {
        let gain = self.gain(white);
        move |value| (value - self.low) * gain
    }

    /// The slope of [`Self::scale`].
    pub fn gain(self, white: f32) -> f32 {
        (f64::from(white) / (f64::from(self.high) - f64::from(self.low))) as f32
    }
}

/// The range of the visible colour samples, outliers aside. Its ends may be equal.
fn used_range(raster: &Raster) -> Option<Window> {
    let pixels = raster.width * raster.height;
    let mut stride = pixels.div_ceil(SAMPLED_PIXELS);
    // A stride that shares a factor with the width would keep to a few columns.
    while (2..=stride).any(|factor| stride.is_multiple_of(factor) && raster.width.is_multiple_of(factor)) {
        stride += 1;
    }
    let mut values = Vec::new();
    for_visible(raster, stride, |value| values.push(value));
    if let Some(last) = values.len().checked_sub(1) {
        let outliers = values.len() / OUTLIERS;
        let mut nth = |rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1;
        let (low, high) = (nth(outliers), nth(last - outliers));
        if low < high {
            return Some(Window { low, high });
        }
    }
    // On a flat ground, the outliers are the picture.
    extremes(raster)
}

/// The least and the greatest visible colour sample. They may be equal.
pub(super) fn extremes(raster: &Raster) -> Option<Window> {
    let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
    for_visible(raster, 1, |value| (low, high) = (low.min(value), high.max(value)));
    (low <= high).then_some(Window { low, high })
}

fn for_visible(raster: &Raster, stride: usize, mut visit: impl FnMut(f32)) {
    let colours = raster.layout().colours();
    let mut pixel = [0.0; 4];
    let pixel = &mut pixel[..raster.channels];
    for index in (0..raster.width * raster.height).step_by(stride) {
        raster.data.read(index * raster.channels, pixel);
        if pixel.get(colours).is_none_or(|&alpha| alpha > 0.0) && pixel.iter().all(|value| value.is_finite())
        {
            pixel[..colours].iter().for_each(|&value| visit(value));
        }
    }
}
