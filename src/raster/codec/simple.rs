//! BMP, GIF, WebP and PNM, which `pulselab_decoders` reads.

use pulselab_decoders::simple::Header;

use super::decoders::{self, decode_simple, describe_simple, refuse};
use super::exif::Exif;
use super::{Page, Place, check_bytes, check_layout, check_pages, cut_short};
use crate::Result;
use crate::host::Blob;
use crate::raster::{Layout, Metadata, Raster, SampleType, Samples};

/// As stored.
fn layout_of(header: &Header) -> Result<Layout> {
    let sample_type = if header.is_deep { SampleType::U16 } else { SampleType::U8 };
    let layout =
        Layout { width: header.width, height: header.height, channels: header.channels, sample_type };
    check_layout(layout).map(|()| layout)
}

pub async fn list(blob: &Blob) -> Result<Vec<Page>> {
    let header = decoders::read_header(blob, describe_simple).await?;
    let layout = Exif::parse(&header.exif).orientation.upright(layout_of(&header)?);
    check_pages(header.frames as u64)?;
    if header.length > blob.size() {
        return Err(cut_short());
    }
    Ok((0..header.frames).map(|frame| Page::new(layout, Place::Simple(frame))).collect())
}

pub async fn read(blob: &Blob, frame: usize) -> Result<Raster> {
    let header = decoders::read_header(blob, describe_simple).await?;
    let Layout { width, height, channels, .. } = layout_of(&header)?;
    check_bytes(blob.size())?;
    let bytes = decode_simple(blob, frame).await?.map_err(refuse)?;
    let data = match header.is_deep {
        true => Samples::U16(bytes.as_chunks().0.iter().map(|&sample| u16::from_ne_bytes(sample)).collect()),
        false => Samples::U8(bytes),
    };
    let metadata = Metadata { icc: header.icc, exif: header.exif, ..Metadata::default() };
    Ok(Raster { width, height, channels, data, metadata })
}
