//! Rasters as a screen shows them: 8-bit sRGB, and only the part that is in view.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wide::f32x4;

use super::profile::ToSrgb;
use super::{Layout, Metadata, Raster, SampleType, Samples, Window};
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
    window: Window,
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
        let Layout { channels, sample_type, .. } = raster.layout();
        let draw_row = match (channels, sample_type == SampleType::F32) {
            (1, false) => draw_row::<1, false>,
            (3, false) => draw_row::<3, false>,
            _ => [draw_row::<1, true>, draw_row::<2, true>, draw_row::<3, true>, draw_row::<4, true>]
                [channels - 1],
        };
        let is_plain = sample_type == SampleType::U8 && self.window == Window { low: 0.0, high: 255.0 };
        region.check(raster.layout().size())?;
        let length = region.width * channels;
        let mut lines = [(); 2].map(|()| vec![0.0; length + 3]);
        region.draw_rows(raster.layout().size(), |y, row| {
            let below = (y + region.step / 2).min(region.y + region.height - 1);
            let bytes = |y: usize| &raster.data.bytes()[(y * raster.width + region.x) * channels..][..length];
            match channels {
                1 if is_plain => draw_plain_row::<1>([y, below].map(bytes), region, row),
                3 if is_plain => draw_plain_row::<3>([y, below].map(bytes), region, row),
                _ => {
                    for (line, y) in lines.iter_mut().zip([y, below]).take(region.step) {
                        raster.read(region.x, y, &mut line[..length]);
                    }
                    draw_row(&lines, region, self.window, sample_type.full_scale(), row);
                }
            }
            if let Some(profile) = &self.profile {
                profile.convert(row);
            }
        })
    }
}

/// The two columns of a region at which a block is looked at.
#[inline(always)]
fn columns_of(&Region { width, step, .. }: &Region, block: usize) -> [usize; 2] {
    let x = block * step;
    [x, x + step.min(width - x) / 2]
}

/// [`draw_row`] for opaque bytes that need no window, as most photographs are.
fn draw_plain_row<const CHANNELS: usize>(lines: [&[u8]; 2], region: &Region, row: &mut [[u8; 4]]) {
    let [upper, lower] = lines.map(|line| line.as_chunks::<CHANNELS>().0);
    for (index, out) in row.iter_mut().enumerate() {
        let [x, middle] = columns_of(region, index);
        let four = [upper[x], upper[middle], lower[x], lower[middle]];
        let mean = |colour: usize| {
            (four.iter().fold(2, |sum, pixel| sum + u32::from(pixel[colour % CHANNELS])) / 4) as u8
        };
        *out = [mean(0), mean(1), mean(2), u8::MAX];
    }
}

/// Draws one row of blocks from two of the lines that cross them. Each line has three spare values,
/// so that any pixel can be read as four.
fn draw_row<const CHANNELS: usize, const HAS_HOLES: bool>(
    [upper, lower]: &[Vec<f32>; 2],
    region: &Region,
    window: Window,
    opaque: f32,
    row: &mut [[u8; 4]],
) {
    let of_colours = |colour: f32, weight: f32| f32x4::from([colour, colour, colour, weight]);
    let (black, gain) = (of_colours(window.low, 0.0), of_colours(window.gain(255.0), 1.0));
    // Colour is weighted by opacity, so that what lies under transparent pixels never shows.
    let weighted = |line: &[f32], x: usize| {
        let samples: [f32; 4] = *line[CHANNELS * x..].first_chunk().expect("three spare values");
        let [red, green, blue, _] = if CHANNELS < 3 { [samples[0]; 4] } else { samples };
        let alpha = if CHANNELS.is_multiple_of(2) { samples[CHANNELS - 1] / opaque } else { 1.0 };
        let pixel = f32x4::from([red, green, blue, 1.0]);
        if HAS_HOLES && !(pixel * alpha).is_finite().all() {
            f32x4::ZERO
        } else {
            (pixel - black) * gain * alpha
        }
    };
    let shown = |sum: f32x4, count: f32| {
        let weight = if HAS_HOLES { sum.to_array()[3] } else { count };
        let gain = if weight > 0.0 { 1.0 / weight } else { 0.0 };
        to_bytes(sum * of_colours(gain, 255.0 / count))
    };
    if region.step == 1 {
        return (0..).zip(row).for_each(|(x, out)| *out = shown(weighted(upper, x), 1.0));
    }
    for (index, out) in row.iter_mut().enumerate() {
        let [x, middle] = columns_of(region, index);
        *out = shown(
            weighted(upper, x) + weighted(upper, middle) + weighted(lower, x) + weighted(lower, middle),
            4.0,
        );
    }
}

/// [`Sample::from_f32`](super::Sample::from_f32) of each lane.
#[inline(always)]
fn to_bytes(values: f32x4) -> [u8; 4] {
    let rounded = values.fast_max(f32x4::ZERO).fast_min(f32x4::splat(255.0)) + super::samples::ROUNDER;
    let lanes: [u8; 16] = bytemuck::cast(rounded);
    [lanes[0], lanes[4], lanes[8], lanes[12]]
}
