//! GIF. Each frame of an animation is a page, since ImageJ saves stacks in this way.

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, ImageDecoder};

use super::simple::refuse;
use super::{Page, Place, check_layout, check_pages, cut_short, damaged};
use crate::Result;
use crate::host::Blob;
use crate::raster::{Layout, Raster, SampleType};

pub fn list(blob: &Blob) -> Result<Vec<Page>> {
    let refuse = |error| match error {
        gif::DecodingError::Io(_) | gif::DecodingError::UnexpectedEof => cut_short(),
        _ => damaged(error),
    };
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(blob.reader()).map_err(refuse)?;
    let rgba = |width: u16, height: u16| Layout {
        width: width.into(),
        height: height.into(),
        channels: 4,
        sample_type: SampleType::U8,
    };
    let layout = rgba(decoder.width(), decoder.height());
    check_layout(layout)?;
    let mut pages = Vec::new();
    while let Some(frame) = decoder.next_frame_info().map_err(refuse)? {
        check_layout(rgba(frame.width, frame.height))?;
        pages.push(Page::new(layout, Place::Gif(pages.len())));
        check_pages(pages.len() as u64)?;
    }
    if pages.is_empty() { Err(damaged("it holds no image")) } else { Ok(pages) }
}

/// A frame is drawn over those before it, so they are decoded too.
pub fn read(blob: &Blob, frame: usize) -> Result<Raster> {
    let decoder = GifDecoder::new(blob.reader()).map_err(refuse)?;
    let (width, height) = decoder.dimensions();
    let frame = decoder.into_frames().nth(frame).ok_or_else(cut_short)?.map_err(refuse)?;
    let data = frame.into_buffer().into_raw().into();
    Ok(Raster {
        width: width as usize,
        height: height as usize,
        channels: 4,
        data,
        metadata: Default::default(),
    })
}
