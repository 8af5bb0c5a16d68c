//! Reading and writing files. `docs/formats.md` lists what is read, and the limits.

mod cmyk;
mod decoders;
mod dicom;
mod encode;
mod exif;
mod heif;
mod jpeg;
mod notes;
mod orientation;
mod png;
mod simple;
mod sniff;
mod tiff;

use std::fmt::Display;

#[cfg(target_arch = "wasm32")]
pub(crate) use decoders::Answer;
pub use encode::{EncodeOptions, Format, encode};
pub(crate) use heif::Codec;
use serde::{Deserialize, Serialize};
use sniff::Kind;

use super::{Layout, MAX_PIXELS, PixelSize, Raster, Slice, Source, profile};
use crate::host::Blob;
use crate::{Error, ErrorCode, Result};

/// The most pages that one file may have.
pub const MAX_PAGES: usize = 10_000;
/// The most bytes of samples, or of one file, that are held in memory at once.
pub const MAX_BYTES: u64 = 1 << 30;

/// What a file's header says of one page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// Of the upright image.
    pub(super) layout: Layout,
    pub(super) pixel_size: Option<PixelSize>,
    pub(super) recipe: Option<String>,
    pub(super) slice: Option<Slice>,
    pub(super) place: Place,
}

/// How to reach a page's pixels without listing the file again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Place {
    Bare,
    Png,
    Jpeg,
    Simple(usize),
    /// One image, or one for each channel.
    Tiff(Vec<tiff::Address>),
    Dicom(dicom::Address),
    Heif(Codec),
}

impl Page {
    fn new(layout: Layout, place: Place) -> Self {
        Self { layout, pixel_size: None, recipe: None, slice: None, place }
    }
}

fn damaged(cause: impl Display) -> Error {
    let cause = cause.to_string();
    let cause = cause.trim().trim_end_matches('.');
    Error::new(ErrorCode::Damaged, format!("The file is damaged ({cause}). Copy or export it again."))
}

fn cut_short() -> Error {
    Error::new(ErrorCode::Damaged, "The file is cut short. Copy or export it again.")
}

fn unsupported(what: impl Display) -> Error {
    Error::new(ErrorCode::Unsupported, format!("{what} is not read. Export it as an ordinary TIFF or PNG."))
}

fn check_layout(layout: Layout) -> Result<()> {
    if layout.width == 0 || layout.height == 0 {
        return Err(damaged("the image has no pixels"));
    }
    layout.check_pixels(MAX_PIXELS, "pulselab")
}

fn check_pages(count: u64) -> Result<()> {
    if count <= MAX_PAGES as u64 {
        return Ok(());
    }
    Err(Error::new(ErrorCode::TooLarge, format!("The file has more than {MAX_PAGES} pages. Split it.")))
}

fn check_bytes(bytes: u64) -> Result<()> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    let (size, limit) = (bytes.div_ceil(1 << 20), MAX_BYTES >> 20);
    let message = format!("{size} MiB is too large: up to {limit} MiB are held at once. Split or reduce it.");
    Err(Error::new(ErrorCode::TooLarge, message))
}

/// Refuses pages that are too large to be held in memory together.
pub fn check_total(layouts: impl IntoIterator<Item = Layout>) -> Result<()> {
    check_bytes(layouts.into_iter().map(|layout| layout.bytes() as u64).sum())
}

fn read_range(blob: &Blob, offset: u64, length: u64) -> Result<Vec<u8>> {
    if offset.saturating_add(length) > blob.size() {
        return Err(cut_short());
    }
    check_bytes(length)?;
    let mut bytes = vec![0; length as usize];
    blob.read_at(offset, &mut bytes).map_err(damaged)?;
    Ok(bytes)
}

fn read_all(blob: &Blob) -> Result<Vec<u8>> {
    read_range(blob, 0, blob.size())
}

fn ends_with(blob: &Blob, ending: &[u8]) -> Result<bool> {
    let length = ending.len() as u64;
    Ok(read_range(blob, blob.size().saturating_sub(length), length)? == ending)
}

/// The libraries each wrap a failed read in their own way, so the blob itself is asked.
fn blame(blob: &Blob, error: Error) -> Error {
    if blob.size() == 0 || blob.read_at(0, &mut [0]).is_ok() {
        return error;
    }
    let message = "The file could not be read. If it was moved or changed, choose it again.";
    Error::new(ErrorCode::Unreadable, message)
}

pub(super) async fn list_pages(source: &Source) -> Result<Vec<Page>> {
    let pages = match &source.pixels {
        Some((layout, metadata)) => vec![Page {
            pixel_size: metadata.pixel_size.clone(),
            recipe: metadata.recipe.clone(),
            ..Page::new(*layout, Place::Bare)
        }],
        None => list_file(&source.blob).await.map_err(|error| blame(&source.blob, error))?,
    };
    pages.iter().try_for_each(|page| check_layout(page.layout))?;
    Ok(pages)
}

async fn list_file(blob: &Blob) -> Result<Vec<Page>> {
    Ok(match sniff::kind(blob)? {
        Kind::Png => vec![png::list(blob)?],
        Kind::Jpeg => vec![jpeg::list(blob)?],
        Kind::Simple => simple::list(blob).await?,
        Kind::Tiff => tiff::list(blob)?,
        Kind::Dicom => dicom::list(blob).await?,
        Kind::Heif(codec) => vec![heif::list(blob, codec).await?],
    })
}

/// Decodes a page with its colour profile and EXIF, and turns it upright.
pub(super) async fn read_page(source: &Source, place: &Place, layout: Layout) -> Result<Raster> {
    let raster = read_stored(source, place, layout).await.map_err(|error| blame(&source.blob, error))?;
    if raster.layout() != layout {
        return Err(damaged("its pixels do not match its header"));
    }
    Ok(raster)
}

async fn read_stored(source: &Source, place: &Place, layout: Layout) -> Result<Raster> {
    let blob = &source.blob;
    let mut raster = match place {
        Place::Bare => {
            let metadata = source.pixels.as_ref().map(|(_, metadata)| metadata.clone()).unwrap_or_default();
            let mut raster = Raster { metadata, ..Raster::zeros(layout) };
            blob.read_at(0, raster.data.bytes_mut()).map_err(damaged)?;
            return Ok(raster);
        }
        Place::Png => png::read(blob)?,
        Place::Jpeg => jpeg::read(blob).await?,
        Place::Simple(frame) => simple::read(blob, *frame).await?,
        Place::Tiff(addresses) => tiff::read(blob, addresses).await?,
        Place::Dicom(address) => dicom::read(blob, address, layout).await?,
        Place::Heif(codec) => heif::read(blob, *codec).await?,
    };
    if profile::colours(&raster.metadata.icc) != Some(layout.colours()) {
        raster.metadata.icc.clear();
    }
    let exif = exif::Exif::parse(&raster.metadata.exif);
    raster.metadata.exif = exif.to_block();
    Ok(exif.orientation.apply(raster))
}
