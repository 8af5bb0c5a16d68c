//! Choosing the samples that each format can hold.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{check_total, jpeg, png, tiff};
use crate::error::check_range;
use crate::raster::window::extremes;
use crate::raster::{Raster, Sample, SampleType, Samples, Window, profile};
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// 8 or 16-bit. Float and negative values are scaled to 16 bits.
    Png,
    /// Holds every raster exactly, and any number of pages.
    Tiff,
    /// 8-bit, windowed as on screen, with transparency over white.
    Jpeg,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct EncodeOptions {
    pub format: Format,
    /// For JPEG, from 1 to 100. The default is 92.
    #[tsify(optional)]
    pub quality: Option<u8>,
}

/// Writes the pages as one file, with their metadata. Only TIFF holds more than one page.
pub fn encode(pages: &[Raster], options: &EncodeOptions) -> Result<Vec<u8>> {
    let quality = options.quality.unwrap_or(92);
    check_range("quality", quality, 1..=100)?;
    check_total(pages.iter().map(Raster::layout))?;
    match (options.format, pages) {
        (_, []) => Err(Error::new(ErrorCode::BadInput, "There is no image to write.")),
        (Format::Tiff, _) => Ok(tiff::write(pages)),
        (Format::Png, [page]) => {
            png::write(page, png_samples(page)?.as_ref(), icc_of(page)).map_err(needs_tiff)
        }
        (Format::Jpeg, [page]) if page.width.max(page.height) > usize::from(u16::MAX) => {
            Err(needs_tiff("JPEG holds at most 65535 pixels on a side"))
        }
        (Format::Jpeg, [page]) => {
            jpeg::write(page, &jpeg_samples(page), icc_of(page), quality).map_err(needs_tiff)
        }
        _ => Err(needs_tiff(format!("it has {} pages, and PNG and JPEG hold one", pages.len()))),
    }
}

fn needs_tiff(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::BadOption, format!("The image does not fit this format: {cause}. Use TIFF."))
}

/// A profile for other colours, as on a mask made from a photograph, would make the file invalid.
pub(super) fn icc_of(raster: &Raster) -> &[u8] {
    let icc = &raster.metadata.icc;
    if profile::colours(icc) == Some(raster.layout().colours()) { icc } else { &[] }
}

fn png_samples(raster: &Raster) -> Result<Cow<'_, Samples>> {
    let sample_type = raster.data.sample_type();
    if matches!(sample_type, SampleType::U8 | SampleType::U16) {
        return Ok(Cow::Borrowed(&raster.data));
    }
    let Window { low, high } = extremes(raster).unwrap_or(Window { low: 0.0, high: 0.0 });
    let unscaled = Window { low: 0.0, high: if sample_type == SampleType::F32 { 1.0 } else { 65535.0 } };
    let window = match sample_type {
        _ if low >= 0.0 && high <= unscaled.high => unscaled,
        // These are labels or counts, which scaling would merge.
        SampleType::U32 => return Err(needs_tiff("PNG holds no values above 65535")),
        _ if low < high => Window { low, high },
        _ => Window::of(raster),
    };
    let (scale, has_alpha) = (window.scale(65535.0), raster.layout().has_alpha());
    let mut samples = Vec::with_capacity(raster.width * raster.height * raster.channels);
    for_pixels(raster, |colours, opacity| {
        samples.extend(
            colours.iter().map(|&value| if value.is_nan() { 0 } else { u16::from_f32(scale(value)) }),
        );
        samples.extend(has_alpha.then(|| u16::from_f32(opacity * 65535.0)));
    });
    Ok(Cow::Owned(samples.into()))
}

fn jpeg_samples(raster: &Raster) -> Cow<'_, [u8]> {
    if let (Samples::U8(samples), false) = (&raster.data, raster.layout().has_alpha()) {
        return Cow::Borrowed(samples);
    }
    let scale = Window::of(raster).scale(255.0);
    let mut samples = Vec::with_capacity(raster.width * raster.height * raster.layout().colours());
    for_pixels(raster, |colours, opacity| {
        let over_white = |value: f32| 255.0 + (scale(value).clamp(0.0, 255.0) - 255.0) * opacity;
        samples.extend(
            colours.iter().map(|&value| if value.is_nan() { 0 } else { u8::from_f32(over_white(value)) }),
        );
    });
    Cow::Owned(samples)
}

/// Visits each pixel's colours, with its opacity from 0 to 1.
fn for_pixels(raster: &Raster, mut visit: impl FnMut(&[f32], f32)) {
    let (colours, opaque) = (raster.layout().colours(), raster.data.sample_type().full_scale());
    let mut row = vec![0.0; raster.width * raster.channels];
    for y in 0..raster.height {
        raster.read(0, y, &mut row);
        for pixel in row.chunks_exact(raster.channels) {
            visit(&pixel[..colours], pixel.get(colours).map_or(1.0, |alpha| alpha / opaque));
        }
    }
}
