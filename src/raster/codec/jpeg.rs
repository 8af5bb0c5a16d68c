//! JPEG.

use std::io::{self, BufRead, Seek};

use jpeg_encoder::{ColorType, Encoder, EncodingError};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::exif::Exif;
use super::{Page, Place, check_layout, cmyk, cut_short, damaged, ends_with, notes, read_all, unsupported};
use crate::Result;
use crate::host::Blob;
use crate::raster::{Layout, Metadata, Raster, SampleType};

const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
const PROGRESSIVE: u8 = 0xC2;
/// Only a decode shows whether a file without an end is whole, and a refusal must be quick.
const WEBCAM_PIXELS: usize = 9_000_000;
const EXIF_PREFIX: &[u8] = b"Exif\0\0";
const NOTES_PREFIX: &[u8] = b"pulselab\0";
/// The notes are in APP15 segments.
const NOTES_SEGMENT: u8 = 15;
/// What one segment holds, less room for a prefix.
const SEGMENT_BYTES: usize = 65_520;

/// The segments before the first scan.
#[derive(Default)]
struct Header {
    /// The start-of-frame segment.
    frame: Vec<u8>,
    exif: Vec<u8>,
    notes: Vec<u8>,
    length: usize,
}

impl Header {
    fn read(mut stream: impl BufRead + Seek) -> io::Result<Self> {
        let mut header = Self::default();
        loop {
            // Cameras leave stray bytes between segments, and any number of 0xFF may precede a marker.
            stream.skip_until(0xFF)?;
            let mut marker = [0xFF];
            while marker == [0xFF] {
                stream.read_exact(&mut marker)?;
            }
            if matches!(marker, [0 | 1 | 0xD0..=0xD9]) {
                continue;
            }
            let mut length = [0; 2];
            stream.read_exact(&mut length)?;
            let mut body = vec![0; usize::from(u16::from_be_bytes(length)).saturating_sub(2)];
            stream.read_exact(&mut body)?;
            match marker[0] {
                0xDA => return Ok(Self { length: stream.stream_position()? as usize, ..header }),
                0xC0..=0xC3 | 0xC5..=0xC7 | 0xC9..=0xCB | 0xCD..=0xCF => {
                    header.frame = [&marker[..], &body].concat();
                }
                0xE1 if body.starts_with(EXIF_PREFIX) && header.exif.is_empty() => header.exif = body,
                0xEF => header.notes.extend(body.strip_prefix(NOTES_PREFIX).unwrap_or_default()),
                _ => {}
            }
        }
    }

    /// As stored, with CMYK as RGB.
    fn layout(&self) -> Result<Layout> {
        let [process, bits, h0, h1, w0, w1, components, ..] = self.frame[..] else {
            return Err(damaged("it gives no image size"));
        };
        let (width, height) = (u16::from_be_bytes([w0, w1]).into(), u16::from_be_bytes([h0, h1]).into());
        let channels = if components == 1 { 1 } else { 3 };
        let layout = Layout { width, height, channels, sample_type: SampleType::U8 };
        check_layout(layout)?;
        if process > PROGRESSIVE || bits != 8 {
            return Err(unsupported("A lossless, arithmetic or 12-bit JPEG"));
        }
        Ok(layout)
    }
}

pub fn list(blob: &Blob) -> Result<Page> {
    let header = Header::read(blob.reader()).map_err(|_| cut_short())?;
    let stored = header.layout()?;
    if !ends_with(blob, &END_OF_IMAGE)? {
        check_whole(read_all(blob)?, &header, stored)?;
    }
    let layout = Exif::parse(&header.exif).orientation.upright(stored);
    Ok(Page::new(layout, Place::Jpeg).with_notes(&header.notes))
}

/// For a file that does not end with its marker: phones append videos, and webcams leave it out.
fn check_whole(mut file: Vec<u8>, header: &Header, layout: Layout) -> Result<()> {
    // The marker cannot occur inside a scan.
    if file[header.length..].windows(2).any(|pair| pair == END_OF_IMAGE) {
        return Ok(());
    }
    file.extend(END_OF_IMAGE);
    let may_be_whole = header.frame[0] != PROGRESSIVE && layout.width * layout.height <= WEBCAM_PIXELS;
    if may_be_whole && decode(&file, layout, true).is_ok() { Ok(()) } else { Err(cut_short()) }
}

/// Reads the headers of an image that is at most so large.
fn open(file: &[u8], (width, height): (usize, usize)) -> Result<JpegDecoder<ZCursor<&[u8]>>> {
    let options =
        DecoderOptions::default().set_strict_mode(false).set_max_width(width).set_max_height(height);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    Ok(decoder)
}

/// The samples, their colour space and the profile.
fn decode(file: &[u8], layout: Layout, strictly: bool) -> Result<(Vec<u8>, ColorSpace, Vec<u8>)> {
    let mut decoder = open(file, layout.size())?;
    let output = match decoder.input_colorspace() {
        _ if layout.channels == 1 => ColorSpace::Luma,
        Some(ColorSpace::CMYK | ColorSpace::YCCK) => ColorSpace::CMYK,
        _ => ColorSpace::RGB,
    };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(output).set_strict_mode(strictly));
    let samples = decoder.decode().map_err(damaged)?;
    Ok((samples, output, decoder.icc_profile().unwrap_or_default()))
}

/// A TIFF's strip or tile. The TIFF, and not the JPEG, says whether its colours are YCbCr.
pub fn decode_chunk(file: Vec<u8>, size: (usize, usize), is_ycbcr: bool) -> Result<Vec<u8>> {
    let mut decoder = open(&file, size)?;
    let output = match decoder.input_colorspace() {
        Some(ColorSpace::YCbCr) if is_ycbcr => ColorSpace::RGB,
        stored => stored.unwrap_or(ColorSpace::RGB),
    };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(output));
    decoder.decode().map_err(damaged)
}

pub async fn read(blob: &Blob) -> Result<Raster> {
    let mut file = read_all(blob)?;
    let header = Header::read(io::Cursor::new(&file)).map_err(|_| cut_short())?;
    let layout @ Layout { width, height, channels, .. } = header.layout()?;
    if !file.ends_with(&END_OF_IMAGE) {
        file.extend(END_OF_IMAGE);
    }
    // Strict decoding refuses some sound photographs, and the other kind paints what is lost in grey.
    let (mut samples, output, icc) = decode(&file, layout, false)?;
    if samples.iter().rev().take(8 * channels).all(|&sample| sample == 128) {
        decode(&file, layout, true)?;
    }
    if samples.len() != width * height * output.num_components() {
        return Err(damaged("its pixels do not match its header"));
    }
    let data = if output == ColorSpace::CMYK {
        // Adobe's programs store the inks inverted, and all others have followed.
        samples.iter_mut().for_each(|ink| *ink = !*ink);
        cmyk::to_rgb(&samples.into(), layout, &icc).await?
    } else {
        samples.into()
    };
    let metadata = Metadata { icc, exif: header.exif, ..Metadata::default() };
    Ok(Raster { width, height, channels, data, metadata })
}

/// `samples` are the raster's colours as 8-bit values, without alpha.
pub fn write(
    raster: &Raster,
    samples: &[u8],
    icc: &[u8],
    quality: u8,
) -> std::result::Result<Vec<u8>, EncodingError> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, quality);
    let exif = Exif::parse(&raster.metadata.exif).to_block();
    if !exif.is_empty() {
        encoder.add_exif_metadata(&exif)?;
    }
    if !icc.is_empty() {
        encoder.add_icc_profile(icc)?;
    }
    for piece in notes::write(raster).unwrap_or_default().as_bytes().chunks(SEGMENT_BYTES) {
        encoder.add_app_segment(NOTES_SEGMENT, [NOTES_PREFIX, piece].concat())?;
    }
    let colour = if raster.channels < 3 { ColorType::Luma } else { ColorType::Rgb };
    encoder.encode(samples, raster.width as u16, raster.height as u16, colour)?;
    Ok(file)
}
