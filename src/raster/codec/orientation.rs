//! The eight ways in which EXIF and TIFF say that an image is stored.

use crate::raster::{Layout, Raster, Sample, with_samples};

/// The side of the squares in which an image is turned, so that both copies stay in the cache.
const TILE: usize = 32;

/// The value of the orientation tag.
#[derive(Clone, Copy, Default)]
pub struct Orientation(pub u64);

impl Orientation {
    pub fn transposes(self) -> bool {
        matches!(self.0, 5..=8)
    }

    pub fn upright(self, stored: Layout) -> Layout {
        if self.transposes() {
            Layout { width: stored.height, height: stored.width, ..stored }
        } else {
            stored
        }
    }

    pub fn apply(self, stored: Raster) -> Raster {
        if !matches!(self.0, 2..=8) {
            return stored;
        }
        let mut upright = Raster::zeros(self.upright(stored.layout()));
        let size = (upright.width, upright.height);
        with_samples!(&mut upright.data, samples => {
            let turn = [turn::<_, 1>, turn::<_, 2>, turn::<_, 3>, turn::<_, 4>][stored.channels - 1];
            turn(self, bytemuck::cast_slice(stored.data.bytes()), samples, size)
        });
        Raster { metadata: stored.metadata, ..upright }
    }
}

fn turn<T: Sample, const CHANNELS: usize>(
    orientation: Orientation,
    stored: &[T],
    upright: &mut [T],
    (width, height): (usize, usize),
) {
    let (stored, upright) = (stored.as_chunks::<CHANNELS>().0, upright.as_chunks_mut::<CHANNELS>().0);
    let (x_stride, y_stride) = if orientation.transposes() { (height, 1) } else { (1, width) };
    let (flips_x, flips_y) = (matches!(orientation.0, 2 | 3 | 6 | 7), matches!(orientation.0, 3 | 4 | 7 | 8));
    for top in (0..height).step_by(TILE) {
        for left in (0..width).step_by(TILE) {
            for y in top..height.min(top + TILE) {
                let start = if flips_y { height - 1 - y } else { y } * y_stride;
                for x in left..width.min(left + TILE) {
                    upright[y * width + x] =
                        stored[start + if flips_x { width - 1 - x } else { x } * x_stride];
                }
            }
        }
    }
}
