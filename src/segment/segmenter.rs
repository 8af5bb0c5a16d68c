//! The pipeline, and what it keeps between runs.

use std::rc::Rc;

use super::cache::SliceCache;
use super::firing::Firing;
use super::objects::{self, Objects};
use super::pages::Pages;
use super::plan::Plan;
use super::slices::Slices;
use super::table::Table;
use super::{Channel, Cleanup, SegmentOptions, Segmentation, auto, strokes};
use crate::error::check_range;
use crate::host::{Stage, now};
use crate::raster::{Frame, Plane, Rectangle, Source, frames};
use crate::{Error, ErrorCode, Result};

const KEPT_PAGE_BYTES: usize = 128 << 20;

/// Segments one image or stack, again and again, redoing only what the changed options affect.
pub struct Segmenter {
    frames: Vec<Frame>,
    pages: Pages,
    painted: Vec<Plane<u8>>,
    read: Option<((Channel, Option<Rectangle>), Slices)>,
    memo: auto::Memo,
    planned: Option<(SegmentOptions, Planned)>,
    found: Option<((u8, Cleanup), Found)>,
}

/// A plan, and the firings that it has given.
pub(super) struct Planned {
    pub plan: Plan,
    firings: SliceCache<Firing>,
}

impl Planned {
    pub async fn firing(&mut self, slices: &mut Slices, slice: usize) -> Result<Rc<Firing>> {
        self.firings.get(slice, async || Ok((self.plan.fire)(slice, &*slices.grey(slice).await?))).await
    }
}

/// Each slice's objects, and their measurements once these are asked for.
pub(super) struct Found {
    pub objects: Vec<Objects>,
    pub table: Option<Table>,
}

/// Empties a slot that was filled for another key. Says whether it is empty.
fn expire<K: PartialEq, V>(slot: &mut Option<(K, V)>, key: &K) -> bool {
    slot.take_if(|(kept, _)| kept != key);
    slot.is_none()
}

impl Segmenter {
    /// Every page of every source is a slice.
    pub async fn open(sources: &[Source]) -> Result<Self> {
        let frames = frames(sources).await?;
        if frames.is_empty() {
            return Err(Error::new(ErrorCode::BadInput, "There is no image to segment. Give at least one."));
        }
        Ok(Self {
            pages: Pages::new(&frames, KEPT_PAGE_BYTES),
            frames,
            painted: Vec::new(),
            read: None,
            memo: auto::Memo::default(),
            planned: None,
            found: None,
        })
    }

    /// Keeps no decoded frames, which saves memory if `channel` and `roi` will not change.
    pub fn for_one_run(self) -> Self {
        Self { pages: Pages::default(), ..self }
    }

    /// Sets strokes that are painted into images, a page for each slice: 255 object, 128 background
    /// and 0 unmarked. No source clears them.
    pub async fn set_painted_strokes(&mut self, sources: &[Source]) -> Result<()> {
        let mut painted = Vec::new();
        for page in matching_pages(&self.frames, sources, "strokes").await? {
            painted.push(strokes::read_painted(&page.read().await?)?);
        }
        if painted != self.painted {
            (self.painted, self.planned) = (painted, None);
        }
        Ok(())
    }

    pub async fn run<'a>(&'a mut self, options: &'a SegmentOptions) -> Result<Segmentation<'a>> {
        options.validate()?;
        let start = now();

        let key = (options.channel, options.roi);
        if expire(&mut self.read, &key) {
            (self.memo, self.planned, self.found) = Default::default();
            let slices = Slices::read(&self.frames, self.pages.clone(), options.channel, options.roi).await?;
            self.read = Some((key, slices));
        }
        let (_, slices) = self.read.as_mut().expect("just filled");

        let key =
            SegmentOptions { level: None, cleanup: Cleanup::default(), pixel_size: None, ..options.clone() };
        if expire(&mut self.planned, &key) {
            self.found = None;
            let marks = strokes::marks(slices, &options.strokes, &self.painted)?;
            let plan = Plan::make(slices, &mut self.memo, marks, options).await?;
            let firings = SliceCache::new(slices.largest() * plan.bytes_per_pixel);
            self.planned = Some((key, Planned { plan, firings }));
        }
        let (_, planned) = self.planned.as_mut().expect("just filled");

        let level = options.level.unwrap_or(planned.plan.level);
        check_range("level", level, 1..=planned.plan.levels)?;
        let key = (level, options.cleanup.clone());
        if expire(&mut self.found, &key) {
            let mut objects = Vec::new();
            for slice in 0..slices.len() {
                Stage::Segmenting.report(slice, slices.len());
                let firing = planned.firing(slices, slice).await?;
                let grey = if slices.has_unknown { Some(slices.grey(slice).await?) } else { None };
                objects.push(objects::find(
                    firing.mask(level),
                    grey.as_deref(),
                    slice,
                    slices.windows[slice],
                    firing.field(),
                    &options.cleanup,
                ));
            }
            self.found = Some((key, Found { objects, table: None }));
        }
        let (_, found) = self.found.as_mut().expect("just filled");
        Ok(Segmentation { options, slices, planned, found, level, milliseconds: now() - start })
    }
}

/// The pages of images that go with the slices, one for one. No source gives no page.
pub(super) async fn matching_pages(slices: &[Frame], sources: &[Source], what: &str) -> Result<Vec<Frame>> {
    let pages = frames(sources).await?;
    let refuse = |message: String| Err(Error::new(ErrorCode::SizeMismatch, message));
    if !pages.is_empty() && pages.len() != slices.len() {
        return refuse(format!(
            "There are {} slices, but {} pages of {what}. Give one for each.",
            slices.len(),
            pages.len()
        ));
    }
    for (page, slice) in pages.iter().zip(slices) {
        let ((width, height), (own_width, own_height)) = (slice.layout.size(), page.layout.size());
        if (width, height) != (own_width, own_height) {
            let name = &slice.name;
            return refuse(format!(
                "{name} is {width} x {height}, so its {what} cannot be {own_width} x {own_height}."
            ));
        }
    }
    Ok(pages)
}
