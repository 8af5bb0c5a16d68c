//! Inputs that are decoded only when, and where, their pixels are needed.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Layout, Metadata, Raster, codec};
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
}

#[cfg(not(target_arch = "wasm32"))]
impl Source {
    pub fn from_file(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), blob: bytes.into(), pixels: None }
    }

    pub fn from_raster(name: &str, raster: &Raster) -> Self {
        let pixels = Some((raster.layout(), raster.metadata.clone()));
        Self { name: name.into(), blob: raster.data.bytes().to_vec().into(), pixels }
    }
}

/// One page of a source, known from its header alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub source: Source,
    pub page: usize,
    /// The source's name, with the page if it has several.
    pub name: String,
    /// The layout of what [`Frame::read`] gives.
    pub layout: Layout,
}

impl Frame {
    pub async fn read(&self) -> Result<Raster> {
        codec::read_page(&self.source, self.page).await.map_err(|error| error.in_file(&self.name))
    }
}

/// Lists every page of every source, and refuses those past the limits.
pub async fn frames(sources: &[Source]) -> Result<Vec<Frame>> {
    let mut frames = Vec::new();
    for source in sources {
        let layouts = codec::list_pages(source).await.map_err(|error| error.in_file(&source.name))?;
        for (page, &layout) in layouts.iter().enumerate() {
            let name = match layouts.len() {
                1 => source.name.clone(),
                _ => format!("{}, page {}", source.name, page + 1),
            };
            frames.push(Frame { source: source.clone(), page, name, layout });
        }
    }
    Ok(frames)
}

impl crate::host::Task for Frame {
    type Output = Raster;

    async fn run(self) -> Result<Raster> {
        self.read().await
    }
}
