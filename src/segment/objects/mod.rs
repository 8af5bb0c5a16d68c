//! A mask's objects: found, cleaned up and measured.

mod hull;
mod measure;
mod runs;
mod split;

pub use measure::{MeasuredObject, measure};
pub use runs::{Connectivity, Objects};

use super::slices::Grey;
use super::{Cleanup, Rectangle};
use crate::raster::Plane;

/// The objects that remain of a mask of 0 and 1, which covers `window` of the given slice.
pub fn find(
    mut mask: Plane<u8>,
    known: Option<&Grey>,
    slice: usize,
    window: Rectangle,
    cleanup: &Cleanup,
) -> Objects {
    if cleanup.fill_holes {
        let mut holes = Objects::of(&mask.map(|value| value ^ 1), Connectivity::Four);
        holes.retain(|_, extent| !extent.touches_edge(mask.size()));
        holes.paint(&mut mask, (0, 0), |_| 1);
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
            && !(cleanup.drop_edge && extent.touches_edge(mask.size()))
            && !dropped.contains(&index)
    });
    objects
}
