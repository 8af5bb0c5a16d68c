//! What pulselab writes into a file for itself, as JSON: the formats have no exact place for it.

use serde::{Deserialize, Serialize};

use super::Page;
use crate::raster::{PixelSize, Raster};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Notes {
    /// An editor may resize the image and keep these notes, which makes the pixel size wrong.
    size: (usize, usize),
    pixel_size: Option<PixelSize>,
    recipe: Option<String>,
}

pub fn write(raster: &Raster) -> Option<String> {
    let (pixel_size, recipe) = (raster.metadata.pixel_size.clone(), raster.metadata.recipe.clone());
    if pixel_size.is_none() && recipe.is_none() {
        return None;
    }
    serde_json::to_string(&Notes { size: raster.layout().size(), pixel_size, recipe }).ok()
}

impl Page {
    pub(super) fn with_notes(self, json: &[u8]) -> Self {
        let Ok(notes) = serde_json::from_slice::<Notes>(json) else { return self };
        let pixel_size = notes.pixel_size.filter(|_| notes.size == self.layout.size()).or(self.pixel_size);
        Self { pixel_size, recipe: notes.recipe, ..self }
    }
}
