//! The first look at a frame: all that the decisions need, on a grid of small blocks.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::fuse::activity::gradient_energy;
use crate::fuse::align::Features;
use crate::fuse::input::Input;
use crate::fuse::patch::{self, Patch, Pixel, opacity};
use crate::host::Task;
use crate::raster::resample::reduce;
use crate::raster::{Plane, Raster, Rectangle, Size, Window};
use crate::transform::PyramidFilters;

/// The side of the cells whose colours are compared between frames.
pub const CELL: usize = 16;
/// Tiles start at multiples of every block and cell.
const TILE: Size = (384, 192);
/// The reach of the two scales and the gradient, rounded up to whole blocks.
const HALO: usize = 16;
/// The second scale sees sharpness that grain hides at the first, so it counts more.
const SECOND_SCALE_WEIGHT: f32 = 4.0;

/// The side of the blocks, in pixels. Sharp detail is a few pixels wide at any image size, so they stay small.
pub fn block_for((width, height): Size) -> usize {
    match width * height {
        ..=1_500_000 => 2,
        1_500_001..=26_000_000 => 4,
        _ => 8,
    }
}

#[derive(Serialize, Deserialize)]
pub struct Survey {
    /// The spatial frequency of the two finest NSCT scales, for each block.
    pub frequency: Plane,
    pub luma: Plane,
    /// 0 for each block that holds a transparent or NaN pixel, if any does.
    pub known: Option<Plane<u8>>,
    /// The mean red, green and blue of each cell.
    pub colours: [Plane; 3],
    pub features: Features,
    /// The values that are shown as black and white.
    pub window: (f32, f32),
}

#[derive(Serialize, Deserialize)]
pub struct TakeSurvey(pub Input);

impl Task for TakeSurvey {
    type Output = Survey;

    async fn run(self) -> Result<Survey> {
        Ok(Survey::of(&self.0.read().await?))
    }
}

impl Survey {
    fn of(raster: &Raster) -> Self {
        let size = raster.layout().size();
        let block = block_for(size);
        let grid = |side: usize| Plane::filled(size.0.div_ceil(side), size.1.div_ceil(side), 0.0);
        let (mut frequency, mut lumas, mut unknown) = (grid(block), grid(block), grid(block));
        let mut colours = [(); 3].map(|()| grid(CELL));
        for tile in Rectangle::whole(size).tiles(TILE) {
            let padded = tile.grown(HALO, size);
            let pixels = patch::load(raster, padded);
            let inner = tile.within(&padded);
            let keep = |grid: &mut Plane, plane: &Plane| {
                let means = reduce(&plane.crop(inner.columns(), inner.rows()), block);
                grid.paste(&means, (tile.x / block, tile.y / block));
            };
            let mut plane = patch::lumas(&pixels);
            if patch::may_have_holes(raster) {
                let known = pixels.map(|pixel| u8::from(opacity(pixel) > 0.0));
                plane.fill_unknown(&known);
                keep(&mut unknown, &known.map(|known| f32::from(1 - known)));
            }
            keep(&mut lumas, &plane);
            keep(&mut frequency, &fine_energy(plane));
            let means = cell_means(&pixels, inner);
            for (index, colour) in colours.iter_mut().enumerate() {
                colour.paste(&means.map(|mean| mean.to_array()[index]), (tile.x / CELL, tile.y / CELL));
            }
        }
        frequency.update(f32::sqrt);
        let known = Some(unknown.map(|share| u8::from(share == 0.0))).filter(|known| known.data.contains(&0));
        if let Some(known) = &known {
            lumas.fill_unknown(known);
        }
        let Window { low, high } = Window::of(raster);
        Self { frequency, features: Features::of(&lumas), luma: lumas, known, colours, window: (low, high) }
    }

    /// A number that depends on the frame's content alone, for choices that must not depend on its place.
    pub fn signature(&self) -> (f32, f32) {
        (self.frequency.mean(), self.luma.mean())
    }
}

// These two are functions of their own because V8 optimises a function only between its calls.
#[inline(never)]
fn cell_means(pixels: &Patch, area: Rectangle) -> Patch {
    let mean = |cell: Rectangle| {
        let mut sum = Pixel::ZERO;
        cell.rows().for_each(|y| sum += pixels.row(y)[cell.columns()].iter().sum::<Pixel>());
        sum / (cell.width * cell.height) as f32
    };
    Plane::new(
        area.width.div_ceil(CELL),
        area.height.div_ceil(CELL),
        area.tiles((CELL, CELL)).map(mean).collect(),
    )
}

#[inline(never)]
fn fine_energy(luma: Plane) -> Plane {
    let [low, finest] = PyramidFilters::NineSeven.split(luma, 0);
    let [_, second] = PyramidFilters::NineSeven.split(low, 1);
    let mut energy = gradient_energy(&finest);
    energy.zip_update(&gradient_energy(&second), |finest, second| finest + SECOND_SCALE_WEIGHT * second);
    energy
}
