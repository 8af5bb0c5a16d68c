//! Inputs that are decoded only when, and where, their pixels are needed.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::codec::{self, Page, Place};
use super::{Layout, Metadata, PixelSize, Raster, Slice, series};
use crate::Result;
use crate::host::Blob;

/// A file, or bare pixels. It is cheap to clone and to send to another worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(rename = "SourceHandle")]
pub struct Source {
    /// Used in messages only: the content decides the format.
    pub name: String,
    #[tsify(type = "unknown")]
    pub blob: Blob,
    /// Present if the bytes are bare samples, and not a file.
    #[tsify(optional)]
    pub pixels: Option<(Layout, Metadata)>,
    /// Present if the header has been read before.
    #[tsify(optional, type = "unknown[]")]
    pub pages: Option<Vec<Page>>,
}

impl Source {
    pub async fn list(&self) -> Result<Vec<Page>> {
        match &self.pages {
            Some(pages) => Ok(pages.clone()),
            None => codec::list_pages(self).await.map_err(|error| error.in_file(&self.name)),
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Source {
    pub fn from_file(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), blob: bytes.into(), pixels: None, pages: None }
    }

    pub fn from_raster(name: &str, raster: &Raster) -> Self {
        let pixels = Some((raster.layout(), raster.metadata.clone()));
        Self { name: name.into(), blob: raster.data.bytes().to_vec().into(), pixels, pages: None }
    }
}

/// One page of a source, known from its header alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub source: Source,
    /// The place of its source in the list that was given.
    pub source_index: usize,
    /// The source's name, with the page if it has several.
    pub name: String,
    /// The layout of what [`Frame::read`] gives.
    pub layout: Layout,
    pub pixel_size: Option<PixelSize>,
    /// As in [`Metadata::recipe`].
    pub recipe: Option<String>,
    /// Where the frame lies in a DICOM series.
    pub slice: Option<Slice>,
    place: Place,
}

impl Frame {
    /// Decodes the page, upright and with its metadata.
    pub async fn read(&self) -> Result<Raster> {
        let read = codec::read_page(&self.source, &self.place, self.layout).await;
        let mut raster = read.map_err(|error| error.in_file(&self.name))?;
        raster.metadata.pixel_size = self.pixel_size.clone();
        raster.metadata.recipe = self.recipe.clone();
        Ok(raster)
    }
}

/// Lists every page of every source, and refuses those past the limits. The slices of a DICOM series
/// are put in order of position; all other frames keep the order given.
pub async fn frames(sources: &[Source]) -> Result<Vec<Frame>> {
    let mut frames = Vec::new();
    for (source_index, source) in sources.iter().enumerate() {
        let pages = source.list().await?;
        let (count, source) = (pages.len(), Source { pages: None, ..source.clone() });
        for (page, Page { layout, pixel_size, recipe, slice, place }) in pages.into_iter().enumerate() {
            let name = match count {
                1 => source.name.clone(),
                _ => format!("{}, page {}", source.name, page + 1),
            };
            let source = source.clone();
            frames.push(Frame { source, source_index, name, layout, pixel_size, recipe, slice, place });
        }
    }
    series::arrange(&mut frames);
    Ok(frames)
}
