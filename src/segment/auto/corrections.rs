//! What tuning alone cannot settle: glows, specks, and what a stroke asks for.

use super::stimulus::Scene;
use crate::pcnn::linking::STEPS_PER_OCTAVE;
use crate::raster::{Plane, larger};
use crate::segment::firing::NEVER;
use crate::segment::objects::{Connectivity, Extent, Objects, distances};
use crate::segment::strokes::Mark;

/// A stroke through this share of an object's depth means the object, not its rim or a neck.
const CORE: f32 = 0.7;
/// A stroke speaks for an object of up to so many times its own pixels.
const REACH: u32 = 50;

/// A speck has less than these shares of a typical object's area and of its height.
const SPECK_AREA: f32 = 0.05;
const SPECK_HEIGHT: f32 = 0.5;
/// A grain of noise may have this share of the area. From trough to crest, the smooth image's noise
/// spans up to so many deviations of its gradient's.
const GRAIN_AREA: f32 = 0.25;
const GRAIN_HEIGHT: f32 = 20.0;

/// A glow has at least this share of its area on glowing ground. The rest lies by dark edges.
const GLOW_AREA: f32 = 0.33;

/// How many background marks and how many object marks each object holds.
fn votes(objects: &Objects, marks: &[Mark]) -> Vec<[u32; 2]> {
    let mut votes = vec![[0; 2]; objects.extents.len()];
    for mark in marks {
        if let Some(object) = objects.at((mark.x, mark.y)) {
            votes[object][usize::from(mark.object)] += 1;
        }
    }
    votes
}

fn objects_at(order: &Plane<u8>, level: u8) -> Objects {
    Objects::of(&order.map(|step| u8::from(step <= level)), Connectivity::Eight)
}

/// Holds back what fires at the level but is no object.
pub fn hold_back_false_objects(
    order: &mut Plane<u8>,
    level: u8,
    scene: &Scene,
    background: Option<usize>,
    noise: f32,
) {
    let mut objects = objects_at(order, level);
    let is_glow = glows(&objects, scene, background);
    let is_speck = specks(&objects, &is_glow, scene, background, noise);
    objects.retain(|index, _| is_glow[index] || is_speck[index]);
    objects.paint(order, (0, 0), |_| level + 1);
}

/// Which objects are patches of the ground, with no outline of their own. They fire beside something
/// darker than the ground, since that pulls the background down.
fn glows(objects: &Objects, scene: &Scene, background: Option<usize>) -> Vec<bool> {
    let (glow, cell) = (scene.ground.glow(scene.background(background)), scene.cell);
    let mut glowing = vec![0; objects.extents.len()];
    for (y, run) in objects.runs() {
        let cells = glow.row(y / cell);
        glowing[run.object()] += run.columns().filter(|x| cells[x / cell] == 1).count();
    }
    // Where most of the ground has fired, it is the inside of a large object.
    let ground = scene.ground.cells.data.iter().filter(|&&is_ground| is_ground == 1).count() * cell * cell;
    let is_background = 2 * glowing.iter().sum::<usize>() < ground;
    let is_glow =
        |(pixels, extent): (usize, &Extent)| is_background && pixels as f32 > GLOW_AREA * extent.area as f32;
    glowing.into_iter().zip(&objects.extents).map(is_glow).collect()
}

/// Which objects are both far smaller and fainter than a typical one, glows aside. The local gain lifts
/// such grain and debris over the level, where they hardly change the mask but swamp the count.
fn specks(
    objects: &Objects,
    is_glow: &[bool],
    scene: &Scene,
    background: Option<usize>,
    noise: f32,
) -> Vec<bool> {
    let heights = |image: &Plane| {
        let above_background = |(extent, peak): (&Extent, f32)| {
            let first = (extent.first as usize, extent.top as usize);
            peak - scene.smooth[first] + scene.height_at(first, background)
        };
        objects.extents.iter().zip(objects.fold(image, f32::MIN, larger)).map(above_background).collect()
    };
    let [sharp, smooth]: [Vec<f32>; 2] = [&scene.sharp, &scene.smooth].map(heights);
    let areas: Vec<f32> = objects
        .extents
        .iter()
        .zip(is_glow)
        .map(|(extent, &is_glow)| if is_glow { 0.0 } else { extent.area as f32 })
        .collect();
    // Geometric means over the mask's pixels, which many specks cannot drag down.
    let total: f32 = areas.iter().sum();
    let typical = |values: &[f32]| {
        areas.iter().zip(values).map(|(area, value)| area / total * value.max(1e-6).ln()).sum::<f32>().exp()
    };
    let (area, height) = (typical(&areas), typical(&sharp));
    let is_speck = |index: usize| areas[index] < SPECK_AREA * area && sharp[index] < SPECK_HEIGHT * height;
    let is_grain = |index: usize| areas[index] < GRAIN_AREA * area && smooth[index] < GRAIN_HEIGHT * noise;
    (0..areas.len()).map(|index| is_speck(index) || is_grain(index)).collect()
}

/// Removes the objects that a background stroke strikes out.
pub fn strike_out(order: &mut Plane<u8>, level: u8, marks: &[Mark]) {
    let struck: Vec<_> =
        marks.iter().filter(|mark| !mark.object && order[(mark.x, mark.y)] <= level).collect();
    if struck.is_empty() {
        return;
    }
    let mut objects = objects_at(order, level);
    let votes = votes(&objects, marks);
    objects.retain(|index, extent| votes[index][1] == 0 && REACH * votes[index][0] >= extent.area);
    let mut mask = order.map(|_| 0);
    objects.paint(&mut mask, (0, 0), |_| 1);
    let depths = distances(&mask);
    let deepest = objects.fold(&depths, 0, u16::max);
    let mut is_struck = vec![false; deepest.len()];
    for pixel in struck.iter().map(|mark| (mark.x, mark.y)) {
        if let Some(object) = objects.at(pixel) {
            is_struck[object] |= f32::from(depths[pixel]) >= CORE * f32::from(deepest[object]);
        }
    }
    objects.retain(|index, _| is_struck[index]);
    objects.paint(order, (0, 0), |_| NEVER);
}

/// Adds the faint objects that an object stroke lies on, out to about half their height.
pub fn bring_in(order: &mut Plane<u8>, level: u8, marks: &[Mark]) {
    let octave = STEPS_PER_OCTAVE as u8;
    for later in [1, 2, 3].map(|octaves| level + octaves * octave) {
        let is_due = |mark: &&Mark| mark.object && (level + 1..=later).contains(&order[(mark.x, mark.y)]);
        if !marks.iter().any(|mark| is_due(&mark)) {
            continue;
        }
        let mut objects = objects_at(order, later);
        let votes = votes(&objects, marks);
        objects.retain(|index, extent| votes[index][0] == 0 && REACH * votes[index][1] >= extent.area);
        let peaks = objects.fold(order, NEVER, u8::min);
        for (y, run) in objects.runs() {
            let peak = peaks[run.object()];
            if peak > level && peak + octave <= later {
                let advance = peak + octave - level;
                order.row_mut(y)[run.columns()]
                    .iter_mut()
                    .for_each(|step| *step = step.saturating_sub(advance).max(1));
            }
        }
    }
}
