//! Telling a file's format from its first bytes.

use super::{Codec, read_range, unsupported};
use crate::host::Blob;
use crate::{Error, ErrorCode, Result};

pub enum Kind {
    Png,
    Jpeg,
    Tiff,
    /// BMP, GIF, WebP or PNM.
    Simple,
    Dicom,
    Heif(Codec),
}

/// The marks of RAW formats, with their offsets. Those that look like any TIFF are found by their tags.
const RAW_MARKS: [(usize, &[u8]); 11] = [
    (0, b"FUJIFILMCCD-RAW"),
    (0, b"IIRO"),
    (0, b"IIRS"),
    (0, b"MMOR"),
    (0, b"IIU\0"),
    (0, b"FOVb"),
    (0, b"\0MRM"),
    (0, b"II*\0\x10\0\0\0CR\x02"),
    (4, b"ftypcrx "),
    (6, b"HEAPCCDR"),
    (8, b"IIIICwaR"),
];

const OTHER_FORMATS: [(usize, &[u8], &str); 9] = [
    (0, b"8BPS", "A Photoshop file"),
    (0, b"%PDF", "A PDF"),
    (0, b"v/1\x01", "OpenEXR"),
    (0, b"SIMPLE  =", "FITS"),
    (0, b"ZISRAWFILE", "A Zeiss CZI file"),
    (0, b"\xDA\xCE\xBE\x0A", "A Nikon ND2 file"),
    (0, b"\xFF\x0A", "JPEG XL"),
    (4, b"JXL ", "JPEG XL"),
    (4, b"jP  ", "JPEG 2000"),
];

pub fn camera_raw() -> Error {
    let message = "This is a camera RAW file. Develop it in your RAW converter, and export it as TIFF.";
    Error::new(ErrorCode::Unsupported, message)
}

pub fn kind(blob: &Blob) -> Result<Kind> {
    let head = read_range(blob, 0, blob.size().min(256))?;
    let has = |offset: usize, mark: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    // First, because a DICOM file's preamble may be a TIFF header.
    if has(128, b"DICM") {
        return Ok(Kind::Dicom);
    }
    if RAW_MARKS.iter().any(|&(offset, mark)| has(offset, mark)) {
        return Err(camera_raw());
    }
    if let Some((.., name)) = OTHER_FORMATS.iter().find(|&&(offset, mark, _)| has(offset, mark)) {
        return Err(unsupported(name));
    }
    let has_brand = |brands: &[&[u8]]| {
        let end = head.get(3).map_or(0, |&length| usize::from(length));
        has(4, b"ftyp") && (8..end).step_by(4).any(|offset| brands.iter().any(|brand| has(offset, brand)))
    };
    Ok(match head[..] {
        [0x89, b'P', b'N', b'G', ..] => Kind::Png,
        [0xFF, 0xD8, 0xFF, ..] => Kind::Jpeg,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Kind::Tiff,
        // The zeros are the high bytes of the header's length, which a text that starts "BM" lacks.
        [b'B', b'M', ..] if has(15, &[0; 3]) => Kind::Simple,
        [b'P', b'1'..=b'7', space, ..] if space.is_ascii_whitespace() => Kind::Simple,
        _ if has(0, b"GIF87a") || has(0, b"GIF89a") => Kind::Simple,
        _ if has(0, b"RIFF") && has(8, b"WEBP") => Kind::Simple,
        _ if has_brand(&[b"avif", b"avis"]) => Kind::Heif(Codec::Avif),
        _ if has_brand(&[b"heic", b"heix", b"hevc", b"hevx", b"mif1"]) => Kind::Heif(Codec::Heic),
        // Old DICOM files have no preamble, and start with one of the first elements of group 8.
        [8, 0, 0..=0x70, 0, ..] => Kind::Dicom,
        [] => return Err(Error::new(ErrorCode::NotAnImage, "The file is empty. Copy or export it again.")),
        _ => {
            let message =
                "This is not an image. Use PNG, JPEG, TIFF, DICOM, HEIC, AVIF, WebP, BMP, GIF or PNM.";
            return Err(Error::new(ErrorCode::NotAnImage, message));
        }
    })
}
