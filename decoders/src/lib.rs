//! The decoders of pulselab that most visitors never need. Natively they are an ordinary
//! dependency. For browsers they are built into two WebAssembly modules, which load on demand.

pub mod cmyk;
pub mod dicom;
#[cfg(any(feature = "dicom-module", feature = "extras-module"))]
mod module;
pub mod simple;

use serde::{Deserialize, Serialize};

/// Why a file is not read.
#[derive(Debug, Serialize, Deserialize)]
pub enum Refusal {
    /// The bytes end too soon.
    CutShort,
    /// The bytes end without an image, as in a DICOM report.
    NoImage,
    Damaged(String),
    /// Names the form that is not read.
    Unsupported(String),
}

fn damaged(cause: impl ToString) -> Refusal {
    Refusal::Damaged(cause.to_string())
}

/// As in JFIF, with the two chromas centred on 0.
#[inline]
pub fn ycbcr_to_rgb(luma: f32, blue: f32, red: f32) -> [f32; 3] {
    [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue]
}

/// Expands PackBits, the run-length coding of TIFF and DICOM, to `length` bytes or until it ends.
pub fn unpack_bits(mut packed: &[u8], length: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(length + 128);
    while bytes.len() < length {
        packed = match *packed {
            [128, ref rest @ ..] => rest,
            [code @ 129..=255, byte, ref rest @ ..] => {
                bytes.resize(bytes.len() + 257 - usize::from(code), byte);
                rest
            }
            [code @ 0..=127, ref rest @ ..] if rest.len() > usize::from(code) => {
                bytes.extend_from_slice(&rest[..=usize::from(code)]);
                &rest[usize::from(code) + 1..]
            }
            _ => break,
        };
    }
    bytes
}
