//! PNG.

use std::io::{BufRead, BufReader, Read, Seek};

use png::{BitDepth, ColorType, Compression, Decoder, DecodingError, Limits, Reader, Transformations};

use super::exif::Exif;
use super::{MAX_BYTES, Page, Place, check_layout, cut_short, damaged, ends_with, notes};
use crate::Result;
use crate::host::Blob;
use crate::raster::{Layout, Raster, SampleType, Samples};

const NOTES_KEYWORD: &str = "pulselab";
const LAST_CHUNK: &[u8] = b"IEND\xAE\x42\x60\x82";

fn refuse(error: DecodingError) -> crate::Error {
    match error {
        DecodingError::IoError(_) => cut_short(),
        _ => damaged(error),
    }
}

/// Reads up to the pixels, and gives their layout as stored.
fn open(blob: &Blob, buffer_bytes: usize) -> Result<(Reader<impl BufRead + Seek + use<>>, Layout)> {
    let stream = BufReader::with_capacity(buffer_bytes, blob.reader());
    let mut decoder = Decoder::new_with_limits(stream, Limits { bytes: MAX_BYTES as usize });
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(refuse)?.size();
    let (width, height) = (width as usize, height as usize);
    check_layout(Layout { width, height, channels: 1, sample_type: SampleType::U8 })?;
    let reader = decoder.read_info().map_err(refuse)?;
    let (colour, depth) = reader.output_color_type();
    let sample_type = if depth == BitDepth::Sixteen { SampleType::U16 } else { SampleType::U8 };
    Ok((reader, Layout { width, height, channels: colour.samples(), sample_type }))
}

/// Walks the chunks only if the file does not end as a PNG does: some programs append to it.
fn check_whole(blob: &Blob) -> Result<()> {
    if ends_with(blob, LAST_CHUNK)? {
        return Ok(());
    }
    let (mut stream, mut skip, mut header) = (blob.reader(), 8, [0; 8]);
    while &header[4..] != b"IEND" {
        stream.seek_relative(skip).and_then(|()| stream.read_exact(&mut header)).map_err(|_| cut_short())?;
        if !header[4..].iter().all(u8::is_ascii_alphabetic) {
            return Err(cut_short());
        }
        skip = i64::from(u32::from_be_bytes([header[0], header[1], header[2], header[3]])) + 4;
    }
    Ok(())
}

pub fn list(blob: &Blob) -> Result<Page> {
    let (reader, stored) = open(blob, 1 << 12)?;
    check_whole(blob)?;
    let info = reader.info();
    let orientation = Exif::parse(info.exif_metadata.as_deref().unwrap_or_default()).orientation;
    let notes = info.utf8_text.iter().find(|text| text.keyword == NOTES_KEYWORD && !text.compressed);
    let notes = notes.and_then(|text| text.get_text().ok()).unwrap_or_default();
    Ok(Page::new(orientation.upright(stored), Place::Png).with_notes(notes.as_bytes()))
}

pub fn read(blob: &Blob) -> Result<Raster> {
    let (mut reader, layout) = open(blob, 1 << 20)?;
    let mut raster = Raster::zeros(layout);
    raster.metadata.icc = reader.info().icc_profile.as_deref().unwrap_or_default().to_vec();
    raster.metadata.exif = reader.info().exif_metadata.as_deref().unwrap_or_default().to_vec();
    reader.next_frame(raster.data.bytes_mut()).map_err(refuse)?;
    if let Samples::U16(samples) = &mut raster.data {
        samples.iter_mut().for_each(|sample| *sample = u16::from_be(*sample));
    }
    Ok(raster)
}

/// `samples` are the raster's pixels as unsigned 8 or 16-bit values.
pub fn write(
    raster: &Raster,
    samples: &Samples,
    icc: &[u8],
) -> std::result::Result<Vec<u8>, png::EncodingError> {
    use ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let mut info = png::Info::with_size(raster.width as u32, raster.height as u32);
    info.color_type = [Grayscale, GrayscaleAlpha, Rgb, Rgba][raster.channels - 1];
    let swapped: Vec<u16>;
    let (depth, bytes) = match samples {
        Samples::U16(samples) => {
            swapped = samples.iter().map(|sample| sample.to_be()).collect();
            (BitDepth::Sixteen, bytemuck::cast_slice(&swapped))
        }
        _ => (BitDepth::Eight, samples.bytes()),
    };
    info.bit_depth = depth;
    info.icc_profile = (!icc.is_empty()).then(|| icc.into());
    let exif = Exif::parse(&raster.metadata.exif).to_block();
    info.exif_metadata = (!exif.is_empty()).then(|| exif.into());

    let mut file = Vec::new();
    let mut encoder = png::Encoder::with_info(&mut file, info)?;
    encoder.set_compression(Compression::Fast);
    if let Some(notes) = notes::write(raster) {
        encoder.add_itxt_chunk(NOTES_KEYWORD.into(), notes)?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    writer.finish()?;
    Ok(file)
}
