//! What a stroke changes where tuning alone could not satisfy it.

use crate::pcnn::linking::STEPS_PER_OCTAVE;
use crate::raster::Plane;
use crate::segment::firing::NEVER;
use crate::segment::objects::{Connectivity, Objects, distances};
use crate::segment::strokes::Mark;

/// A stroke through this share of an object's depth means the object, not its rim or a neck.
const CORE: f32 = 0.7;
/// A stroke speaks for an object of up to so many times its own pixels.
const REACH: u32 = 50;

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
