//! TIFF's directories of tags, which EXIF uses too. One is read from its offset alone, so a page
//! is reached without those before it.

use std::io::{Read, Seek};

use crate::Result;
use crate::raster::codec::{cut_short, damaged};

pub mod tag {
    pub const SUBFILE_TYPE: u16 = 254;
    pub const OLD_SUBFILE_TYPE: u16 = 255;
    pub const WIDTH: u16 = 256;
    pub const HEIGHT: u16 = 257;
    pub const BITS: u16 = 258;
    pub const COMPRESSION: u16 = 259;
    pub const PHOTOMETRIC: u16 = 262;
    pub const FILL_ORDER: u16 = 266;
    pub const DESCRIPTION: u16 = 270;
    pub const STRIP_OFFSETS: u16 = 273;
    pub const ORIENTATION: u16 = 274;
    pub const SAMPLES: u16 = 277;
    pub const ROWS_PER_STRIP: u16 = 278;
    pub const STRIP_LENGTHS: u16 = 279;
    pub const X_RESOLUTION: u16 = 282;
    pub const Y_RESOLUTION: u16 = 283;
    pub const PLANAR: u16 = 284;
    pub const RESOLUTION_UNIT: u16 = 296;
    pub const PREDICTOR: u16 = 317;
    pub const PALETTE: u16 = 320;
    pub const TILE_WIDTH: u16 = 322;
    pub const TILE_HEIGHT: u16 = 323;
    pub const TILE_OFFSETS: u16 = 324;
    pub const TILE_LENGTHS: u16 = 325;
    pub const SUB_DIRECTORIES: u16 = 330;
    pub const EXTRA_SAMPLES: u16 = 338;
    pub const SAMPLE_FORMAT: u16 = 339;
    pub const JPEG_TABLES: u16 = 347;
    pub const SUBSAMPLING: u16 = 530;
    pub const EXIF: u16 = 34665;
    pub const ICC: u16 = 34675;
    pub const GPS: u16 = 34853;
    pub const DNG_VERSION: u16 = 50706;
    /// Holds `codec::notes`. Tags from 65000 on are free for any program's use.
    pub const NOTES: u16 = 65420;
}

const ASCII: u16 = 2;
const SHORT: u16 = 3;
const LONG: u16 = 4;
const RATIONAL: u16 = 5;
const UNDEFINED: u16 = 7;
const SIGNED_RATIONAL: u16 = 10;

/// No sound tag is longer, and no sound EXIF tag is longer than a JPEG segment.
const MOST_VALUE_BYTES: u64 = 1 << 26;
const MOST_EXIF_BYTES: u64 = 1 << 16;

/// The start of a little-endian file. Its last four bytes link to the first directory.
pub const HEADER: [u8; 8] = *b"II*\0\0\0\0\0";

/// The size of one value of a type.
fn size_of_kind(kind: u16) -> usize {
    match kind {
        SHORT | 8 => 2,
        LONG | 9 | 11 | 13 => 4,
        RATIONAL | SIGNED_RATIONAL | 12 | 16..=18 => 8,
        _ => 1,
    }
}

/// A tag's values, in little-endian order.
#[derive(Clone)]
pub struct Value {
    kind: u16,
    pub bytes: Vec<u8>,
}

pub type Fields = Vec<(u16, Value)>;

impl Value {
    pub fn shorts(values: &[u16]) -> Self {
        Self { kind: SHORT, bytes: values.iter().flat_map(|value| value.to_le_bytes()).collect() }
    }

    pub fn long(value: usize) -> Self {
        Self { kind: LONG, bytes: (value as u32).to_le_bytes().into() }
    }

    /// A positive number, to about nine digits.
    pub fn ratio(value: f64) -> Self {
        let denominator = 10_f64.powf((4e9 / value).log10().floor().clamp(0.0, 9.0));
        let parts = [(value * denominator).round() as u32, denominator as u32];
        Self { kind: RATIONAL, bytes: parts.map(u32::to_le_bytes).concat() }
    }

    pub fn text(text: &str) -> Self {
        Self { kind: ASCII, bytes: [text.as_bytes(), &[0]].concat() }
    }

    pub fn opaque(bytes: &[u8]) -> Self {
        Self { kind: UNDEFINED, bytes: bytes.into() }
    }

    /// The size of the numbers in a value: a ratio has two.
    fn word_bytes(&self) -> usize {
        if matches!(self.kind, RATIONAL | SIGNED_RATIONAL) { 4 } else { size_of_kind(self.kind) }
    }
}

#[inline]
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

struct Entry {
    tag: u16,
    kind: u16,
    length: u64,
    /// Where the entry is in the file, and where its values are.
    at: u64,
    values_at: u64,
}

pub struct Directory {
    entries: Vec<Entry>,
    /// Where the next directory is, or 0.
    pub next: u64,
}

impl Directory {
    fn find(&self, tag: u16) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.tag == tag)
    }

    pub fn has(&self, tag: u16) -> bool {
        self.find(tag).is_some()
    }
}

pub trait Stream: Read + Seek {}
impl<T: Read + Seek> Stream for T {}

/// A TIFF or BigTIFF file, or an EXIF block. A tag that cannot be read counts as missing.
pub struct Container<'a> {
    stream: Box<dyn Stream + 'a>,
    pub size: u64,
    pub big_endian: bool,
    /// The size of an offset: 4, or 8 in BigTIFF.
    word: usize,
    /// Where the first directory is.
    pub first: u64,
}

impl<'a> Container<'a> {
    pub fn open(stream: Box<dyn Stream + 'a>, size: u64) -> Result<Self> {
        let mut container = Self { stream, size, big_endian: false, word: 4, first: 0 };
        let head = container.bytes(0, 4)?;
        container.big_endian = head[0] == b'M';
        container.word = match container.decode(&head[2..]) {
            42 => 4,
            43 => 8,
            _ => return Err(damaged("it has no TIFF header")),
        };
        let link = container.bytes(container.word as u64, container.word as u64)?;
        container.first = container.decode(&link);
        Ok(container)
    }

    fn bytes(&mut self, at: u64, length: u64) -> Result<Vec<u8>> {
        if at.saturating_add(length) > self.size || length > MOST_VALUE_BYTES {
            return Err(cut_short());
        }
        let mut bytes = vec![0; length as usize];
        self.fill(at, &mut bytes).map(|()| bytes)
    }

    pub fn fill(&mut self, at: u64, bytes: &mut [u8]) -> Result<()> {
        // A relative seek keeps the stream's buffer.
        let here = self.stream.stream_position().map_err(damaged)?;
        self.stream.seek_relative(at as i64 - here as i64).map_err(damaged)?;
        self.stream.read_exact(bytes).map_err(|_| cut_short())
    }

    fn decode(&self, bytes: &[u8]) -> u64 {
        let number = little_endian(bytes);
        if self.big_endian { number.swap_bytes() >> (64 - 8 * bytes.len()) } else { number }
    }

    pub fn directory(&mut self, at: u64) -> Result<Directory> {
        let word = self.word;
        let (count_bytes, entry_bytes) = if word == 8 { (8, 20) } else { (2, 12) };
        let count = self.bytes(at, count_bytes)?;
        let (start, length) = (at + count_bytes, self.decode(&count).saturating_mul(entry_bytes));
        let table = self.bytes(start, length.saturating_add(word as u64))?;
        let (table, next) = table.split_at(length as usize);
        let entry = |(bytes, at): (&[u8], u64)| {
            let (tag, kind) = (self.decode(&bytes[..2]) as u16, self.decode(&bytes[2..4]) as u16);
            let length = self.decode(&bytes[4..4 + word]).saturating_mul(size_of_kind(kind) as u64);
            let inline = length <= word as u64;
            let values_at = if inline { at + 4 + word as u64 } else { self.decode(&bytes[4 + word..]) };
            Entry { tag, kind, length, at, values_at }
        };
        let places = (0..).map(|index| start + index * entry_bytes);
        let entries = table.chunks_exact(entry_bytes as usize).zip(places).map(entry).collect();
        Ok(Directory { entries, next: self.decode(next) })
    }

    pub fn value(&mut self, directory: &Directory, tag: u16) -> Option<Value> {
        let entry = directory.find(tag)?;
        let mut value = Value { kind: entry.kind, bytes: self.bytes(entry.values_at, entry.length).ok()? };
        if self.big_endian {
            let word_bytes = value.word_bytes();
            value.bytes.chunks_exact_mut(word_bytes).for_each(<[u8]>::reverse);
        }
        Some(value)
    }

    /// Copies the wanted tags, as far as they fit in an EXIF block.
    pub fn fields(&mut self, directory: &Directory, wanted: &dyn Fn(u16) -> bool) -> Fields {
        let (mut fields, mut room) = (Fields::new(), MOST_EXIF_BYTES / 4);
        for entry in
            directory.entries.iter().filter(|entry| wanted(entry.tag) && matches!(entry.kind, 1..=12))
        {
            // Each takes an entry of 12 bytes, and may be padded by one.
            let Some(left) = room.checked_sub(entry.length.saturating_add(13)) else { continue };
            if directory.find(entry.tag).is_some_and(|first| first.at == entry.at) {
                room = left;
                fields.extend(self.value(directory, entry.tag).map(|value| (entry.tag, value)));
            }
        }
        fields
    }

    /// Whole numbers. A ratio gives its numerator and its denominator.
    pub fn numbers(&mut self, directory: &Directory, tag: u16) -> Vec<u64> {
        let numbers =
            |value: Value| value.bytes.chunks_exact(value.word_bytes()).map(little_endian).collect();
        self.value(directory, tag).map(numbers).unwrap_or_default()
    }

    pub fn number(&mut self, directory: &Directory, tag: u16) -> Option<u64> {
        self.numbers(directory, tag).first().copied()
    }

    /// A positive, finite ratio.
    pub fn ratio(&mut self, directory: &Directory, tag: u16) -> Option<f64> {
        match self.numbers(directory, tag)[..] {
            [numerator, denominator] if numerator > 0 && denominator > 0 => {
                Some(numerator as f64 / denominator as f64)
            }
            _ => None,
        }
    }

    pub fn text(&mut self, directory: &Directory, tag: u16) -> String {
        let bytes = self.value(directory, tag).map(|value| value.bytes).unwrap_or_default();
        String::from_utf8_lossy(&bytes).trim_end_matches('\0').into()
    }
}

/// Where a directory was written.
pub struct Written {
    pub start: usize,
    /// Where its link to the next one is.
    pub link: usize,
}

impl Written {
    pub fn link_from(&self, link: usize, file: &mut [u8]) {
        file[link..link + 4].copy_from_slice(&(self.start as u32).to_le_bytes());
    }
}

/// Appends a directory and its values to a file that starts with [`HEADER`].
pub fn append(file: &mut Vec<u8>, unsorted: Fields) -> Written {
    let mut fields = Fields::new();
    for field in unsorted {
        fields.insert(fields.partition_point(|other| other.0 < field.0), field);
    }
    let start = file.len().next_multiple_of(2);
    let link = start + 2 + 12 * fields.len();
    let mut values = Vec::new();
    file.resize(start, 0);
    file.extend((fields.len() as u16).to_le_bytes());
    for (tag, Value { kind, mut bytes }) in fields {
        file.extend([tag, kind].map(u16::to_le_bytes).as_flattened());
        file.extend(((bytes.len() / size_of_kind(kind)) as u32).to_le_bytes());
        if bytes.len() <= 4 {
            bytes.resize(4, 0);
            file.extend(bytes);
        } else {
            file.extend(((link + 4 + values.len()) as u32).to_le_bytes());
            values.extend(bytes);
            values.resize(values.len().next_multiple_of(2), 0);
        }
    }
    file.extend([0; 4]);
    file.extend(values);
    Written { start, link }
}
