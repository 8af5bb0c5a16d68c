//! The second pass over a stack: each frame is laid over the result so far, where it won.
//!
//! Only the tiles in which a frame has a part are resampled, so the whole stack costs little more
//! than one image. Nothing is kept but the result.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::fuse::input::Input;
use crate::fuse::patch::{self, Patch, opacity, with_opacity};
use crate::host::Task;
use crate::raster::filter::{broad_gaussian, gaussian};
use crate::raster::resample::enlarge_window;
use crate::raster::{Layout, Plane, Raster, Rectangle, Size, larger, smaller};
use crate::transform::pyramid::split_atrous;

const TILE: usize = 96;
/// The reach of the two scales that are chosen coefficient by coefficient.
const HALO: usize = 6;
const PIECE: usize = TILE + 2 * HALO;
/// How far a seam is feathered, in blocks: across detail, and where no frame is sharp.
const NARROW_SEAM: f32 = 1.0;
const WIDE_SEAM: f32 = 8.0;
/// A share this near to 0 or 1 is rounded to it, which spares most tiles any work.
const TRACE: f32 = 0.01;

/// Where each frame won.
#[derive(Clone, Serialize, Deserialize)]
pub struct Choice {
    /// The rank of each block's sharpest frame.
    pub winners: Plane<u8>,
    /// From 0, where no frame is sharp, to 255.
    pub confidence: Plane<u8>,
    pub block: usize,
}

impl Choice {
    /// The share that the frame of this rank takes from those before it.
    fn share(&self, rank: u8) -> Plane {
        let feathered = |won: Plane| {
            let (mut narrow, wide) = (gaussian(&won, NARROW_SEAM), broad_gaussian(&won, WIDE_SEAM));
            for ((narrow, wide), &confidence) in
                narrow.data.iter_mut().zip(wide.data).zip(&self.confidence.data)
            {
                *narrow = wide + (*narrow - wide) * f32::from(confidence) / 255.0;
            }
            narrow
        };
        let own = feathered(self.winners.map(|winner| f32::from(winner == rank)));
        let so_far = feathered(self.winners.map(|winner| f32::from(winner <= rank)));
        // Where a later frame wins, the share fades out, since it will be painted over.
        own.zip_map(&so_far, |own, so_far| {
            smaller(larger(0.0, (own / larger(so_far, 0.1) - TRACE) / (1.0 - 2.0 * TRACE)), 1.0)
        })
    }
}

/// Cuts out the parts of one frame that the result needs.
#[derive(Serialize, Deserialize)]
pub struct Cut {
    pub input: Input,
    pub rank: u8,
    pub choice: Choice,
    pub size: Size,
}

#[derive(Serialize, Deserialize)]
pub struct Cutting {
    share: Plane,
    tiles: Vec<Rectangle>,
    /// Each tile's pixels and those of its halo, one below the other. One buffer is quicker to send than many.
    pieces: Raster,
}

impl Task for Cut {
    type Output = Cutting;

    async fn run(self) -> Result<Cutting> {
        let Self { input, rank, choice, size } = self;
        let (raster, share) = (input.read().await?, choice.share(rank));
        let is_needed = |tile: &Rectangle| range_over(&share, choice.block, tile).1 > 0.0;
        let tiles: Vec<Rectangle> = Rectangle::whole(size).tiles((TILE, TILE)).filter(is_needed).collect();
        let (width, height) = (PIECE.min(size.0), PIECE.min(size.1));
        let mut pieces = Raster::zeros(Layout { width, height: height * tiles.len(), ..raster.layout() });
        for (top, tile) in (0..).step_by(height).zip(&tiles) {
            let area = tile.grown(HALO, size);
            pieces.copy((0, top), &input.cut(&raster, area), Rectangle::whole(area.size()));
        }
        Ok(Cutting { share, tiles, pieces })
    }
}

/// The least and the greatest share in and beside a tile.
fn range_over(share: &Plane, block: usize, tile: &Rectangle) -> (f32, f32) {
    let (width, height) = (tile.width.div_ceil(block), tile.height.div_ceil(block));
    let blocks = Rectangle { x: tile.x / block, y: tile.y / block, width, height }.grown(1, share.size());
    share.crop(blocks.columns(), blocks.rows()).range()
}

impl Cutting {
    /// Coefficients below `grain` may be only noise.
    pub fn lay_over(&self, image: &mut Raster, block: usize, grain: f32) {
        let (layout, has_holes) = (image.layout(), patch::may_have_holes(&self.pieces));
        let mut finished: VecDeque<(Rectangle, Raster)> = VecDeque::new();
        let write = |image: &mut Raster, (tile, piece): (Rectangle, Raster)| {
            image.copy((tile.x, tile.y), &piece, tile.within(&tile.grown(HALO, layout.size())));
        };
        for (top, tile) in (0..).step_by(PIECE.min(layout.height)).zip(&self.tiles) {
            // A tile waits for the row below it, so that no halo reads a finished neighbour.
            let due = finished.partition_point(|(other, _)| other.y + TILE < tile.y);
            finished.drain(..due).for_each(|due| write(image, due));
            let area = tile.grown(HALO, layout.size());
            let own = Rectangle { x: 0, y: top, ..area };
            let piece = if has_holes || range_over(&self.share, block, tile).0 < 1.0 {
                let share = enlarge_window(&self.share, block, area.columns(), area.rows());
                patch::to_raster(
                    &mix(patch::load(image, area), patch::load(&self.pieces, own), share, grain),
                    layout,
                )
            } else {
                patch::convert(self.pieces.crop(own), layout)
            };
            finished.push_back((*tile, piece));
        }
        finished.into_iter().for_each(|due| write(image, due));
    }
}

/// Mixes by the share, except that in the two finest scales of luma the larger coefficient counts
/// more. So a seam keeps the detail of both its sides, and hairs that cross both stay sharp.
#[inline(never)]
fn mix(mut under: Patch, mut over: Patch, share: Plane, grain: f32) -> Patch {
    // Where one is transparent, the other stands in for it.
    for (under, over) in under.data.iter_mut().zip(&mut over.data) {
        if opacity(*over) <= 0.0 {
            *over = *under;
        } else if opacity(*under) <= 0.0 {
            *under = *over;
        }
    }
    let mut lows = [&under, &over].map(patch::lumas);
    let mut correction = share.map(|_| 0.0);
    let per_grain = 1.0 / grain;
    for scale in 0..2 {
        let [[under_low, under_band], [over_low, over_band]] = lows.map(|low| split_atrous(low, scale));
        lows = [under_low, over_low];
        let bands = under_band.data.iter().zip(&over_band.data);
        for ((correction, &share), (&under, &over)) in correction.data.iter_mut().zip(&share.data).zip(bands)
        {
            let weight = |coefficient: f32| ((coefficient * per_grain).powi(2) + 1.0).powi(2);
            let (of_under, of_over) = ((1.0 - share) * weight(under), share * weight(over));
            *correction += (of_over / (of_under + of_over) - share) * (over - under);
        }
    }
    for (((under, over), share), correction) in
        under.data.iter_mut().zip(over.data).zip(share.data).zip(correction.data)
    {
        let mixed = *under + (over - *under) * share;
        *under = with_opacity(mixed + correction, opacity(mixed));
    }
    under
}
