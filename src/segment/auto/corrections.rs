//! What tuning alone cannot settle: specks, and what a stroke asks for.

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

/// Holds back what is both far smaller and fainter than a typical object. The local gain lifts such
/// grain and debris over the level, where they hardly change the mask but swamp the count.
pub fn hold_back_specks(order: &mut Plane<u8>, level: u8, scene: &Scene, background: Option<usize>) {
    let mut objects = objects_at(order, level);
    let peaks = objects.fold(&scene.sharp, f32::MIN, larger);
    let describe = |(extent, peak): (&Extent, &f32)| {
        let first = (extent.first as usize, extent.top as usize);
        (extent.area as f32, peak - scene.smooth[first] + scene.height_at(first, background))
    };
    let sizes: Vec<(f32, f32)> = objects.extents.iter().zip(&peaks).map(describe).collect();
    // Geometric means over the mask's pixels, which many specks cannot drag down.
    let total: f32 = sizes.iter().map(|size| size.0).sum();
    let typical = |of: fn(&(f32, f32)) -> f32| {
        sizes.iter().map(|size| size.0 / total * of(size).max(1e-6).ln()).sum::<f32>().exp()
    };
    let (area, height) = (SPECK_AREA * typical(|size| size.0), SPECK_HEIGHT * typical(|size| size.1));
    objects.retain(|index, _| sizes[index].0 < area && sizes[index].1 < height);
    objects.paint(order, (0, 0), |_| level + 1);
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
