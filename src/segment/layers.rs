//! A segmentation as images: views for the screen, and whole slices to save.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Segmentation;
use super::firing::NEVER;
use crate::error::check_range;
use crate::raster::codec::{EncodeOptions, Format, encode};
use crate::raster::display::{Display, Region};
use crate::raster::{Metadata, Plane, Raster, Samples};
use crate::{Error, ErrorCode, Result};

const CLEAR: [u8; 4] = [0; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const MARKER: [u8; 4] = [255, 214, 0, 255];
const HIGHLIGHT: [u8; 4] = [0, 229, 255, 255];

/// What a view shows. All but `mask` and `order` are transparent elsewhere, to lay over the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum MaskLayer {
    /// White on black.
    Mask,
    /// The objects in one colour.
    Fill,
    /// The objects, each in a colour of its own.
    Objects,
    Outline,
    /// The step at which each pixel first fires, from yellow to purple. Black is never.
    Order,
    /// The neurons that are on at `step`, before any clean-up: one frame of the animation.
    Firing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct MaskView {
    pub layer: MaskLayer,
    #[serde(default)]
    pub slice: usize,
    pub region: Region,
    /// The id of an object to fill with a colour that stands out.
    #[tsify(optional)]
    pub highlight: Option<usize>,
    /// For the layer `firing`, from 1 to the summary's `levels`. Left out, the mask's level.
    #[tsify(optional)]
    pub step: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ExportLayer {
    /// 8-bit, with 255 for objects.
    Mask,
    /// Each object's id: 16-bit, or 32-bit past 65 535 objects.
    Labels,
    /// The image as the screen shows it, with the outlines.
    Overlay,
}

fn opaque(colour: colorous::Color) -> [u8; 4] {
    [colour.r, colour.g, colour.b, 255]
}

impl Segmentation<'_> {
    /// The id at the top left pixel of each block of a region, with a margin of one block.
    fn sample_ids(&self, slice: usize, region: &Region) -> Plane<u32> {
        let (objects, window, step) = (&self.found.objects[slice], self.slices.windows[slice], region.step);
        let first_id = self.count_before(slice) as u32 + 1;
        let mut ids = Plane::filled(region.width.div_ceil(step) + 2, region.height.div_ceil(step) + 2, 0);
        let columns = ids.width;
        let column_from =
            |x: usize| (window.x + x + step).saturating_sub(region.x).div_ceil(step).min(columns);
        for (index, row) in ids.rows_mut().enumerate() {
            let y = (region.y + index * step).wrapping_sub(step + window.y);
            for run in if y < window.height { objects.row(y) } else { &[] } {
                row[column_from(run.columns().start)..column_from(run.columns().end)]
                    .fill(first_id + run.object() as u32);
            }
        }
        // An object that falls between the samples still gets one, so that an overview hides nothing.
        for (id, extent) in (first_id..).zip(&objects.extents) {
            let x = (window.x + extent.first as usize).wrapping_sub(region.x);
            let y = (window.y + extent.top as usize).wrapping_sub(region.y);
            let is_small = (extent.right - extent.left).min(extent.bottom - extent.top) < step as u32;
            if is_small && x < region.width && y < region.height {
                ids[(x / step + 1, y / step + 1)] = id;
            }
        }
        ids
    }

    /// Draws a region of a slice as 8-bit RGBA.
    pub async fn view(&mut self, view: &MaskView) -> Result<Raster> {
        let MaskView { layer, slice, region, highlight, step } = *view;
        self.check_slice(slice)?;
        let (levels, step) = (self.planned.plan.levels, step.unwrap_or(self.level));
        check_range("step", step, 1..=levels)?;
        let (size, window) = (self.slices.frames[slice].layout.size(), self.slices.windows[slice]);
        if matches!(layer, MaskLayer::Order | MaskLayer::Firing) {
            let firing = self.planned.firing(self.slices, slice).await?;
            let shade =
                |step: u8| colorous::VIRIDIS.eval_continuous(1.0 - f64::from(step) / f64::from(levels + 1));
            let palette: Vec<_> =
                (0..=NEVER).map(|step| if step > levels { BLACK } else { opaque(shade(step)) }).collect();
            return region.draw(size, |x, y| match (layer, window.locate(x, y)) {
                (MaskLayer::Order, pixel) => {
                    palette[usize::from(pixel.map_or(NEVER, |pixel| firing.first(pixel)))]
                }
                (_, Some(pixel)) if firing.is_on(pixel, step) => MARKER,
                _ => CLEAR,
            });
        }
        region.check(size)?;
        let ids = self.sample_ids(slice, &region);
        let colour = |id: u32| match layer {
            MaskLayer::Mask if id == 0 => BLACK,
            _ if id == 0 => CLEAR,
            _ if Some(id as usize) == highlight => HIGHLIGHT,
            MaskLayer::Mask => WHITE,
            MaskLayer::Objects => opaque(colorous::TABLEAU10[id as usize % 9]),
            _ => MARKER,
        };
        region.draw_rows(size, |top, pixels| {
            let y = (top - region.y) / region.step + 1;
            let [above, own, below] = [y - 1, y, y + 1].map(|y| ids.row(y));
            let mut x = 1;
            for run in own[1..=pixels.len()].chunk_by(|a, b| a == b) {
                let (id, columns) = (run[0], x..x + run.len());
                x = columns.end;
                pixels[columns.start - 1..x - 1].fill(colour(id));
                if layer == MaskLayer::Outline && colour(id) == MARKER {
                    let is_inside = |&x: &usize| {
                        (own[x - 1] == id) & (own[x + 1] == id) & (above[x] == id) & (below[x] == id)
                    };
                    columns.filter(is_inside).for_each(|x| pixels[x - 1] = CLEAR);
                }
            }
        })
    }

    fn painted<T: Copy + Default>(&self, slice: usize, value: impl Fn(usize) -> T) -> Raster
    where
        Samples: From<Vec<T>>,
    {
        let ((width, height), window) = (self.slices.frames[slice].layout.size(), self.slices.windows[slice]);
        let mut plane = Plane::filled(width, height, T::default());
        self.found.objects[slice].paint(&mut plane, (window.x, window.y), value);
        plane.into()
    }

    async fn overlay(&mut self, slice: usize) -> Result<Raster> {
        let region = Region::whole(self.slices.frames[slice].layout.size());
        let mut overlay = {
            let image = self.slices.page(slice).await?;
            Display::of(&image).draw(&image, &region)?
        };
        let outline = self
            .view(&MaskView { layer: MaskLayer::Outline, slice, region, highlight: None, step: None })
            .await?;
        let pixels = overlay
            .data
            .bytes_mut()
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(outline.data.bytes().as_chunks().0);
        pixels.filter(|(_, line)| **line != CLEAR).for_each(|(pixel, line)| *pixel = *line);
        Ok(overlay)
    }

    /// A whole slice, with the pixel size and the options that made it.
    pub async fn image(&mut self, layer: ExportLayer, slice: usize) -> Result<Raster> {
        self.check_slice(slice)?;
        let first_id = self.count_before(slice) + 1;
        let image = match layer {
            ExportLayer::Mask => self.painted(slice, |_| u8::MAX),
            ExportLayer::Labels if self.has_wide_ids() => {
                self.painted(slice, |index| (first_id + index) as u32)
            }
            ExportLayer::Labels => self.painted(slice, |index| (first_id + index) as u16),
            ExportLayer::Overlay => self.overlay(slice).await?,
        };
        let metadata = Metadata { pixel_size: self.pixel_size().cloned(), ..Metadata::default() };
        Ok(Raster { metadata: metadata.with_recipe("segment", self.options), ..image })
    }

    fn has_wide_ids(&self) -> bool {
        self.count_before(self.slices.len()) > u16::MAX.into()
    }

    /// One slice as a file, or all of them as a multi-page TIFF.
    pub async fn export(
        &mut self,
        layer: ExportLayer,
        slice: Option<usize>,
        options: &EncodeOptions,
    ) -> Result<Vec<u8>> {
        let slices = slice.map_or(0..=self.slices.len() - 1, |slice| slice..=slice);
        let refusal = match (options.format, layer) {
            (Format::Tiff, _) => None,
            _ if slices.start() != slices.end() => {
                Some("Only TIFF holds every slice. Choose TIFF, or one slice.")
            }
            (Format::Jpeg, ExportLayer::Mask | ExportLayer::Labels) => {
                Some("JPEG would change the values. Choose PNG or TIFF.")
            }
            (_, ExportLayer::Labels) if self.has_wide_ids() => {
                Some("PNG holds at most 65535 labels. Choose TIFF.")
            }
            _ => None,
        };
        if let Some(message) = refusal {
            return Err(Error::new(ErrorCode::BadOption, message));
        }
        let mut pages = Vec::new();
        for slice in slices {
            pages.push(self.image(layer, slice).await?);
        }
        encode(&pages, options)
    }
}
