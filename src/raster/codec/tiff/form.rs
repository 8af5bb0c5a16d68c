//! How one TIFF image is stored, checked against what can be read.

use super::compression::Compression;
use super::directory::{Container, Directory, tag};
use crate::Result;
use crate::raster::codec::{check_bytes, check_layout, cut_short, damaged, unsupported};
use crate::raster::{Layout, SampleType};

#[derive(Clone, Copy, PartialEq)]
pub enum Model {
    MinIsWhite,
    Grey,
    /// Two or three measurements of one place, which become red, green and blue.
    Channels,
    Rgb,
    Palette,
    Cmyk,
    YCbCr,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    None,
    Straight,
    Premultiplied,
}

pub struct Form {
    pub width: usize,
    pub height: usize,
    /// The samples of each pixel, and how many of them are colours.
    pub samples: usize,
    pub colours: usize,
    pub bits: usize,
    /// What the samples are read as.
    pub sample_type: SampleType,
    pub model: Model,
    pub alpha: Alpha,
    pub is_planar: bool,
    pub compression: Compression,
    /// The width and the height of a strip or a tile, and the offset and the length of each.
    pub chunk_size: (usize, usize),
    pub chunks: Vec<(u64, u64)>,
    /// Where the samples are, if they lie in the file in one piece, just as a raster holds them.
    pub plain_start: Option<u64>,
}

impl Form {
    pub fn of(container: &mut Container, directory: &Directory) -> Result<Self> {
        let mut number = |tag, default| container.number(directory, tag).unwrap_or(default);
        let mut count = |tag, default| number(tag, default).min(u32::MAX.into()) as usize;
        let (width, height) = (count(tag::WIDTH, 0), count(tag::HEIGHT, 0));
        let (samples, bits) = (count(tag::SAMPLES, 1), count(tag::BITS, 1));
        let (tile_width, tile_height) = (count(tag::TILE_WIDTH, 1), count(tag::TILE_HEIGHT, 1));
        let sample_type = sample_type(number(tag::SAMPLE_FORMAT, 1), bits, samples)?;
        check_layout(Layout { width, height, channels: 1, sample_type })?;
        check_layout(Layout { width: tile_width, height: tile_height, channels: 1, sample_type })?;

        let compression = Compression::of(number(tag::COMPRESSION, 1))?;
        let (model, colours) = match (number(tag::PHOTOMETRIC, 1), samples) {
            (0, 1..=2) => (Model::MinIsWhite, 1),
            (1, 1) => (Model::Grey, 1),
            (1, 2) if number(tag::EXTRA_SAMPLES, 2) != 0 => (Model::Grey, 1),
            (1 | 2, 2) | (1, 3) => (Model::Channels, samples),
            (0 | 1, 4..) => return Err(super::stack::too_many_channels(samples)),
            (2, 3..=16) => (Model::Rgb, 3),
            (3, 1..=2) if matches!(sample_type, SampleType::U8 | SampleType::U16) => (Model::Palette, 1),
            (5, 4..=5) => (Model::Cmyk, 4),
            // The JPEG decoder converts the colours itself.
            (6, 3) if bits == 8 && compression == Compression::Jpeg => (Model::Rgb, 3),
            (6, 3) if bits == 8 && number(tag::SUBSAMPLING, 2) == 1 => (Model::YCbCr, 3),
            (6, _) => return Err(unsupported("A TIFF with subsampled colour")),
            (8..=10, _) => return Err(unsupported("A TIFF in Lab colour")),
            _ => return Err(unsupported("A TIFF with this colour model")),
        };
        let alpha = match number(tag::EXTRA_SAMPLES, 2) {
            1 if samples > colours => Alpha::Premultiplied,
            2 if samples > colours => Alpha::Straight,
            _ => Alpha::None,
        };
        let is_planar = samples > 1 && number(tag::PLANAR, 1) == 2;
        let is_tiled = directory.has(tag::TILE_OFFSETS);
        let is_plain = compression == Compression::None
            && bits == 8 * sample_type.bytes()
            && !(is_planar || is_tiled || number(tag::FILL_ORDER, 1) == 2);

        let strip_height = number(tag::ROWS_PER_STRIP, u64::MAX).clamp(1, height as u64) as usize;
        let chunk_size = if is_tiled { (tile_width, tile_height) } else { (width, strip_height) };
        let chunks = chunks(container, directory, is_tiled)?;
        let (start, (last, last_length)) = (chunks[0].0, chunks[chunks.len() - 1]);
        let in_one_piece = chunks.windows(2).all(|pair| pair[0].0 + pair[0].1 == pair[1].0);

        let plain_start = None;
        let form = Self {
            width,
            height,
            samples,
            colours,
            bits,
            sample_type,
            model,
            alpha,
            is_planar,
            compression,
            chunk_size,
            chunks,
            plain_start,
        };
        check_bytes(form.stored_bytes())?;
        let is_whole = in_one_piece && last + last_length >= start + form.stored_bytes();
        Ok(Self { plain_start: (is_plain && is_whole).then_some(start), ..form })
    }

    pub fn stored_bytes(&self) -> u64 {
        (self.width * self.height) as u64 * (self.samples * self.bits.div_ceil(8)) as u64
    }

    /// Of the raster, before it is turned upright.
    pub fn layout(&self) -> Layout {
        let colours = if matches!(self.model, Model::MinIsWhite | Model::Grey) { 1 } else { 3 };
        let channels = colours + usize::from(self.alpha != Alpha::None);
        Layout { width: self.width, height: self.height, channels, sample_type: self.sample_type }
    }
}

fn chunks(container: &mut Container, directory: &Directory, is_tiled: bool) -> Result<Vec<(u64, u64)>> {
    let (offsets, lengths) = match is_tiled {
        true => (tag::TILE_OFFSETS, tag::TILE_LENGTHS),
        false => (tag::STRIP_OFFSETS, tag::STRIP_LENGTHS),
    };
    if !directory.has(offsets) || !directory.has(lengths) {
        return Err(damaged("it does not say where its pixels are"));
    }
    let offsets = container.numbers(directory, offsets).into_iter();
    let chunks: Vec<_> = offsets.zip(container.numbers(directory, lengths)).collect();
    let is_cut = chunks.iter().any(|&(offset, length)| offset.saturating_add(length) > container.size);
    if is_cut || chunks.is_empty() { Err(cut_short()) } else { Ok(chunks) }
}

fn sample_type(format: u64, bits: usize, samples: usize) -> Result<SampleType> {
    Ok(match (format, bits) {
        (1 | 4, 8) => SampleType::U8,
        (1 | 4, 16) => SampleType::U16,
        (1 | 4, 1..8) if samples == 1 => SampleType::U8,
        (1 | 4, 9..16) if samples == 1 => SampleType::U16,
        (1 | 4, 32 | 64) => SampleType::U32,
        (2, 8 | 16) => SampleType::I16,
        (2, 32 | 64) => SampleType::I32,
        (3, 16 | 32 | 64) => SampleType::F32,
        (5 | 6, _) => return Err(unsupported("A TIFF of complex numbers")),
        _ => return Err(unsupported(format!("A TIFF with {samples} samples of {bits} bits in each pixel"))),
    })
}
