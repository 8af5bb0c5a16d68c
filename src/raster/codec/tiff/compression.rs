//! The compression of one strip or tile.

use weezl::{BitOrder, LzwStatus};

use crate::Result;
use crate::raster::codec::{damaged, jpeg, unsupported};

#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    None,
    Group4,
    Lzw,
    Jpeg,
    Deflate,
    PackBits,
}

/// What a strip or a tile holds.
pub struct Chunk<'a> {
    pub width: usize,
    /// Its rows in the file, and those of them that are within the image.
    pub height: usize,
    pub rows: usize,
    pub row_bytes: usize,
    /// The tables that a file's JPEG chunks share, and whether they hold YCbCr.
    pub jpeg: (&'a [u8], bool),
}

impl Compression {
    pub fn of(code: u64) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Group4),
            5 => return Ok(Self::Lzw),
            7 => return Ok(Self::Jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            2 | 3 => "Group 3",
            6 => "old-style JPEG",
            33003..=33005 | 34712 => "JPEG 2000",
            34925 => "LZMA",
            50000 => "Zstandard",
            _ => "an unknown",
        };
        Err(unsupported(format!("A TIFF with {name} compression")))
    }

    /// The bytes of the chunk's rows within the image.
    pub fn expand(self, bytes: Vec<u8>, chunk: &Chunk) -> Result<Vec<u8>> {
        let length = chunk.rows * chunk.row_bytes;
        let mut rows = match self {
            Self::None => bytes,
            Self::Group4 => group_4(&bytes, chunk),
            Self::Lzw => lzw(&bytes, length)?,
            Self::Deflate => inflate(&bytes, length)?,
            Self::PackBits => pulselab_decoders::unpack_bits(&bytes, length),
            Self::Jpeg => {
                // Each has its own start and end markers, which go where the two are joined.
                let file = match (chunk.jpeg.0, &bytes[..]) {
                    ([tables @ .., _, _], [_, _, scan @ ..]) => [tables, scan].concat(),
                    _ => bytes,
                };
                jpeg::decode_chunk(file, (chunk.width, chunk.height), chunk.jpeg.1)?
            }
        };
        if rows.len() < length {
            return Err(damaged("some of its pixels are missing"));
        }
        rows.truncate(length);
        Ok(rows)
    }
}

fn group_4(bytes: &[u8], chunk: &Chunk) -> Vec<u8> {
    let (width, mut rows) = (chunk.width as u32, Vec::new());
    fax::decoder::decode_g4(bytes.iter().copied(), width, Some(chunk.rows as u32), |changes| {
        let start = rows.len();
        rows.resize(start + chunk.row_bytes, 0);
        for (x, colour) in fax::decoder::pels(changes, width).enumerate() {
            rows[start + x / 8] |= u8::from(colour == fax::Color::Black) << (7 - x % 8);
        }
    });
    rows
}

fn lzw(mut bytes: &[u8], length: usize) -> Result<Vec<u8>> {
    let settings = weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
    let (mut decoder, mut rows, mut filled) =
        (settings.with_yield_on_full_buffer(true).build(), vec![0; length], 0);
    while filled < length {
        let step = decoder.decode_bytes(bytes, &mut rows[filled..]);
        (bytes, filled) = (&bytes[step.consumed_in..], filled + step.consumed_out);
        if !matches!(step.status.map_err(damaged)?, LzwStatus::Ok) {
            break;
        }
    }
    rows.truncate(filled);
    Ok(rows)
}

fn inflate(bytes: &[u8], length: usize) -> Result<Vec<u8>> {
    let mut rows = vec![0; length];
    let read = fdeflate::Decompressor::new().read(bytes, &mut rows, 0, true);
    rows.truncate(read.map_err(|_| damaged("its pixels cannot be decompressed"))?.1);
    Ok(rows)
}
