//! What a DICOM file says of its pixels, and nothing of its patient.
//!
//! The caller fetches the bytes, so that one frame of a large file is read without the rest.

mod attributes;
mod header;
mod pixels;

pub use header::{FrameHeader, Header, describe};

use crate::Refusal;

/// The interleaved samples of so many rows of a frame, with white as the high value, before the
/// rescale. `head` is the file up to its pixel data. See [`Header::has_separate_rows`].
pub fn decode(head: &[u8], stored: &[u8], rows: usize) -> Result<Vec<f32>, Refusal> {
    let encoding = header::encoding(&attributes::Attributes::parse(head)?)?;
    pixels::decode(&pixels::Encoding { height: rows, ..encoding }, stored)
}
