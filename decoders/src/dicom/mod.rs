//! What a DICOM file says of its pixels, and nothing of its patient.
//!
//! The caller fetches the bytes, so that one frame of a large file is read without the rest.

mod attributes;
mod header;
mod pixels;

pub use header::{FrameHeader, Header, describe};

use crate::Refusal;

/// One frame's interleaved samples, with white as the high value, before the rescale.
/// `head` is the file up to its pixel data.
pub fn decode(head: &[u8], frame: &[u8]) -> Result<Vec<f32>, Refusal> {
    pixels::decode(&header::encoding(&attributes::Attributes::parse(head)?)?, frame)
}
