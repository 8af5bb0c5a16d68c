//! Painting a frame over the result, with undo.

use super::RetouchStroke;
use super::input::Input;
use super::patch::{self, opacity};
use crate::raster::{Plane, Raster, Rectangle};

/// The outer share of the brush's radius, over which it fades.
const FEATHER: f32 = 0.4;
const TILE: usize = 128;

/// A stroke that has been painted, and what lay under it.
pub struct Painted {
    pub stroke: RetouchStroke,
    covered: Vec<(Rectangle, Raster)>,
}

/// `raster` is the input's own, from [`Input::read`].
pub fn paint(image: &mut Raster, stroke: &RetouchStroke, input: &Input, raster: &Raster) -> Painted {
    let layout = image.layout();
    // Only the tiles under the brush get a plane of strengths.
    let mut tiles: Vec<(Rectangle, Option<Plane>)> =
        Rectangle::whole(layout.size()).tiles((TILE, TILE)).map(|tile| (tile, None)).collect();
    let radius = stroke.path.radius;
    stroke.path.cover(layout.size(), |x, y, distance| {
        let (tile, strengths) = &mut tiles[y / TILE * layout.width.div_ceil(TILE) + x / TILE];
        let strength = &mut strengths.get_or_insert_with(|| Plane::filled(tile.width, tile.height, 0.0))
            [(x % TILE, y % TILE)];
        *strength = ((radius + 0.5 - distance) / (FEATHER * radius)).min(1.0).max(*strength);
    });

    let paint_tile = |(tile, strengths): (Rectangle, Option<Plane>)| {
        let strengths = strengths?;
        let mut pixels = patch::load(image, tile);
        let before = image.crop(tile);
        for ((pixel, &paint), strength) in
            pixels.data.iter_mut().zip(&input.sample(raster, tile).data).zip(strengths.data)
        {
            *pixel += (paint - *pixel) * (strength * opacity(paint));
        }
        patch::store(image, (tile.x, tile.y), &pixels);
        Some((tile, before))
    };
    Painted { stroke: stroke.clone(), covered: tiles.into_iter().filter_map(paint_tile).collect() }
}

impl Painted {
    pub fn undo(self, image: &mut Raster) {
        for (tile, before) in self.covered {
            image.copy((tile.x, tile.y), &before, Rectangle::whole(tile.size()));
        }
    }
}
