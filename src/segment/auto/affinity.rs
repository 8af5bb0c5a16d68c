//! How good the masks of one set of genes are, judged on a sample of the image at the working scale.

use std::cell::OnceCell;
use std::ops::Range;

use wide::f32x8;

use super::LEVELS;
use super::stimulus::{BACKGROUNDS, Edges, Fields, Genes, HEADROOM, Scene};
use crate::pcnn::linking::{STEPS_PER_OCTAVE, advances, link, quick_log2};
use crate::raster::{Plane, larger, smaller};
use crate::segment::kernels::{fold_blocks, map_3x3};
use crate::segment::plan::best;
use crate::segment::strokes::Mark;

/// A larger scene is sampled by so many tiles, of about this side.
const TILES: usize = 32;
const TILE_SIDE: usize = 64;
/// The affinity of a mask that is empty, or nearly everything.
const WORST: f64 = -30.0;
const MOST_COVERAGE: f64 = 0.9;
/// The share of the range that is added to the light before its logarithm is taken.
const GLARE: f32 = 0.1;
/// An outline whose mean step is under so many deviations of the noise may be drawn by the noise.
/// Its cost is more than the widest mask gains over a few tiny objects.
const LEAST_STEP: f64 = 2.5;
const NOISE_PENALTY: f64 = 8.0;
/// What it costs to get every stroke wrong. Much more would chase a stroke's stray pixels.
const STROKE_WEIGHT: f64 = 4.0;
/// What coverage gains in weight when genes are compared. Without it, a few bright objects outscore
/// the same with their faint neighbours.
const COMPLETENESS: f64 = 0.5;
/// How many steps the chosen level may move to the steepest outline.
const REFINEMENT: usize = 20;

/// The logarithmic scale on which edges are compared. Taken from the background up, it lets a faint
/// object count beside a strong one. Where dark objects lie within paler ones it is taken from
/// black, as optical density, so that a stained nucleus stands out from its cell.
#[derive(Clone, Copy)]
pub struct Perception {
    range: (f32, f32),
    /// The value at which the logarithm has its pole, below the range or above it.
    black: f32,
}

impl Perception {
    pub fn new(scene: &Scene, ceiling: f32, bright: bool) -> Self {
        let (least, most) = scene.smooth.range();
        let most = most.min(ceiling);
        let glare = GLARE * (most - least);
        let black = if !bright && scene.has_nested_objects() { most + glare } else { least - glare };
        Self { range: (least, most), black }
    }

    fn is_nested(self) -> bool {
        self.black > self.range.1
    }

    fn apply(self, plane: &Plane) -> Plane {
        let Self { range: (least, most), black } = self;
        let sign = (least - black).signum();
        let span = (quick_log2(sign * (most - black)) - quick_log2(sign * (least - black))).abs().max(1e-6);
        plane.map(|value| sign / span * quick_log2(sign * (smaller(larger(value, least), most) - black)))
    }
}

/// Columns and rows.
type Window = (Range<usize>, Range<usize>);

/// A part of a scene, with all that does not depend on the genes.
struct Tile {
    scene: usize,
    columns: Range<usize>,
    rows: Range<usize>,
    /// For each pixel: how many it stands for, and that many times its value and its fluxes in the
    /// perceived, the smooth and the sharp image. By the divergence theorem, the fluxes within a mask
    /// add up to the steps across its outline.
    terms: Vec<f32x8>,
    weight: f32,
    planes: [Plane; 3],
    marks: Vec<Mark>,
    fields: [OnceCell<Fields>; BACKGROUNDS + 1],
}

/// Sums over the mask of one level.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// As [`Tile::terms`].
    terms: f32x8,
    perimeter: f32,
    /// Marked pixels: background, then object.
    marks: [f32; 2],
}

impl Tile {
    fn new(
        scenes: &[&Scene],
        scene: usize,
        (columns, rows): Window,
        weight: f32,
        perception: Perception,
        marks: &[Mark],
    ) -> Self {
        let Scene { sharp, smooth, detail, .. } = scenes[scene];
        let planes = [sharp, smooth, detail].map(|plane| plane.crop(columns.clone(), rows.clone()));
        let flux = |plane: &Plane| {
            map_3x3(plane, |[[_, up, _], [left, own, right], [_, down, _]]| {
                (own - up) + (own - left) + (own - right) + (own - down)
            })
        };
        let values = planes[1].map(|value| smaller(value, perception.range.1));
        let fluxes = [
            perception.apply(&values),
            values.clone(),
            planes[0].map(|value| smaller(value, perception.range.1)),
        ]
        .map(|plane| flux(&plane).data);
        let terms = (0..values.data.len())
            .map(|k| {
                f32x8::from([1.0, values.data[k], fluxes[0][k], fluxes[1][k], fluxes[2][k], 0.0, 0.0, 0.0])
                    * weight
            })
            .collect();
        let inside = marks.iter().filter(|mark| columns.contains(&mark.x) && rows.contains(&mark.y));
        let marks =
            inside.map(|mark| Mark { x: mark.x - columns.start, y: mark.y - rows.start, ..*mark }).collect();
        Self { scene, columns, rows, terms, weight, planes, marks, fields: Default::default() }
    }

    /// Adds each pixel to the sums of the step at which it fires.
    fn tally(&self, fields: &Fields, genes: &Genes, steps: &mut [Sums; 256]) {
        let [sharp, smooth, detail] = &self.planes;
        let mut alone = Vec::with_capacity(sharp.data.len());
        fields.steps(&sharp.data, &smooth.data, &detail.data, genes, &mut alone);
        let order = link(&Plane::new(sharp.width, sharp.height, alone), genes.linking);
        // A pixel adds its sides to the outline, but for those shared with earlier ones, which it takes away.
        let sides = map_3x3(&order, |[[_, up, _], [left, own, right], [_, down, _]]| {
            [up, left, right, down].into_iter().fold(0i8, |sum, other| {
                sum.wrapping_add(i8::from(other > own)).wrapping_sub(i8::from(other < own))
            })
        });
        for ((&step, &terms), &sides) in order.data.iter().zip(&self.terms).zip(&sides.data) {
            let sums = &mut steps[usize::from(step)];
            sums.terms += terms;
            sums.perimeter += self.weight * f32::from(sides);
        }
        self.marks.iter().for_each(|mark| {
            steps[usize::from(order[(mark.x, mark.y)])].marks[usize::from(mark.object)] += 1.0
        });
    }
}

/// Chooses about `count` tiles of a scene, each with the number of tiles that it stands for. Tiles
/// with strong edges are the likeliest, so that a few small objects are seen at their full size.
/// Next come those inside objects, which too narrow a background would hollow out.
fn choose_tiles(scene: &Scene, marks: &[Mark], count: usize) -> Vec<(Window, f32)> {
    let (width, height) = scene.sharp.size();
    if width * height <= count * TILE_SIDE * TILE_SIDE {
        return vec![((0..width, 0..height), 1.0)];
    }
    let cells = TILE_SIDE / scene.cell;
    let side = cells * scene.cell;
    let [edges, interiors] = [&scene.weights, &scene.interiors()].map(|cells_of| {
        let sums = fold_blocks(cells_of, cells, |a, b| a + b);
        let mean = sums.mean();
        sums.map(|sum| if mean > 0.0 { sum / mean } else { 1.0 })
    });
    let each = count as f32 / edges.data.len() as f32;
    let mut chances =
        edges.zip_map(&interiors, |edges, interiors| (each * (0.5 * edges + 0.3 * interiors + 0.2)).min(1.0));
    let mut marked: Vec<_> = marks.iter().map(|mark| (mark.object, mark.x / side, mark.y / side)).collect();
    marked.sort_unstable();
    marked.dedup();
    for kind in marked.chunk_by(|a, b| a.0 == b.0) {
        kind.iter().step_by(kind.len().div_ceil(count)).for_each(|&(_, x, y)| chances[(x, y)] = 1.0);
    }
    let mut due = 0.5;
    let mut chosen = Vec::new();
    for (index, &chance) in chances.data.iter().enumerate() {
        due += chance;
        if due >= 1.0 {
            due -= 1.0;
            let (x, y) = (index % chances.width * side, index / chances.width * side);
            chosen.push(((x..width.min(x + side), y..height.min(y + side)), 1.0 / chance));
        }
    }
    chosen
}

/// Tiles of one or more slices. The first slice sets the level of the edges for all.
pub struct Sample<'a> {
    scenes: &'a [&'a Scene],
    tiles: Vec<Tile>,
    noise: f32,
    is_nested: bool,
}

impl<'a> Sample<'a> {
    /// `marks` has each scene's marks, at the working scale.
    pub fn new(scenes: &'a [&'a Scene], marks: &[Vec<Mark>], perception: Perception, noise: f32) -> Self {
        let mut tiles = Vec::new();
        for (index, (scene, marks)) in scenes.iter().zip(marks).enumerate() {
            let chosen = choose_tiles(scene, marks, TILES).into_iter();
            tiles.extend(
                chosen.map(|(window, weight)| Tile::new(scenes, index, window, weight, perception, marks)),
            );
        }
        Self { scenes, tiles, noise, is_nested: perception.is_nested() }
    }

    pub fn edges(&self, genes: &Genes) -> Edges {
        self.scenes[0].edges(genes.background)
    }

    /// Runs the network once, which gives the masks of all the levels.
    pub fn profile(&self, genes: &Genes) -> Profile {
        let mut masks = [Sums::default(); 256];
        for tiles in self.tiles.chunk_by(|a, b| a.scene == b.scene) {
            let (scene, whole) = (self.scenes[tiles[0].scene], OnceCell::new());
            for tile in tiles {
                let fields = tile.fields[genes.background.unwrap_or(BACKGROUNDS)].get_or_init(|| {
                    let whole = whole.get_or_init(|| scene.fields(genes.background, self.edges(genes)));
                    whole.window(scene.cell, tile.columns.clone(), tile.rows.clone())
                });
                tile.tally(fields, genes, &mut masks);
            }
        }
        for level in 1..masks.len() {
            let (before, own) = (masks[level - 1], &mut masks[level]);
            own.terms += before.terms;
            own.perimeter += before.perimeter;
            own.marks = [own.marks[0] + before.marks[0], own.marks[1] + before.marks[1]];
        }
        // A neuron on a straight outline has about half of its neighbours fired.
        Profile {
            masks,
            is_nested: self.is_nested,
            noise: self.noise.into(),
            edge_level: f64::from(HEADROOM * STEPS_PER_OCTAVE) - f64::from(advances(genes.linking)[3]),
        }
    }
}

/// The sums of each level's mask. The last mask is the whole image.
pub struct Profile {
    masks: [Sums; 256],
    /// The level at which the threshold passes the typical edge.
    edge_level: f64,
    /// As in the survey.
    noise: f64,
    /// Whether objects lie within paler ones, whose edges are not wanted.
    is_nested: bool,
}

impl Profile {
    fn terms(&self, level: usize) -> [f64; 8] {
        self.masks[level].terms.to_array().map(f64::from)
    }

    /// The mean of the shares of object marks and of background marks that a mask gets wrong.
    fn disagreement(&self, level: usize) -> f64 {
        let ([background, object], [all_background, all_object]) =
            (self.masks[level].marks, self.masks[255].marks);
        f64::from(background / all_background.max(1.0) + (all_object - object) / all_object.max(1.0)) / 2.0
    }

    /// High for a mask whose outline lies on strong edges, that parts the image into two unlike
    /// classes, that changes little with the level, and that agrees with the strokes.
    fn affinity(&self, level: usize) -> f64 {
        let ([area, inside, perceived, steps, ..], [all, everywhere, ..]) =
            (self.terms(level), self.terms(255));
        let coverage = area / all;
        let perimeter = f64::from(self.masks[level].perimeter);
        let (sharpness, step) = (perceived / perimeter, steps / perimeter);
        // Under uneven light the classes' means can be closer than the two sides of the outline.
        let contrast = (inside / area - (everywhere - inside) / (all - area)).max(step);
        if !(area >= 2.0 && coverage <= MOST_COVERAGE && perimeter > 0.0 && sharpness > 0.0 && step > 0.0) {
            return WORST;
        }
        // An outline that moves by under a tenth of a pixel is only resting between pixels.
        let drift = (self.terms(level + 2)[0] - self.terms(level - 2)[0] + 1.0 + 0.1 * perimeter) / all;
        let octaves = (level as f64 - self.edge_level) / f64::from(STEPS_PER_OCTAVE);

        let as_noise = if step < LEAST_STEP * self.noise { NOISE_PENALTY } else { 0.0 };
        sharpness.ln() - as_noise + 0.6 * (coverage * (1.0 - coverage)).ln() + 0.25 * contrast.ln()
            - 0.2 * drift.ln()
            - 0.05 * octaves.powi(2)
            - STROKE_WEIGHT * self.disagreement(level)
    }

    /// The level of highest affinity, and that affinity.
    fn best(&self) -> (usize, f64) {
        best((2..=usize::from(LEVELS)).map(|level| (level, self.affinity(level)))).expect("there are levels")
    }

    /// What genes are compared by: their best mask's affinity, leaning to a fuller mask.
    pub fn merit(&self) -> f64 {
        let (level, affinity) = self.best();
        let coverage = (self.terms(level)[0] / self.terms(255)[0]).clamp(1e-9, MOST_COVERAGE);
        if self.is_nested { affinity } else { affinity + COMPLETENESS * (coverage * (1.0 - coverage)).ln() }
    }

    /// The best level, moved by a pixel or so to where the unsmoothed outline is steepest. The logarithm finds the
    /// right edges, but would put the outline on their dark side.
    pub fn level(&self) -> u8 {
        let (level, affinity) = self.best();
        if affinity == WORST {
            return 1;
        }

        let (area, perimeter) = (self.terms(level)[0], f64::from(self.masks[level].perimeter));
        let steepness = |level: usize| {
            let [own_area, _, _, _, steps, ..] = self.terms(level);
            let shift = (own_area - area).abs() / perimeter;
            steps.max(1e-30).ln()
                - 0.4 * f64::from(self.masks[level].perimeter).max(1.0).ln()
                - 0.3 * shift * shift
                - STROKE_WEIGHT * self.disagreement(level)
        };
        let near = level.saturating_sub(REFINEMENT).max(2)..=(level + REFINEMENT).min(LEVELS.into());
        best(near.map(|level| (level, steepness(level)))).expect("the best level is near").0 as u8
    }
}
