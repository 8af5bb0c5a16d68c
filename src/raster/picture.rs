//! Rasters that are kept for viewing.

use std::cell::OnceCell;

use super::Raster;
use super::display::{Display, Region};
use crate::Result;

/// A raster with the way in which it is shown.
pub struct Picture {
    pub raster: Raster,
    display: OnceCell<Display>,
}

impl From<Raster> for Picture {
    fn from(raster: Raster) -> Self {
        Self { raster, display: OnceCell::new() }
    }
}

impl Picture {
    /// Draws a region as 8-bit sRGB with alpha.
    pub fn view(&self, region: &Region) -> Result<Raster> {
        self.display.get_or_init(|| Display::of(&self.raster)).draw(&self.raster, region)
    }
}

/// The pictures that were used last, so that panning one, or flipping between a few, decodes nothing.
pub struct Pictures<K>(Vec<(K, Picture)>);

impl<K> Default for Pictures<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq> Pictures<K> {
    const KEPT: usize = 3;

    pub fn retain(&mut self, keep: impl Fn(&K) -> bool) {
        self.0.retain(|(key, _)| keep(key));
    }

    pub async fn get(&mut self, key: K, make: impl AsyncFnOnce() -> Result<Raster>) -> Result<&Picture> {
        let picture = match self.0.iter().position(|(kept, _)| *kept == key) {
            Some(index) => self.0.remove(index).1,
            None => {
                self.0.truncate(Self::KEPT - 1);
                make().await?.into()
            }
        };
        self.0.insert(0, (key, picture));
        Ok(&self.0[0].1)
    }
}
