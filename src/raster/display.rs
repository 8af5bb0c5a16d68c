//! Rasters as a screen shows them: 8-bit sRGB, and only the part that is in view.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wide::f32x4;

use super::profile::ToSrgb;
use super::{Metadata, Raster, Sample, Samples, Window};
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

    /// Refuses a region that does not lie within an image of the given size.
    pub fn check(&self, size: (usize, usize)) -> Result<()> {
        check_range("The region's x", self.x, 0..=size.0 - 1)?;
        check_range("The region's y", self.y, 0..=size.1 - 1)?;
        check_range("The region's width", self.width, 1..=size.0 - self.x)?;
        check_range("The region's height", self.height, 1..=size.1 - self.y)?;
        check_range("The region's step", self.step, 1..=1 << 26)
    }

    /// As [`Self::draw`], a row at a time. `fill` is given the top of the row's blocks.
    pub fn draw_rows(
        &self,
        size: (usize, usize),
        mut fill: impl FnMut(usize, &mut [[u8; 4]]),
    ) -> Result<Raster> {
        self.check(size)?;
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
    /// pixels, which calms aliasing.
    pub fn draw(&self, raster: &Raster, region: &Region) -> Result<Raster> {
        let draw_row = [draw_row::<1>, draw_row::<2>, draw_row::<3>, draw_row::<4>][raster.channels - 1];
        let opaque = raster.data.sample_type().full_scale();
        let mut lines = [Vec::new(), Vec::new()];
        region.draw_rows((raster.width, raster.height), |y, row| {
            let below = (y + region.step / 2).min(region.y + region.height - 1);
            for (line, y) in lines.iter_mut().zip([y, below]).take(region.step) {
                line.resize(region.width * raster.channels, 0.0);
                raster.read(region.x, y, line);
            }
            draw_row(&lines, region.step, self.window, opaque, row);
            if let Some(profile) = &self.profile {
                profile.convert(row);
            }
        })
    }
}

/// Draws one row of blocks from two of the lines that cross them.
fn draw_row<const CHANNELS: usize>(
    lines: &[Vec<f32>; 2],
    step: usize,
    window: Window,
    opaque: f32,
    row: &mut [[u8; 4]],
) {
    let [upper, lower] = lines.each_ref().map(|line| line.as_chunks::<CHANNELS>().0);
    let scale = window.scale(255.0);
    // Colour is weighted by opacity, so that what lies under transparent pixels never shows.
    let weighted = |pixel: &[f32; CHANNELS]| {
        if !pixel.iter().sum::<f32>().is_finite() {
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
        let pair = |block: &[[f32; CHANNELS]]| weighted(&block[0]) + weighted(&block[block.len() / 2]);
        *out = shown(pair(upper) + pair(lower), 4.0);
    }
}
