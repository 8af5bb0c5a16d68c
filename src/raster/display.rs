//! Rasters as a screen shows them: 8-bit sRGB, and only the part that is in view.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Metadata, Raster, Samples};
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
        check_range("The region's x", self.x, 0..=size.0 - 1)?;
        check_range("The region's y", self.y, 0..=size.1 - 1)?;
        check_range("The region's width", self.width, 1..=size.0 - self.x)?;
        check_range("The region's height", self.height, 1..=size.1 - self.y)?;
        check_range("The region's step", self.step, 1..=1 << 26)?;
        let (width, height) = (self.width.div_ceil(self.step), self.height.div_ceil(self.step));
        let mut pixels = Vec::with_capacity(width * height);
        for y in (0..height).map(|row| self.y + row * self.step) {
            pixels.extend((0..width).map(|column| colour(self.x + column * self.step, y)));
        }
        let data = Samples::U8(pixels.into_flattened());
        Ok(Raster { width, height, channels: 4, data, metadata: Metadata::default() })
    }
}

/// How one raster's samples become screen colours. Make it once, and draw many regions with it.
pub struct Display;

impl Display {
    pub fn of(_raster: &Raster) -> Self {
        Self
    }

    /// Draws a region as 8-bit RGBA.
    pub fn draw(&self, raster: &Raster, region: &Region) -> Result<Raster> {
        region.draw((raster.width, raster.height), |x, y| {
            let mut pixel = [0.0; 3];
            raster.read(x, y, &mut pixel[..raster.layout().colours()]);
            let [red, green, blue] = if raster.channels < 3 { [pixel[0]; 3] } else { pixel };
            [red as u8, green as u8, blue as u8, 255]
        })
    }
}
