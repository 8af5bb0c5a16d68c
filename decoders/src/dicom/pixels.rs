//! From one frame's bytes to grey or RGB samples.

use jpeg_decoder::{ColorTransform, Decoder};

use crate::{Refusal, damaged, unpack_bits, ycbcr_to_rgb};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compression {
    None,
    Rle,
    /// Baseline or lossless.
    Jpeg,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Colour {
    Grey,
    InvertedGrey,
    Palette {
        first: u16,
        colours: Vec<[u8; 3]>,
    },
    Rgb,
    YCbCr,
    /// Two lumas, then the chroma that they share.
    SubsampledYCbCr,
}

/// How a file's frames are stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    pub width: usize,
    pub height: usize,
    pub compression: Compression,
    pub sample_bytes: usize,
    /// How many of a sample's bits are its value.
    pub bits: u32,
    pub is_signed: bool,
    pub is_planar: bool,
    pub big_endian: bool,
    pub colour: Colour,
}

impl Encoding {
    /// Of what [`decode`] gives: 1 or 3.
    pub fn channels(&self) -> usize {
        if matches!(self.colour, Colour::Grey | Colour::InvertedGrey) { 1 } else { 3 }
    }

    /// The least and the greatest sample that [`decode`] can give.
    pub fn range(&self) -> (i64, i64) {
        match self.colour {
            Colour::Palette { .. } => (0, 255),
            _ if self.is_signed => (-(1 << (self.bits - 1)), (1 << (self.bits - 1)) - 1),
            _ => (0, (1 << self.bits) - 1),
        }
    }

    /// The length of one frame without compression.
    pub fn frame_bytes(&self) -> u64 {
        self.width as u64 * self.height as u64 * (self.stored_samples() * self.sample_bytes) as u64
    }

    fn stored_samples(&self) -> usize {
        match self.colour {
            Colour::Rgb | Colour::YCbCr => 3,
            Colour::SubsampledYCbCr => 2,
            _ => 1,
        }
    }
}

pub fn decode(encoding: &Encoding, frame: &[u8]) -> Result<Vec<f32>, Refusal> {
    let (pixels, stored) = (encoding.width * encoding.height, encoding.stored_samples());
    let mut values = match encoding.compression {
        Compression::None => numbers(frame, encoding.sample_bytes, encoding),
        Compression::Rle => numbers(&unpack_rle(frame, encoding)?, encoding.sample_bytes, encoding),
        Compression::Jpeg => {
            let bytes = decode_jpeg(frame, encoding)?;
            numbers(&bytes, bytes.len() / (pixels * stored), encoding)
        }
    };
    if values.len() != pixels * stored {
        return Err(Refusal::CutShort);
    }
    if encoding.is_planar && encoding.compression == Compression::None && stored == 3 {
        values = (0..pixels * 3).map(|index| values[index % 3 * pixels + index / 3]).collect();
    }
    let (least, most) = encoding.range();
    let middle = (least + most + 1) as f32 / 2.0;
    let rgb = |luma: f32, blue: f32, red: f32| ycbcr_to_rgb(luma, blue - middle, red - middle);
    Ok(match &encoding.colour {
        Colour::Grey | Colour::Rgb => values,
        Colour::InvertedGrey => values.into_iter().map(|value| (least + most) as f32 - value).collect(),
        Colour::Palette { first, colours } => {
            let colour = |value: f32| colours[((value - f32::from(*first)) as usize).min(colours.len() - 1)];
            values.into_iter().flat_map(colour).map(f32::from).collect()
        }
        Colour::YCbCr if encoding.compression == Compression::Jpeg => values,
        Colour::YCbCr => values.as_chunks().0.iter().flat_map(|&[y, blue, red]| rgb(y, blue, red)).collect(),
        Colour::SubsampledYCbCr => {
            let pair = |&[left, right, blue, red]: &[f32; 4]| [rgb(left, blue, red), rgb(right, blue, red)];
            values.as_chunks().0.iter().flat_map(pair).flatten().collect()
        }
    })
}

/// The bits above a sample's value may hold an overlay.
fn numbers(bytes: &[u8], size: usize, encoding: &Encoding) -> Vec<f32> {
    fn of_size<const SIZE: usize>(
        bytes: &[u8],
        &Encoding { bits, big_endian, is_signed, .. }: &Encoding,
    ) -> Vec<f32> {
        let unused = 32 - bits;
        let number = |bytes: &[u8; SIZE]| {
            let append = |number: u32, &byte: &u8| number << 8 | u32::from(byte);
            let word = if big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
            if is_signed {
                ((word << unused) as i32 >> unused) as f32
            } else {
                (word << unused >> unused) as f32
            }
        };
        bytes.as_chunks().0.iter().map(number).collect()
    }
    match size {
        4 => of_size::<4>(bytes, encoding),
        2 => of_size::<2>(bytes, encoding),
        _ => of_size::<1>(bytes, encoding),
    }
}

/// PS3.5 annex G: a PackBits segment for each byte of each sample, the high byte first.
fn unpack_rle(frame: &[u8], encoding: &Encoding) -> Result<Vec<u8>, Refusal> {
    let (size, pixels) = (encoding.sample_bytes, encoding.width * encoding.height);
    let stride = size * encoding.stored_samples();
    let offsets = frame.get(4..64).ok_or(Refusal::CutShort)?.as_chunks().0;
    let mut bytes = vec![0; pixels * stride];
    for (index, &offset) in offsets[..stride].iter().enumerate() {
        let plane = unpack_bits(frame.get(u32::from_le_bytes(offset) as usize..).unwrap_or_default(), pixels);
        if plane.len() < pixels {
            return Err(Refusal::CutShort);
        }
        let place = index / size * size + (size - 1 - index % size);
        bytes[place..].iter_mut().step_by(stride).zip(plane).for_each(|(target, byte)| *target = byte);
    }
    Ok(bytes)
}

fn decode_jpeg(frame: &[u8], encoding: &Encoding) -> Result<Vec<u8>, Refusal> {
    let mut decoder = Decoder::new(frame);
    decoder.read_info().map_err(damaged)?;
    let size = decoder.info().map(|info| (info.width.into(), info.height.into()));
    if size != Some((encoding.width, encoding.height)) {
        return Err(damaged("its pixels do not match its header"));
    }
    // Unlike JFIF, DICOM may hold RGB without saying so in the JPEG.
    if encoding.colour == Colour::Rgb {
        decoder.set_color_transform(ColorTransform::RGB);
    }
    decoder.decode().map_err(damaged)
}
