//! HEIC and AVIF. Rust checks their container, and decoders outside the crate read their pixels.

use serde::{Deserialize, Serialize};

use super::decoders::{decode_heif, describe_heif};
use super::exif::Exif;
use super::{Page, Place, check_layout, cut_short, read_range};
use crate::Result;
use crate::host::Blob;
use crate::raster::{Layout, Raster, SampleType};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Codec {
    Heic,
    Avif,
}

/// Refuses a file whose boxes are cut short, or that declares too large an image in any of them.
fn check_boxes(blob: &Blob) -> Result<()> {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let mut at = 0;
    while at < blob.size() {
        let header = read_range(blob, at, 8)?;
        let length = match number(&header[..4]) {
            0 => blob.size() - at,
            1 => number(&read_range(blob, at + 8, 8)?),
            length => length,
        };
        if length < 8 || length > blob.size() - at {
            return Err(cut_short());
        }
        match &header[4..] {
            b"meta" => {
                // Each is a whole box of 20 bytes: its length, its name, its version and two sides.
                for size in read_range(blob, at, length)?
                    .windows(20)
                    .filter(|box_| box_.starts_with(b"\0\0\0\x14ispe"))
                {
                    let (width, height) = (number(&size[12..16]) as usize, number(&size[16..]) as usize);
                    check_layout(Layout { width, height, channels: 1, sample_type: SampleType::U8 })?;
                }
            }
            // Phones append data of their own after the pixels.
            b"mdat" if read_range(blob, at + length, 8).is_ok_and(|next| &next[4..] == b"meta") => {}
            b"mdat" => break,
            _ => {}
        }
        at += length;
    }
    Ok(())
}

pub async fn list(blob: &Blob, codec: Codec) -> Result<Page> {
    check_boxes(blob)?;
    Ok(Page::new(describe_heif(codec, blob).await?, Place::Heif(codec)))
}

pub async fn read(blob: &Blob, codec: Codec) -> Result<Raster> {
    let mut raster = decode_heif(codec, blob).await?;
    // The container has the orientation, and the decoder has applied it. EXIF only repeats it.
    raster.metadata.exif = Exif::parse(&raster.metadata.exif).to_block();
    Ok(raster)
}
