//! BMP, WebP and PNM, which the `image` crate reads as they are.

use std::io::{BufRead, ErrorKind, Seek};

use image::codecs::{bmp::BmpDecoder, pnm::PnmDecoder, webp::WebPDecoder};
use image::{ImageDecoder, ImageError, ImageResult};

use super::exif::Exif;
use super::{Page, Place, check_layout, cut_short, damaged, read_range, unsupported};
use crate::host::Blob;
use crate::raster::{Layout, Raster, SampleType, Samples};
use crate::{Error, Result};

pub fn refuse(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => cut_short(),
        ImageError::Unsupported(error) => unsupported(format!("This form of the format ({error})")),
        _ => damaged(error),
    }
}

struct Opened {
    decoder: Box<dyn ImageDecoder>,
    /// The value of white in a PNM file, which the decoder scales up to its type's.
    white: Option<u32>,
}

impl Opened {
    fn new(first_byte: u8, stream: impl BufRead + Seek + 'static) -> ImageResult<Self> {
        let mut white = None;
        let decoder: Box<dyn ImageDecoder> = match first_byte {
            b'B' => Box::new(BmpDecoder::new(stream)?),
            b'R' => Box::new(WebPDecoder::new(stream)?),
            _ => {
                let decoder = PnmDecoder::new(stream)?;
                white = Some(decoder.header().maximal_sample());
                Box::new(decoder)
            }
        };
        Ok(Self { decoder, white })
    }

    fn exif(&mut self) -> Vec<u8> {
        self.decoder.exif_metadata().ok().flatten().unwrap_or_default()
    }
}

fn open(blob: &Blob) -> Result<(Opened, Layout)> {
    let head = read_range(blob, 0, 8)?;
    let length_at =
        |at: usize| u64::from(u32::from_le_bytes([head[at], head[at + 1], head[at + 2], head[at + 3]]));
    // WebP and BMP state their length. Some BMP writers count two bytes of padding that they leave out.
    let length = match head[0] {
        b'R' => length_at(4) + 8,
        b'B' => length_at(2).saturating_sub(2),
        _ => 0,
    };
    if length > blob.size() {
        return Err(cut_short());
    }
    let mut opened = Opened::new(head[0], blob.reader()).map_err(refuse)?;
    let ((width, height), colour) = (opened.decoder.dimensions(), opened.decoder.color_type());
    let sample_type =
        if colour.bytes_per_pixel() == colour.channel_count() { SampleType::U8 } else { SampleType::U16 };
    let channels = colour.channel_count().into();
    let layout = Layout { width: width as usize, height: height as usize, channels, sample_type };
    check_layout(layout)?;
    // A PNM file holds at least as many bytes as its samples, unless they are single bits.
    if opened.white.is_some_and(|white| white > 1) && opened.decoder.total_bytes() >= blob.size() {
        return Err(cut_short());
    }
    opened.decoder.set_limits(image::Limits::default()).map_err(refuse)?;
    Ok((opened, layout))
}

pub fn list(blob: &Blob) -> Result<Page> {
    let (mut opened, stored) = open(blob)?;
    Ok(Page::new(Exif::parse(&opened.exif()).orientation.upright(stored), Place::Simple))
}

pub fn read(blob: &Blob) -> Result<Raster> {
    let (mut opened, layout) = open(blob)?;
    let mut raster = Raster::zeros(layout);
    raster.metadata.exif = opened.exif();
    raster.metadata.icc = opened.decoder.icc_profile().ok().flatten().unwrap_or_default();
    opened.decoder.read_image_boxed(raster.data.bytes_mut()).map_err(refuse)?;
    if let (Samples::U16(samples), Some(white), false) = (&mut raster.data, opened.white, layout.has_alpha())
    {
        // Back to the file's own units, such as a camera's 12 bits.
        samples.iter_mut().for_each(|sample| *sample = ((u32::from(*sample) * white + 32767) / 65535) as u16);
    }
    Ok(raster)
}
