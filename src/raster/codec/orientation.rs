//! The eight ways in which EXIF and TIFF say that an image is stored.

use crate::raster::{Layout, Raster};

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
        let turn = match stored.channels * stored.data.sample_type().bytes() {
            1 => turn::<1>,
            2 => turn::<2>,
            3 => turn::<3>,
            4 => turn::<4>,
            6 => turn::<6>,
            8 => turn::<8>,
            12 => turn::<12>,
            _ => turn::<16>,
        };
        turn(self, stored.data.bytes(), upright.data.bytes_mut(), (upright.width, upright.height));
        Raster { metadata: stored.metadata, ..upright }
    }
}

/// Moves pixels of `BYTES` bytes.
fn turn<const BYTES: usize>(
    orientation: Orientation,
    stored: &[u8],
    upright: &mut [u8],
    (width, height): (usize, usize),
) {
    let (stored, upright) = (stored.as_chunks::<BYTES>().0, upright.as_chunks_mut::<BYTES>().0);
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
