//! A mask's objects: found, cleaned up and measured.

mod hull;
mod measure;
mod runs;
mod split;

pub use measure::{MeasuredObject, measure};
pub use runs::{Connectivity, Extent, Objects};
pub use split::distances;

use super::Cleanup;
use super::slices::Grey;
use crate::raster::{Plane, Rectangle};

/// Sets the background that has no way to the border, in a mask of 0 and 1.
pub fn fill_holes(mask: &mut Plane<u8>) {
    let mut holes = Objects::of(&mask.map(|value| value ^ 1), Connectivity::Four);
    holes.retain(|_, extent| !extent.touches_edge(Rectangle::whole(mask.size())));
    holes.paint(mask, (0, 0), |_| 1);
}

/// The objects that remain of a mask of 0 and 1, which covers `window` of the given slice.
/// `field` is the part of the mask at whose edge objects are cut off.
pub fn find(
    mut mask: Plane<u8>,
    known: Option<&Grey>,
    slice: usize,
    window: Rectangle,
    field: Rectangle,
    cleanup: &Cleanup,
) -> Objects {
    if cleanup.fill_holes {
        fill_holes(&mut mask);
    }
    if let Some(grey) = known {
        grey.clear_unknown(&mut mask);
    }
    if cleanup.split {
        split::cut_necks(&mut mask);
    }
    let mut objects = Objects::of(&mask, Connectivity::Eight);
    let clicks = cleanup.dropped.iter().filter(|pixel| pixel.slice == slice);
    let dropped: Vec<usize> =
        clicks.filter_map(|pixel| objects.at(window.locate(pixel.x, pixel.y)?)).collect();
    let areas = cleanup.min_area..=cleanup.max_area.unwrap_or(u32::MAX);
    objects.retain(|index, extent| {
        areas.contains(&extent.area)
            && !(cleanup.drop_edge && extent.touches_edge(field))
            && !dropped.contains(&index)
    });
    objects
}
