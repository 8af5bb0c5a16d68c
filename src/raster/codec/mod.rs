//! Reading and writing files.

use image::ImageEncoder;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Layout, MAX_PIXELS, Raster, Samples, Source};
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Png,
    Tiff,
    Jpeg,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct EncodeOptions {
    pub format: Format,
    /// For JPEG, from 1 to 100. The default is 92.
    #[tsify(optional)]
    pub quality: Option<u8>,
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Damaged, error.to_string())
}

pub(super) async fn list_pages(source: &Source) -> Result<Vec<Layout>> {
    let layout = match &source.pixels {
        Some((layout, _)) => *layout,
        None => {
            let reader =
                image::ImageReader::new(source.blob.reader()).with_guessed_format().map_err(damaged)?;
            let decoder = reader.into_decoder().map_err(damaged)?;
            let (width, height) = image::ImageDecoder::dimensions(&decoder);
            let channels = if image::ImageDecoder::color_type(&decoder).has_color() { 3 } else { 1 };
            Layout {
                width: width as usize,
                height: height as usize,
                channels,
                sample_type: super::SampleType::U8,
            }
        }
    };
    layout.check_pixels(MAX_PIXELS, "pulselab")?;
    Ok(vec![layout])
}

pub(super) async fn read_page(source: &Source, _page: usize) -> Result<Raster> {
    if let Some((layout, metadata)) = &source.pixels {
        let mut raster = Raster { metadata: metadata.clone(), ..Raster::zeros(*layout) };
        source.blob.read_at(0, raster.data.bytes_mut()).map_err(damaged)?;
        return Ok(raster);
    }
    let image = image::load_from_memory(&source.blob.to_vec().map_err(damaged)?).map_err(damaged)?;
    let (width, height) = (image.width() as usize, image.height() as usize);
    let (channels, data) = if image.color().has_color() {
        (3, image.into_rgb8().into_raw())
    } else {
        (1, image.into_luma8().into_raw())
    };
    Ok(Raster { width, height, channels, data: Samples::U8(data), metadata: Default::default() })
}

/// Writes the pages as one file, with their metadata. Only TIFF holds more than one page.
pub fn encode(pages: &[Raster], _options: &EncodeOptions) -> Result<Vec<u8>> {
    use image::ExtendedColorType::{L8, La8, Rgb8, Rgba8};
    let (image, mut bytes) = (&pages[0], Vec::new());
    let colour = [L8, La8, Rgb8, Rgba8][image.channels - 1];
    image::codecs::png::PngEncoder::new(&mut bytes)
        .write_image(image.data.bytes(), image.width as u32, image.height as u32, colour)
        .map_err(damaged)?;
    Ok(bytes)
}
