//! What the attributes mean.

use dicom_dictionary_std::tags;
use serde::{Deserialize, Serialize};

use super::attributes::Attributes;
use super::pixels::{Colour, Compression, Encoding};
use crate::{Refusal, damaged};

/// More than the caller takes, so that it is the one to refuse them.
const MOST_FRAMES: f64 = 20_000.0;

#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    pub width: usize,
    pub height: usize,
    /// 1 or 3.
    pub channels: usize,
    /// The least and the greatest sample that a frame can decode to.
    pub range: (i64, i64),
    /// The length of one frame without compression.
    pub frame_bytes: u64,
    /// Whether any run of rows can be decoded without the rest of its frame.
    pub has_separate_rows: bool,
    /// Where the pixel data starts in the file.
    pub pixel_start: u64,
    /// Its length, unless it is in fragments.
    pub pixel_length: Option<u32>,
    pub series: String,
    pub instance: i32,
    pub frames: Vec<FrameHeader>,
}

/// Lengths are in millimetres.
#[derive(Debug, Serialize, Deserialize)]
pub struct FrameHeader {
    /// The slope and the intercept that turn a decoded sample into the file's units.
    pub rescale: (f64, f64),
    /// Across and down.
    pub pixel_spacing: Option<(f64, f64)>,
    pub slice_spacing: Option<f64>,
    /// Along the slice's normal.
    pub position: Option<f64>,
}

/// Parses the start of a file, up to its pixel data.
pub fn describe(head: &[u8]) -> Result<Header, Refusal> {
    let attributes = &Attributes::parse(head)?;
    let [count] = attributes.numbers(None, tags::NUMBER_OF_FRAMES).unwrap_or([1.0]);
    let count = count.clamp(1.0, MOST_FRAMES) as usize;
    let (pixel_start, pixel_length) = attributes.pixels;
    let encoding = encoding(attributes)?;
    Ok(Header {
        width: encoding.width,
        height: encoding.height,
        channels: encoding.channels(),
        range: encoding.range(),
        frame_bytes: encoding.frame_bytes(),
        has_separate_rows: encoding.compression == Compression::None
            && !encoding.is_planar
            && encoding.colour != Colour::SubsampledYCbCr,
        pixel_start,
        pixel_length,
        series: attributes.text(None, tags::SERIES_INSTANCE_UID),
        instance: attributes.numbers(None, tags::INSTANCE_NUMBER).map_or(0, |[number]| number as i32),
        frames: (0..count).map(|index| frame_header(attributes, index, count == 1)).collect(),
    })
}

fn frame_header(attributes: &Attributes, index: usize, is_alone: bool) -> FrameHeader {
    let frame = Some(index);
    let number = |tag| attributes.numbers(frame, tag).map(|[number]| number);
    let length = |tag| number(tag).map(f64::abs).filter(|&length| length > 0.0);
    let spacing = |tag| attributes.numbers(frame, tag).filter(|&[down, across]| down > 0.0 && across > 0.0);
    // The frames of a film share one position, and have no spacing.
    let is_slice = is_alone || attributes.has_own(index, tags::IMAGE_POSITION_PATIENT);
    let position = || {
        let [x, y, z] = attributes.numbers(frame, tags::IMAGE_POSITION_PATIENT)?;
        let axial = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
        let [a, b, c, d, e, f] = attributes.numbers(frame, tags::IMAGE_ORIENTATION_PATIENT).unwrap_or(axial);
        Some(x * (b * f - c * e) + y * (c * d - a * f) + z * (a * e - b * d))
    };
    let slope = number(tags::RESCALE_SLOPE).filter(|&slope| slope != 0.0).or(length(tags::DOSE_GRID_SCALING));
    FrameHeader {
        rescale: (slope.unwrap_or(1.0), number(tags::RESCALE_INTERCEPT).unwrap_or(0.0)),
        pixel_spacing: spacing(tags::PIXEL_SPACING)
            .or(spacing(tags::IMAGER_PIXEL_SPACING))
            .map(|[down, across]| (across, down)),
        slice_spacing: length(tags::SPACING_BETWEEN_SLICES)
            .or(length(tags::SLICE_THICKNESS).filter(|_| is_slice)),
        position: position().or(number(tags::SLICE_LOCATION)).filter(|_| is_slice),
    }
}

pub fn encoding(attributes: &Attributes) -> Result<Encoding, Refusal> {
    let required =
        |tag| attributes.word(tag).ok_or_else(|| damaged("it does not say how its pixels are stored"));
    let unsupported = |what: &str| Err(Refusal::Unsupported(format!("A DICOM file with {what}")));
    let compression = match attributes.syntax.strip_prefix("1.2.840.10008.1.2.") {
        _ if attributes.pixels.1.is_some() => Compression::None,
        Some("5") => Compression::Rle,
        Some("4.50" | "4.51" | "4.57" | "4.70") => Compression::Jpeg,
        Some("4.80" | "4.81") => return unsupported("JPEG-LS compression"),
        Some("4.90" | "4.91" | "4.201" | "4.202" | "4.203") => return unsupported("JPEG 2000 compression"),
        _ => return unsupported("this compression"),
    };
    let bits = required(tags::BITS_ALLOCATED)?;
    if !matches!(bits, 8 | 16 | 32) {
        return unsupported(&format!("{bits}-bit samples"));
    }
    if bits == 8 && attributes.big_endian && attributes.in_words {
        return unsupported("8-bit samples in big-endian words");
    }
    if bits > 8 && attributes.syntax.ends_with(".4.51") {
        return unsupported("12-bit JPEG compression");
    }
    let samples = attributes.word(tags::SAMPLES_PER_PIXEL).unwrap_or(1);
    let colour = match (&attributes.text(None, tags::PHOTOMETRIC_INTERPRETATION)[..], samples) {
        ("MONOCHROME1", 1) => Colour::InvertedGrey,
        ("PALETTE COLOR", 1) => palette(attributes)?,
        (_, 1) => Colour::Grey,
        ("RGB", 3) => Colour::Rgb,
        ("YBR_FULL_422", 3) if compression == Compression::None => Colour::SubsampledYCbCr,
        ("YBR_FULL" | "YBR_FULL_422", 3) => Colour::YCbCr,
        _ => return unsupported("this colour model"),
    };
    Ok(Encoding {
        width: required(tags::COLUMNS)?.into(),
        height: required(tags::ROWS)?.into(),
        sample_bytes: usize::from(bits / 8),
        bits: attributes.word(tags::BITS_STORED).unwrap_or(bits).clamp(1, bits).into(),
        is_signed: attributes.word(tags::PIXEL_REPRESENTATION) == Some(1),
        is_planar: attributes.word(tags::PLANAR_CONFIGURATION) == Some(1),
        big_endian: attributes.big_endian,
        compression,
        colour,
    })
}

fn palette(attributes: &Attributes) -> Result<Colour, Refusal> {
    let [count, first, _] = attributes.words(tags::RED_PALETTE_COLOR_LOOKUP_TABLE_DESCRIPTOR)[..] else {
        return Err(damaged("its palette is missing"));
    };
    let table = |tag| match attributes.bytes(None, tag) {
        bytes if bytes.len() == usize::from(count) => bytes.iter().copied().map(u16::from).collect(),
        _ => attributes.words(tag),
    };
    let tables = [
        tags::RED_PALETTE_COLOR_LOOKUP_TABLE_DATA,
        tags::GREEN_PALETTE_COLOR_LOOKUP_TABLE_DATA,
        tags::BLUE_PALETTE_COLOR_LOOKUP_TABLE_DATA,
    ];
    let [red, green, blue] = tables.map(table);
    let shift = if [&red, &green, &blue].into_iter().flatten().any(|&value| value > 255) { 8 } else { 0 };
    let entries = red.into_iter().zip(green).zip(blue);
    let colours: Vec<[u8; 3]> =
        entries.map(|((r, g), b)| [r, g, b].map(|value| (value >> shift) as u8)).collect();
    if colours.is_empty() {
        return Err(Refusal::Unsupported("A DICOM file with a segmented palette".into()));
    }
    Ok(Colour::Palette { first, colours })
}
