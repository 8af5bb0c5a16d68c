//! The slices as every method sees them: one channel of the region of interest.

use std::rc::Rc;

use super::Channel;
use super::cache::SliceCache;
use super::pages::Pages;
use crate::host::Stage;
use crate::raster::resample::reduce;
use crate::raster::{Frame, Plane, Raster, Rectangle, SampleType};
use crate::{Error, ErrorCode, Result};

/// One slice.
pub struct Grey {
    /// In the file's units. Unknown pixels continue their neighbours.
    pub plane: Plane,
    /// 0 where a pixel is transparent or not a number.
    pub known: Option<Plane<u8>>,
}

impl Grey {
    fn of(raster: &Raster, channel: Channel, window: Rectangle) -> Self {
        let plane = match channel {
            Channel::Red if raster.channels >= 3 => raster.channel(0),
            Channel::Green if raster.channels >= 3 => raster.channel(1),
            Channel::Blue if raster.channels >= 3 => raster.channel(2),
            _ => raster.luma(),
        };
        let mut plane = crop(plane, window);
        let known = raster.known_pixels().map(|known| crop(known, window));
        if let Some(known) = &known {
            plane.fill_unknown(known);
        }
        Self { plane, known }
    }

    pub fn for_each_known(&self, mut visit: impl FnMut(f32)) {
        match &self.known {
            None => self.plane.data.iter().copied().for_each(visit),
            Some(known) => {
                self.plane
                    .data
                    .iter()
                    .zip(&known.data)
                    .filter(|pair| *pair.1 != 0)
                    .for_each(|pair| visit(*pair.0));
            }
        }
    }

    fn range(&self) -> (f32, f32) {
        match &self.known {
            None => self.plane.range(),
            Some(known) => {
                self.plane.zip_map(known, |value, known| if known == 0 { f32::NAN } else { value }).range()
            }
        }
    }

    /// Clears the unknown pixels of a mask.
    pub fn clear_unknown(&self, mask: &mut Plane<u8>) {
        if let Some(known) = &self.known {
            mask.zip_update(known, |value, known| if known == 0 { 0 } else { value });
        }
    }
}

pub fn crop<T: Copy>(plane: Plane<T>, Rectangle { x, y, width, height }: Rectangle) -> Plane<T> {
    if plane.size() == (width, height) { plane } else { plane.crop(x..x + width, y..y + height) }
}

/// A copy of at most `side` pixels a side.
pub fn reduce_to(plane: &Plane, side: usize) -> Plane {
    reduce(plane, plane.width.max(plane.height).div_ceil(side))
}

pub struct Slices {
    pub frames: Vec<Frame>,
    /// The part of each frame that is in the region of interest.
    pub windows: Vec<Rectangle>,
    /// The least and the greatest value of all the slices.
    pub range: (f32, f32),
    /// The slices' numbers, from the one of highest contrast down.
    pub by_contrast: Vec<usize>,
    /// Whether any pixel is transparent or not a number.
    pub has_unknown: bool,
    pages: Pages,
    channel: Channel,
    greys: SliceCache<Grey>,
}

impl Slices {
    pub async fn read(
        frames: &[Frame],
        pages: Pages,
        channel: Channel,
        roi: Option<Rectangle>,
    ) -> Result<Self> {
        let windows = frames.iter().map(|frame| window(frame, roi)).collect::<Result<Vec<_>>>()?;
        let mut slices = Self {
            frames: frames.to_vec(),
            greys: SliceCache::new(4 * largest(&windows)),
            windows,
            range: (f32::INFINITY, f32::NEG_INFINITY),
            by_contrast: (0..frames.len()).collect(),
            has_unknown: false,
            pages,
            channel,
        };
        let mut contrasts = Vec::new();
        for slice in 0..frames.len() {
            Stage::Reading.report(slice, frames.len());
            let grey = slices.grey(slice).await?;
            slices.has_unknown |= grey.known.is_some();
            let (least, most) = grey.range();
            slices.range = (slices.range.0.min(least), slices.range.1.max(most));
            contrasts.push(if frames.len() > 1 { contrast(&grey.plane) } else { 0.0 });
        }
        if slices.range.0 > slices.range.1 {
            slices.range = (0.0, 0.0);
        }
        slices.by_contrast.sort_by(|&a, &b| contrasts[b].total_cmp(&contrasts[a]));
        Ok(slices)
    }

    pub fn len(&self) -> usize {
        self.frames.len()
    }

    /// The pixels of the largest slice.
    pub fn largest(&self) -> usize {
        largest(&self.windows)
    }

    pub fn is_8_bit(&self) -> bool {
        self.frames.iter().all(|frame| frame.layout.sample_type == SampleType::U8)
    }

    pub async fn grey(&mut self, slice: usize) -> Result<Rc<Grey>> {
        let make = async || {
            Ok(Grey::of(&*self.pages.read(&self.frames, slice).await?, self.channel, self.windows[slice]))
        };
        self.greys.get(slice, make).await
    }

    /// The whole frame, in all its channels.
    pub async fn page(&self, slice: usize) -> Result<Rc<Raster>> {
        self.pages.read(&self.frames, slice).await
    }
}

fn largest(windows: &[Rectangle]) -> usize {
    windows.iter().map(|window| window.width * window.height).fold(1, usize::max)
}

fn window(frame: &Frame, roi: Option<Rectangle>) -> Result<Rectangle> {
    let (width, height) = frame.layout.size();
    let roi = roi.unwrap_or(Rectangle::whole((width, height)));
    if roi.x >= width || roi.y >= height {
        let message =
            format!("The region of interest lies outside these {width} x {height} pixels. Move or clear it.");
        return Err(Error::new(ErrorCode::BadOption, message).in_file(&frame.name));
    }
    Ok(Rectangle { width: roi.width.min(width - roi.x), height: roi.height.min(height - roi.y), ..roi })
}

/// Fourth powers of differences, so that a few strong edges outweigh a field of noise or a slope.
fn contrast(plane: &Plane) -> f64 {
    let small = reduce(plane, 2);
    let below = small.data.iter().zip(&small.data[small.width..]);
    let beside = small.rows().flat_map(|row| row.iter().zip(&row[1..]));
    below.chain(beside).map(|(a, b)| f64::from(a - b).powi(4)).sum()
}

/// A linear map of grey values on which objects are high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tones {
    zero: f32,
    gain: f32,
}

impl Tones {
    /// Maps the range to 0 to 1, upside down for dark objects. An empty range maps to 0.
    pub fn new((least, most): (f32, f32), bright: bool) -> Self {
        let gain = if (most - least).is_normal() { 1.0 / (most - least) } else { 0.0 };
        if bright { Self { zero: least, gain } } else { Self { zero: most, gain: -gain } }
    }

    pub fn of(self, value: f32) -> f32 {
        (value - self.zero) * self.gain
    }

    pub fn apply(self, plane: &Plane) -> Plane {
        plane.map(|value| self.of(value))
    }
}
