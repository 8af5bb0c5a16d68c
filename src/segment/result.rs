//! The result of one run: its summary and its measures.

use serde::Serialize;
use tsify::Tsify;

use super::segmenter::{Found, Planned, matching_pages};
use super::slices::{Slices, crop};
use super::{Polarity, SegmentOptions, SegmentPreset, TunedParameter};
use crate::Result;
use crate::error::check_range;
use crate::metrics::segmentation::{MaskMeasures, Tally};
use crate::raster::{PixelSize, Plane, Source};

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct SliceSummary {
    pub name: String,
    pub width: usize,
    pub height: usize,
    pub count: usize,
    pub area: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SegmentSummary {
    pub preset: SegmentPreset,
    /// As it was set or found.
    #[tsify(type = "\"bright\" | \"dark\"")]
    pub polarity: Polarity,
    /// The level of the mask, from 1 to `levels`. A method with one level has nothing to slide.
    pub level: u8,
    pub levels: u8,
    /// The level that the method chooses by itself.
    pub auto_level: u8,
    pub parameters: Vec<TunedParameter>,
    /// The best and the mean affinity of each generation of the search, if there was one.
    pub affinity: Vec<(f64, f64)>,
    /// The objects of all the slices, each counted in its own slice.
    pub count: usize,
    /// Their area, in `unit` squared.
    pub area: f64,
    /// The share of the region of interest that they cover.
    pub coverage: f64,
    /// Their area times the slice spacing, if that is known, in `unit` cubed.
    #[tsify(optional)]
    pub volume: Option<f64>,
    /// That of `pixelSize`, or "px".
    pub unit: String,
    /// From the options, or else from the file.
    #[tsify(optional)]
    pub pixel_size: Option<PixelSize>,
    pub slices: Vec<SliceSummary>,
    /// The time that this run took, without what earlier runs had already computed.
    pub milliseconds: f64,
}

/// The objects that one set of options gives. The table and the images are made when asked for.
pub struct Segmentation<'a> {
    pub(super) options: &'a SegmentOptions,
    pub(super) slices: &'a mut Slices,
    pub(super) planned: &'a mut Planned,
    pub(super) found: &'a mut Found,
    pub(super) level: u8,
    pub(super) milliseconds: f64,
}

impl Segmentation<'_> {
    pub(super) fn pixel_size(&self) -> Option<&PixelSize> {
        self.options.pixel_size.as_ref().or(self.slices.frames[0].pixel_size.as_ref())
    }

    /// A pixel's width and height, in [`Self::unit`].
    pub(super) fn pixel(&self) -> (f64, f64) {
        self.pixel_size().map_or((1.0, 1.0), |size| (size.x, size.y))
    }

    pub(super) fn unit(&self) -> String {
        self.pixel_size().map_or("px", |size| &size.unit).into()
    }

    /// How many objects the slices before this one hold.
    pub(super) fn count_before(&self, slice: usize) -> usize {
        self.found.objects[..slice].iter().map(|objects| objects.extents.len()).sum()
    }

    pub(super) fn check_slice(&self, slice: usize) -> Result<()> {
        check_range("slice", slice, 0..=self.slices.len() - 1)
    }

    pub fn summary(&self) -> SegmentSummary {
        let plan = &self.planned.plan;
        let pixel_area = self.pixel().0 * self.pixel().1;
        let slices =
            self.slices.frames.iter().zip(&self.found.objects).map(|(frame, objects)| SliceSummary {
                name: frame.name.clone(),
                width: frame.layout.width,
                height: frame.layout.height,
                count: objects.extents.len(),
                area: f64::from(objects.area()) * pixel_area,
            });
        let slices: Vec<_> = slices.collect();
        let area = slices.iter().map(|slice| slice.area).sum::<f64>();
        let pixels: f64 =
            self.slices.windows.iter().map(|window| (window.width * window.height) as f64).sum();
        SegmentSummary {
            preset: self.options.preset,
            polarity: if plan.bright { Polarity::Bright } else { Polarity::Dark },
            level: self.level,
            levels: plan.levels,
            auto_level: plan.level,
            parameters: plan.parameters.clone(),
            affinity: plan.affinity.clone(),
            count: self.count_before(slices.len()),
            area,
            coverage: area / pixel_area / pixels,
            volume: self.pixel_size().and_then(|size| size.z).map(|spacing| area * spacing),
            unit: self.unit(),
            pixel_size: self.pixel_size().cloned(),
            slices,
            milliseconds: self.milliseconds,
        }
    }

    /// U, S, C and E within the region of interest, over all the slices. `truth` is empty, or has a
    /// page for each slice in which objects are not 0; it adds Dice and IoU.
    pub async fn measures(&mut self, truth: &[Source]) -> Result<MaskMeasures> {
        let truth = matching_pages(&self.slices.frames, truth, "true mask").await?;
        let mut tally = Tally::new(self.slices.range);
        for (slice, objects) in self.found.objects.iter().enumerate() {
            let grey = self.slices.grey(slice).await?;
            let mut mask = Plane::filled(grey.plane.width, grey.plane.height, 0);
            objects.paint(&mut mask, (0, 0), |_| 1);
            tally.add(&grey.plane, &mask, grey.known.as_ref());
            if let Some(page) = truth.get(slice) {
                let page = page.read().await?;
                let mut truth = page.luma().map(|value| u8::from(value != 0.0));
                if let Some(known) = page.known_pixels() {
                    truth.zip_update(&known, |object, known| object & known);
                }
                tally.compare(&mask, &crop(truth, self.slices.windows[slice]));
            }
        }
        Ok(tally.measures())
    }
}
