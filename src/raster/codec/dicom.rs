//! DICOM: finding the frames that `pulselab_decoders` decodes, and putting them in the file's units.

use std::io::{Read, Seek};

use pulselab_decoders::dicom::Header;
use serde::{Deserialize, Serialize};

use super::decoders::{decode_dicom, describe_dicom, read_header, refuse};
use super::{Page, Place, check_bytes, check_layout, check_pages, cut_short, read_range};
use crate::Result;
use crate::host::Blob;
use crate::raster::{Layout, PixelSize, Raster, SampleType, Slice};

/// The offset and the length of a piece of a file.
type Span = (u64, u64);

/// A large frame is decoded in bands of about so many pixels, if it allows that.
const BAND_PIXELS: usize = 1 << 19;

/// One frame of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    header_bytes: u64,
    spans: Vec<Span>,
    has_separate_rows: bool,
    rescale: (f64, f64),
}

/// The pieces of each frame of compressed pixel data (PS3.5 A.4).
fn fragments(blob: &Blob, header: &Header) -> Result<Vec<Vec<Span>>> {
    const ITEM: [u8; 4] = [0xFE, 0xFF, 0x00, 0xE0];
    let (mut stream, mut at, mut skip) = (blob.reader(), header.pixel_start, header.pixel_start);
    let mut items = Vec::new();
    loop {
        let mut item = [0; 8];
        stream
            .seek_relative(skip as i64)
            .and_then(|()| stream.read_exact(&mut item))
            .map_err(|_| cut_short())?;
        let [a, b, c, d, length @ ..] = item;
        if [a, b, c, d] != ITEM {
            break;
        }
        skip = u32::from_le_bytes(length).into();
        items.push((at + 8, skip));
        at += 8 + skip;
    }
    // The first item is a table of offsets, which may be empty. A JPEG's start is the surer sign.
    let one_each = items.len() == header.frames.len() + 1;
    let mut frames: Vec<Vec<Span>> = Vec::new();
    for span in items.into_iter().skip(1) {
        match frames.last_mut() {
            Some(frame) if !one_each && read_range(blob, span.0, 2)? != [0xFF, 0xD8] => frame.push(span),
            _ => frames.push(vec![span]),
        }
    }
    if frames.len() < header.frames.len() { Err(cut_short()) } else { Ok(frames) }
}

/// The narrowest type that holds every value that the frame can have.
fn sample_type((least, most): (i64, i64), (slope, intercept): (f64, f64)) -> SampleType {
    let ends = [least, most].map(|value| value as f64 * slope + intercept);
    let fits = |low: f64, high: f64| ends.iter().all(|end| (low..=high).contains(end));
    match () {
        _ if slope.fract() != 0.0 || intercept.fract() != 0.0 => SampleType::F32,
        _ if fits(0.0, 255.0) => SampleType::U8,
        _ if fits(0.0, 65535.0) => SampleType::U16,
        _ if fits(-32768.0, 32767.0) => SampleType::I16,
        _ => SampleType::F32,
    }
}

pub async fn list(blob: &Blob) -> Result<Vec<Page>> {
    let header = read_header(blob, describe_dicom).await?;
    let Header { width, height, channels, .. } = header;
    check_layout(Layout { width, height, channels, sample_type: SampleType::F32 })?;
    let (count, bytes) = (header.frames.len() as u64, header.frame_bytes);
    check_pages(count)?;
    let spans = match header.pixel_length.map(u64::from) {
        None => fragments(blob, &header)?,
        Some(length) if count * bytes > length.min(blob.size() - header.pixel_start) => {
            return Err(cut_short());
        }
        Some(_) => (0..count).map(|index| vec![(header.pixel_start + index * bytes, bytes)]).collect(),
    };
    let pages = header.frames.iter().zip(spans).map(|(frame, spans)| {
        let rescale = if channels == 1 { frame.rescale } else { (1.0, 0.0) };
        let layout = Layout { width, height, channels, sample_type: sample_type(header.range, rescale) };
        let size = |(x, y)| PixelSize { x, y, z: frame.slice_spacing, unit: "mm".into() };
        Page {
            pixel_size: frame.pixel_spacing.map(size),
            slice: Some(Slice {
                series: header.series.clone(),
                position: frame.position,
                number: header.instance,
            }),
            ..Page::new(
                layout,
                Place::Dicom(Address {
                    header_bytes: header.pixel_start,
                    spans,
                    has_separate_rows: header.has_separate_rows,
                    rescale,
                }),
            )
        }
    });
    Ok(pages.collect())
}

pub async fn read(blob: &Blob, address: &Address, layout: Layout) -> Result<Raster> {
    check_bytes(address.spans.iter().map(|&(_, length)| length).sum())?;
    let (head, (slope, intercept)) = (read_range(blob, 0, address.header_bytes)?, address.rescale);
    let band = if address.has_separate_rows { BAND_PIXELS.div_ceil(layout.width) } else { layout.height };
    let mut raster = Raster::zeros(layout);
    for top in (0..layout.height).step_by(band) {
        let (rows, mut stored) = (band.min(layout.height - top), Vec::new());
        for &(offset, length) in &address.spans {
            let at = |row: usize| length * row as u64 / layout.height as u64;
            stored.append(&mut read_range(blob, offset + at(top), at(top + rows) - at(top))?);
        }
        let mut values = decode_dicom(&head, &stored, rows).await?.map_err(refuse)?;
        if (slope, intercept) != (1.0, 0.0) {
            values.iter_mut().for_each(|value| *value = (f64::from(*value) * slope + intercept) as f32);
        }
        raster.write(0, top, &values);
    }
    Ok(raster)
}
