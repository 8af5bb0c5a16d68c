//! Reads what a DICOM file says of its pixels, and nothing of its patient.
//!
//! [`describe`] parses the header, and [`decode`] one frame. The caller fetches the bytes, so that
//! one frame of a large file is read without the rest.

mod attributes;
mod header;
#[cfg(feature = "module")]
mod module;
mod pixels;

pub use header::{FrameHeader, Header, describe};
pub use pixels::{Compression, Encoding, decode};
use serde::{Deserialize, Serialize};

/// Why a file is not read.
#[derive(Debug, Serialize, Deserialize)]
pub enum Refusal {
    /// The bytes end before the header does.
    CutShort,
    /// A report, a plan or a DICOMDIR.
    NoImage,
    Damaged(String),
    /// Names the form that is not read.
    Unsupported(String),
}

fn damaged(cause: impl ToString) -> Refusal {
    Refusal::Damaged(cause.to_string())
}
