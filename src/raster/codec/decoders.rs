//! The decoders outside this crate. `native` and `wasm::decoders` each supply the same functions.

#[cfg(not(target_arch = "wasm32"))]
pub use native::*;
use pulselab_decoders::Refusal;

use super::{cut_short, damaged, read_range, unsupported};
use crate::host::Blob;
#[cfg(target_arch = "wasm32")]
pub use crate::wasm::decoders::*;
use crate::{Error, ErrorCode, Result};

/// The outer error is a decoder that could not be loaded.
pub type Answer<T> = Result<std::result::Result<T, Refusal>>;

pub fn refuse(refusal: Refusal) -> Error {
    match refusal {
        Refusal::CutShort => cut_short(),
        Refusal::NoImage => Error::new(ErrorCode::NotAnImage, "The file holds no image."),
        Refusal::Damaged(cause) => damaged(cause),
        Refusal::Unsupported(what) => unsupported(what),
    }
}

/// A header's length is known only once it is parsed, so more is fetched until it is whole.
pub async fn read_header<T>(blob: &Blob, describe: impl AsyncFn(&[u8]) -> Answer<T>) -> Result<T> {
    let mut length = 1 << 16;
    loop {
        match describe(&read_range(blob, 0, blob.size().min(length))?).await? {
            Err(Refusal::CutShort | Refusal::NoImage) if length < blob.size() => length *= 8,
            header => return header.map_err(refuse),
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use pulselab_decoders::{cmyk, dicom, simple};

    use super::{Answer, Blob, Result, unsupported};
    use crate::raster::codec::{Codec, read_all};
    use crate::raster::{Layout, Raster};

    const HEIF: &str = "Outside the npm package, HEIC or AVIF";

    pub async fn describe_dicom(head: &[u8]) -> Answer<dicom::Header> {
        Ok(dicom::describe(head))
    }

    pub async fn decode_dicom(head: &[u8], stored: &[u8], rows: usize) -> Answer<Vec<f32>> {
        Ok(dicom::decode(head, stored, rows))
    }

    pub async fn describe_simple(head: &[u8]) -> Answer<simple::Header> {
        Ok(simple::describe(head))
    }

    pub async fn decode_simple(file: &Blob, frame: usize) -> Answer<Vec<u8>> {
        Ok(simple::decode(&read_all(file)?, frame))
    }

    pub async fn inks_to_srgb(inks: &[u8], icc: &[u8]) -> Answer<Vec<u8>> {
        Ok(cmyk::to_srgb(inks, icc))
    }

    pub async fn describe_heif(_: Codec, _: &Blob) -> Result<Layout> {
        Err(unsupported(HEIF))
    }

    pub async fn decode_heif(_: Codec, _: &Blob) -> Result<Raster> {
        Err(unsupported(HEIF))
    }
}
