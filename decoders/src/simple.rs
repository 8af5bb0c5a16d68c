//! BMP, GIF, WebP and PNM, which the `image` crate reads as they are.

use std::io::{Cursor, ErrorKind};

use image::codecs::{bmp::BmpDecoder, gif::GifDecoder, pnm::PnmDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, ImageDecoder, ImageError};
use serde::{Deserialize, Serialize};

use crate::{Refusal, damaged};

/// A GIF's frame may overhang the image, but no sound one is larger than this and the image too.
const OVERHANG_PIXELS: u64 = 1 << 22;

#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    /// Whether samples have 16 bits, and not 8.
    pub is_deep: bool,
    /// Each frame of a GIF counts, since ImageJ saves stacks in this way.
    pub frames: usize,
    /// A file shorter than this is cut short.
    pub length: u64,
    pub icc: Vec<u8>,
    pub exif: Vec<u8>,
}

fn refuse(error: ImageError) -> Refusal {
    match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => Refusal::CutShort,
        ImageError::Unsupported(error) => Refusal::Unsupported(format!("This form of the format ({error})")),
        _ => damaged(error),
    }
}

/// The decoder, and the value of white in a PNM file, which the decoder scales up to its type's.
fn open(file: &[u8]) -> Result<(Box<dyn ImageDecoder + '_>, Option<u32>), ImageError> {
    let stream = Cursor::new(file);
    Ok(match file {
        [b'B', ..] => (Box::new(BmpDecoder::new(stream)?), None),
        [b'G', ..] => (Box::new(GifDecoder::new(stream)?), None),
        [b'R', ..] => (Box::new(WebPDecoder::new(stream)?), None),
        _ => {
            let decoder = PnmDecoder::new(stream)?;
            let white = decoder.header().maximal_sample();
            (Box::new(decoder), Some(white))
        }
    })
}

fn count_gif_frames(file: &[u8]) -> Result<usize, Refusal> {
    let refuse = |error| match error {
        gif::DecodingError::Io(_) | gif::DecodingError::UnexpectedEof => Refusal::CutShort,
        _ => damaged(error),
    };
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(file).map_err(refuse)?;
    let most_pixels = OVERHANG_PIXELS.max(u64::from(decoder.width()) * u64::from(decoder.height()));
    let mut count = 0;
    while let Some(frame) = decoder.next_frame_info().map_err(refuse)? {
        if u64::from(frame.width) * u64::from(frame.height) > most_pixels {
            return Err(damaged("a frame is larger than the image"));
        }
        count += 1;
    }
    if count == 0 { Err(Refusal::NoImage) } else { Ok(count) }
}

/// Parses the start of a file. A GIF or a WebP is cut short unless it is all there.
pub fn describe(head: &[u8]) -> Result<Header, Refusal> {
    let stated = match *head {
        [b'R', _, _, _, a, b, c, d, ..] => u64::from(u32::from_le_bytes([a, b, c, d])) + 8,
        // Some programs count two bytes of padding that they leave out.
        [b'B', _, a, b, c, d, ..] => u64::from(u32::from_le_bytes([a, b, c, d])).saturating_sub(2),
        _ => 0,
    };
    if head.starts_with(b"R") && stated > head.len() as u64 {
        return Err(Refusal::CutShort);
    }
    let frames = if head.starts_with(b"G") { count_gif_frames(head)? } else { 1 };
    let (mut decoder, white) = open(head).map_err(refuse)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    Ok(Header {
        width: width as usize,
        height: height as usize,
        channels: colour.channel_count().into(),
        is_deep: colour.bytes_per_pixel() > colour.channel_count(),
        frames,
        // A PNM file holds at least as many bytes as its samples, unless they are single bits.
        length: if white.is_some_and(|white| white > 1) { decoder.total_bytes() } else { stated },
        icc: decoder.icc_profile().ok().flatten().unwrap_or_default(),
        exif: decoder.exif_metadata().ok().flatten().unwrap_or_default(),
    })
}

/// The samples' bytes, in the machine's own order. The caller has checked the image's size.
pub fn decode(file: &[u8], frame: usize) -> Result<Vec<u8>, Refusal> {
    if file.starts_with(b"G") {
        // A frame is drawn over those before it, so they are decoded too.
        let frame = GifDecoder::new(Cursor::new(file)).map_err(refuse)?.into_frames().nth(frame);
        return Ok(frame.ok_or(Refusal::CutShort)?.map_err(refuse)?.into_buffer().into_raw());
    }
    let (decoder, white) = open(file).map_err(refuse)?;
    let (mut bytes, has_alpha) = (vec![0; decoder.total_bytes() as usize], decoder.color_type().has_alpha());
    decoder.read_image_boxed(&mut bytes).map_err(refuse)?;
    if let (Some(white @ 256..), false) = (white, has_alpha) {
        // Back to the file's own units, such as a camera's 12 bits.
        for sample in bytes.as_chunks_mut().0 {
            *sample =
                (((u32::from(u16::from_ne_bytes(*sample)) * white + 32767) / 65535) as u16).to_ne_bytes();
        }
    }
    Ok(bytes)
}
