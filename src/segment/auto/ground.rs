//! The widest stretch of an image that holds no edge. Whatever changes along it is the light.

use super::survey::{Octave, STEEPEST_LIGHT};
use crate::raster::Plane;
use crate::raster::filter::box_mean;
use crate::raster::resample::reduce;
use crate::segment::kernels::sobel;
use crate::segment::objects::{Connectivity, Objects};

/// A stretch of less than this share of the image says too little about the rest.
const LEAST_SHARE: f32 = 0.2;
/// The light is averaged over one part in so many of a side, to either hand.
const SMOOTHING: usize = 24;

/// Each plane has a value for each cell.
pub struct Ground {
    /// 1 on the ground. A crowded image has none.
    pub cells: Plane<u8>,
    /// Of the smooth image.
    pub means: Plane,
}

impl Ground {
    /// `gentle` is the greatest mean gradient of a cell without an edge.
    pub fn of(octave: &Octave, cell: usize, gentle: f32) -> Self {
        let means = reduce(&octave.smooth, cell);
        let steepest = STEEPEST_LIGHT / means.data.len().isqrt() as f32;
        // The pixels' gradients show small objects, and the cells' show soft ones below the noise.
        let mut cells = reduce(&octave.gradient, cell)
            .zip_map(&sobel(&means), |gradient, slope| u8::from(gradient <= gentle && slope <= steepest));
        let mut stretches = Objects::of(&cells, Connectivity::Four);
        let least = (LEAST_SHARE * cells.data.len() as f32) as u32;
        let widest = stretches.extents.iter().map(|stretch| stretch.area).fold(least, u32::max);
        stretches.retain(|_, stretch| stretch.area < widest);
        stretches.paint(&mut cells, (0, 0), |_| 0);
        Self { cells, means }
    }

    /// The values on the ground, smoothed and continued under the objects.
    pub fn light(&self, mut values: Plane) -> Plane {
        values.fill_unknown(&self.cells);
        let radius = values.data.len().isqrt() / SMOOTHING;
        box_mean(&box_mean(&values, radius), radius)
    }

    /// 1 where the light accounts for most of the ground's height above a background.
    pub fn glow(&self, background: &Plane) -> Plane<u8> {
        const MOST: f32 = 0.7;
        let light = self.light(self.means.clone());
        Plane::from_fn(background.width, background.height, |x, y| {
            let height = |plane: &Plane| plane[(x, y)] - background[(x, y)];
            self.cells[(x, y)] & u8::from(height(&light) > MOST * height(&self.means))
        })
    }
}
