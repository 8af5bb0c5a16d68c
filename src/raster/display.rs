//! Rasters as a screen shows them: 8-bit sRGB, and only the part that is in view.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wide::f32x4;

use super::profile::ToSrgb;
use super::{Metadata, Raster, Sample, SampleType, Samples, Window, with_samples};
use crate::Result;
use crate::error::check_range;

/// A rectangle of an image, drawn with one pixel for each `step` × `step` block of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Region {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
    pub step: usize,
}

impl Region {
    /// The whole of an image, at its own resolution.
    pub fn whole((width, height): (usize, usize)) -> Self {
        Self { x: 0, y: 0, width, height, step: 1 }
    }

    /// Draws the region of an image of the given size as RGBA. `colour(x, y)` gives each block's
    /// colour from its top left pixel.
    pub fn draw(
        &self,
        size: (usize, usize),
        mut colour: impl FnMut(usize, usize) -> [u8; 4],
    ) -> Result<Raster> {
        self.draw_rows(size, |y, row| {
            for (column, pixel) in row.iter_mut().enumerate() {
                *pixel = colour(self.x + column * self.step, y);
            }
        })
    }

    fn draw_rows(&self, size: (usize, usize), mut fill: impl FnMut(usize, &mut [[u8; 4]])) -> Result<Raster> {
        check_range("The region's x", self.x, 0..=size.0 - 1)?;
        check_range("The region's y", self.y, 0..=size.1 - 1)?;
        check_range("The region's width", self.width, 1..=size.0 - self.x)?;
        check_range("The region's height", self.height, 1..=size.1 - self.y)?;
        check_range("The region's step", self.step, 1..=1 << 26)?;
        let (width, height) = (self.width.div_ceil(self.step), self.height.div_ceil(self.step));
        let mut pixels = vec![[0; 4]; width * height];
        for (index, row) in pixels.chunks_exact_mut(width).enumerate() {
            fill(self.y + index * self.step, row);
        }
        let data = Samples::U8(pixels.into_flattened());
        Ok(Raster { width, height, channels: 4, data, metadata: Metadata::default() })
    }
}

/// How one raster's samples become screen colours. Make it once, and draw many regions with it.
pub struct Display {
    /// The values that are drawn as black and as white.
    pub window: Window,
    profile: Option<ToSrgb>,
}

impl Display {
    pub fn of(raster: &Raster) -> Self {
        let profile = ToSrgb::new(&raster.metadata.icc, raster.layout().colours());
        Self { window: Window::of(raster), profile }
    }

    /// Draws a region as 8-bit RGBA. NaN is transparent. A block is the mean of up to four of its
    /// pixels, which calms aliasing at a cost that does not grow with the image.
    pub fn draw(&self, raster: &Raster, region: &Region) -> Result<Raster> {
        let (mut stored, mut srgb) = (Vec::new(), Vec::new());
        let colours = raster.layout().colours();
        region.draw_rows((raster.width, raster.height), |y, row| {
            let below = (y + region.step / 2).min(region.y + region.height - 1);
            let span = |y: usize| {
                let start = (y * raster.width + region.x) * raster.channels;
                start..start + region.width * raster.channels
            };
            with_samples!(&raster.data, samples => {
                let draw_row = [draw_row::<_, 1>, draw_row::<_, 2>, draw_row::<_, 3>, draw_row::<_, 4>];
                let lines = [&samples[span(y)], &samples[span(below)]];
                draw_row[raster.channels - 1](lines, region.step, self.window, row)
            });
            if let Some(profile) = &self.profile {
                stored.clear();
                match colours {
                    1 => stored.extend(row.iter().map(|pixel| pixel[0])),
                    _ => row.iter().for_each(|pixel| stored.extend_from_slice(&pixel[..3])),
                }
                srgb.resize(row.len(), [0; 3]);
                profile.convert(&stored, srgb.as_flattened_mut());
                row.iter_mut().zip(&srgb).for_each(|(pixel, rgb)| pixel[..3].copy_from_slice(rgb));
            }
        })
    }
}

/// Draws one row of blocks from two of the lines that cross them.
fn draw_row<T: Sample, const CHANNELS: usize>(
    lines: [&[T]; 2],
    step: usize,
    window: Window,
    row: &mut [[u8; 4]],
) {
    let [upper, lower] = lines.map(|line| line.as_chunks::<CHANNELS>().0);
    let (scale, opaque) = (window.scale(255.0), T::TYPE.full_scale());
    // Colour is weighted by opacity, so that what lies under transparent pixels never shows.
    let weighted = |pixel: &[T; CHANNELS]| {
        let pixel = pixel.map(T::to_f32);
        if T::TYPE == SampleType::F32 && !pixel.iter().all(|value| value.is_finite()) {
            return f32x4::ZERO;
        }
        let alpha = if CHANNELS.is_multiple_of(2) { pixel[CHANNELS - 1] / opaque } else { 1.0 };
        let channel = |index: usize| scale(pixel[if CHANNELS < 3 { 0 } else { index }]);
        f32x4::from([channel(0), channel(1), channel(2), 1.0]) * alpha
    };
    let shown = |sum: f32x4, count: f32| {
        let weight = sum.to_array()[3];
        let gain = if weight > 0.0 { 1.0 / weight } else { 0.0 };
        (sum * f32x4::from([gain, gain, gain, 255.0 / count])).to_array().map(u8::from_f32)
    };
    if step == 1 {
        return row.iter_mut().zip(upper).for_each(|(out, pixel)| *out = shown(weighted(pixel), 1.0));
    }
    for (out, (upper, lower)) in row.iter_mut().zip(upper.chunks(step).zip(lower.chunks(step))) {
        let pair = |block: &[[T; CHANNELS]]| weighted(&block[0]) + weighted(&block[block.len() / 2]);
        *out = shown(pair(upper) + pair(lower), 4.0);
    }
}
