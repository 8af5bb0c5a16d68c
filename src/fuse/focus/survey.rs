//! The first look at a frame: all that the decisions need, on a grid of small blocks.

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::Stream;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::fuse::activity::gradient_energy;
use crate::fuse::align::Features;
use crate::fuse::input::Input;
use crate::fuse::patch::{self, Patch, Pixel, opacity};
use crate::host::{self, Task};
use crate::raster::resample::reduce;
use crate::raster::{Plane, Raster, Rectangle, SampleType, Size, Window};
use crate::transform::PyramidFilters;

/// The side of the cells whose colours are compared between frames.
pub const CELL: usize = 16;
/// Tiles start at multiples of every block and cell.
const TILE: Size = (384, 192);
/// The reach of the two scales and the gradient.
const HALO: usize = 11;
/// The second scale sees sharpness that grain hides at the first, so it counts more.
const SECOND_SCALE_WEIGHT: f32 = 4.0;

/// About what a survey takes.
const BYTES_PER_BLOCK: usize = 20;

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
pub struct TakeSurvey(Input);

impl Task for TakeSurvey {
    type Output = Survey;

    async fn run(self) -> Result<Survey> {
        Ok(Survey::of(&self.0.read().await?))
    }
}

/// Takes surveys, and keeps the first that fit its budget, since no setting changes them.
pub struct Surveyor {
    kept: RefCell<Vec<(Key, Rc<Survey>)>>,
    budget_bytes: usize,
}

/// The frame's number, and the units in which it was read.
type Key = (usize, Option<SampleType>);

impl Surveyor {
    pub fn new(budget_bytes: usize) -> Self {
        Self { kept: RefCell::default(), budget_bytes }
    }

    /// The surveys of the inputs at some positions, in that order.
    pub fn survey(
        &self,
        inputs: &[Input],
        positions: &[usize],
    ) -> impl Stream<Item = Result<Rc<Survey>>> + Unpin + use<'_> {
        let layout = inputs[0].layout();
        let chosen: Vec<Input> = positions.iter().map(|&position| inputs[position].clone()).collect();
        let bytes_each = layout.bytes() + 2 * layout.width * layout.height;
        host::overlapped(chosen.into_iter().map(|input| self.survey_one(input)), bytes_each)
    }

    async fn survey_one(&self, input: Input) -> Result<Rc<Survey>> {
        let key = (input.index, input.stretch_to);
        if let Some((_, survey)) = self.kept.borrow().iter().find(|(kept, _)| *kept == key) {
            return Ok(survey.clone());
        }
        let survey = Rc::new(host::delegate(TakeSurvey(input)).await?);
        let mut kept = self.kept.borrow_mut();
        if (kept.len() + 1) * BYTES_PER_BLOCK * survey.luma.data.len() <= self.budget_bytes {
            kept.push((key, survey.clone()));
        }
        Ok(survey)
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
