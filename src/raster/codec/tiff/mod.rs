//! TIFF: finding the pages of a file.

mod colour;
mod compression;
pub mod directory;
mod form;
mod samples;
mod stack;
mod write;

use directory::{Container, Directory, tag};
use form::Form;
use serde::{Deserialize, Serialize};
use stack::Stack;
pub use write::write;

use super::exif::Exif;
use super::orientation::Orientation;
use super::sniff::camera_raw;
use super::{MAX_PAGES, Page, Place, check_pages, cut_short, damaged};
use crate::Result;
use crate::host::Blob;
use crate::raster::{Layout, PixelSize, Raster};

/// The photometric interpretations of a sensor's own data.
const RAW_PHOTOMETRICS: [u64; 2] = [32803, 34892];

/// Where one image is in a file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    directory: u64,
    /// ImageJ's largest stacks have one directory, with all images in a row after the first.
    index: u32,
}

fn open(blob: &Blob) -> Result<Container<'static>> {
    Container::open(Box::new(blob.reader()), blob.size())
}

/// Every directory that describes a page, with its offset.
fn page_directories(container: &mut Container) -> Result<Vec<(u64, Directory)>> {
    let (mut pages, mut previews) = (Vec::new(), Vec::new());
    let (mut seen, mut waiting) = (Vec::new(), vec![container.first]);
    while let Some(at) = waiting.pop() {
        let Err(index) = seen.binary_search(&at) else { continue };
        seen.insert(index, at);
        // Beside each page there may be a thumbnail, or the levels of a pyramid.
        check_pages(pages.len().max(seen.len() / 16) as u64)?;
        let directory = container.directory(at)?;
        let photometric = container.number(&directory, tag::PHOTOMETRIC).unwrap_or(1);
        if directory.has(tag::DNG_VERSION) || RAW_PHOTOMETRICS.contains(&photometric) {
            return Err(camera_raw());
        }
        waiting.extend(Some(directory.next).filter(|&next| next != 0));
        // Bit 0 marks a reduced copy, and bit 2 a mask.
        let is_preview = container.number(&directory, tag::SUBFILE_TYPE).unwrap_or(0) & 0b101 != 0
            || container.number(&directory, tag::OLD_SUBFILE_TYPE) == Some(2);
        let has_image = directory.has(tag::WIDTH);
        // Cameras put the real image below a thumbnail. Below a page there are only its pyramid's levels.
        if is_preview || !has_image {
            waiting.extend(container.numbers(&directory, tag::SUB_DIRECTORIES).iter().take(MAX_PAGES).rev());
        }
        if has_image {
            if is_preview { &mut previews } else { &mut pages }.push((at, directory));
        }
    }
    previews.truncate(1);
    Ok(if pages.is_empty() { previews } else { pages })
}

/// Whether a page is a small copy of another that the file does not mark as one.
fn is_thumbnail(page: Layout, of: Layout) -> bool {
    let height = page.width as f64 * of.height as f64 / of.width as f64;
    page.width.max(page.height) <= 256
        && page.width * 4 <= of.width
        && (height - page.height as f64).abs() <= 1.0
}

pub fn list(blob: &Blob) -> Result<Vec<Page>> {
    let container = &mut open(blob)?;
    let directories = page_directories(container)?;
    let Some((_, first)) = directories.first() else { return Err(damaged("it holds no image")) };
    let stack = Stack::described_by(&container.text(first, tag::DESCRIPTION));

    let mut pages = Vec::new();
    for (at, directory) in &directories {
        let form = Form::of(container, directory)?;
        let orientation = Orientation(container.number(directory, tag::ORIENTATION).unwrap_or(1));
        let pixel_size = stack.pixel_size(container, directory).map(|size| match orientation.transposes() {
            true => PixelSize { x: size.y, y: size.x, ..size },
            false => size,
        });
        let page =
            Page { pixel_size, ..Page::new(orientation.upright(form.layout()), Place::Tiff(Vec::new())) };
        let page = page.with_notes(container.text(directory, tag::NOTES).as_bytes());

        let in_a_row = form.plain_start.filter(|_| directories.len() == 1).zip(stack.images);
        let count = in_a_row.map_or(1, |(_, count)| count);
        check_pages(count)?;
        if in_a_row.is_some_and(|(start, count)| start + count * form.stored_bytes() > blob.size()) {
            return Err(cut_short());
        }
        pages.extend((0..count as u32).map(|index| (Address { directory: *at, index }, page.clone())));
    }
    check_pages(pages.len() as u64)?;
    let largest = pages.iter().map(|(_, page)| page.layout).max_by_key(|layout| layout.width * layout.height);
    pages.retain(|(_, page)| !largest.is_some_and(|largest| is_thumbnail(page.layout, largest)));
    stack.merge_channels(pages)
}

async fn read_image(blob: &Blob, address: Address) -> Result<Raster> {
    let container = &mut open(blob)?;
    let directory = container.directory(address.directory)?;
    let form = Form::of(container, &directory)?;
    let samples = samples::read(container, &directory, &form, address)?;
    let icc = container.value(&directory, tag::ICC).map(|value| value.bytes).unwrap_or_default();
    let data = colour::interpret(samples, &form, &container.numbers(&directory, tag::PALETTE), &icc).await?;

    let Layout { width, height, channels, .. } = form.layout();
    let mut raster = Raster { width, height, channels, data, metadata: Default::default() };
    let mut exif = Exif::of(container, &directory);
    // In a TIFF this describes the file's own structure, and may name a patient or a sample.
    exif.main.retain(|&(tag, _)| tag != tag::DESCRIPTION);
    (raster.metadata.icc, raster.metadata.exif) = (icc, exif.to_block());
    Ok(exif.orientation.apply(raster))
}

/// Reads one image, or joins two or three grey ones as red, green and blue.
pub async fn read(blob: &Blob, addresses: &[Address]) -> Result<Raster> {
    let mut joined: Option<Raster> = None;
    for (index, &address) in addresses.iter().enumerate() {
        let image = read_image(blob, address).await?;
        if addresses.len() == 1 {
            return Ok(image);
        }
        let joined = joined.get_or_insert_with(|| Raster::zeros(Layout { channels: 3, ..image.layout() }));
        let size = image.data.sample_type().bytes();
        samples::scatter(image.data.bytes(), size, &mut joined.data.bytes_mut()[index * size..], 3);
    }
    joined.ok_or_else(|| damaged("it holds no image"))
}
