//! Finding how one frame moved against another, from their luma, coarse to fine.

mod features;
mod refine;

pub use features::Features;
use features::Level;
use refine::refine;

use super::Alignment;
use super::geometry::Map;

/// Once aligned, frames that differ only in focus have a likeness above this, and two sensors do not.
pub const ONE_SENSOR: f32 = 0.8;
/// Below this likeness, frames have not been brought into line.
pub const IN_LINE: f32 = 0.65;
/// Defocus alone makes an estimator report motion, so a warp counts only if it leaves less than this
/// share of the squared difference.
const WARP_HELPS: f32 = 0.5;
/// Shares of the diagonal. End to end, registered stacks seem to drift by up to 0.3 %, and moving
/// ones by 0.6 % or more. Detail that fills the frame has a radius of 0.29.
const DRIFT: f64 = 0.004;
const LONE_SUBJECT: f64 = 0.2;
/// Images shorter than this, in the features' pixels, are too small to align.
const SMALLEST: usize = 12;

pub struct Motion {
    /// From the fixed frame's points to the moving one's, in the features' pixels.
    pub map: Map,
    /// Whether the frames really moved.
    pub is_real: bool,
    /// [`Features::likeness`] under the map. `None` if the frames hold nothing to go by.
    pub likeness: Option<f32>,
}

pub fn estimate(fixed: &Features, moving: &Features, model: Alignment) -> Motion {
    let (width, height) = fixed.size();
    let is_telling = width.min(height) >= SMALLEST && !fixed.is_blank() && !moving.is_blank();
    let still = Motion {
        map: Map::IDENTITY,
        is_real: false,
        likeness: is_telling.then(|| fixed.likeness(moving, &Map::IDENTITY)),
    };
    if !is_telling || model == Alignment::Off {
        return still;
    }
    let levels: Vec<(&Level, &Level)> = fixed.levels.iter().zip(&moving.levels).rev().collect();
    let descend = |start: Map| {
        let mut map = start;
        for (depth, (fixed, moving)) in levels.iter().enumerate() {
            // The coarsest level has too few pixels to tell shear or perspective from noise.
            let model = if depth == 0 && levels.len() > 1 { simpler(model) } else { model };
            map = refine(fixed, moving, map, model, 20);
        }
        (map, fixed.likeness(moving, &map))
    };
    let mismatch = |map: &Map, (fixed, moving): (&Level, &Level)| fixed.mismatch(moving, map);
    let middle = levels[levels.len().min(2) - 1];

    let (mut map, mut likeness) = descend(Map::IDENTITY);
    if mismatch(&map, middle) > 0.3 || likeness < ONE_SENSOR {
        let (other, other_likeness) = descend(search(levels[0], simpler(model)));
        if mismatch(&other, middle) < 0.8 * mismatch(&map, middle) {
            (map, likeness) = (other, other_likeness);
        }
    }
    // Sliding one sharp line onto another can suit the finest level, but not the others.
    let hurts = |&level: &(&Level, &Level)| mismatch(&map, level) > mismatch(&Map::IDENTITY, level) + 0.05;
    if likeness < IN_LINE || levels.iter().any(hurts) {
        return still;
    }
    // On a lone bright object, the spread of defocus looks like a change of scale.
    let (left, left_by_spread) = (fixed.left_by(moving, &map), fixed.left_by_spread(moving));
    if left_by_spread < (4.0 * left).min(0.75) {
        return still;
    }
    Motion { map, is_real: left < WARP_HELPS, likeness: Some(likeness) }
}

/// Whether small steps have added up to a motion between two frames, and the frames bear it out.
pub fn has_drifted(fixed: &Features, moving: &Features, map: &Map) -> bool {
    let diagonal = (fixed.size().0 as f64).hypot(fixed.size().1 as f64);
    let (centre, radius) = fixed.subject();
    // Defocus swells or shrinks a lone object, so only its shift can be trusted.
    let travel = if radius < LONE_SUBJECT * diagonal { map.travel(centre) } else { map.reach(fixed.size()) };
    travel > DRIFT * diagonal && fixed.left_by(moving, map) < 0.95
}

fn simpler(model: Alignment) -> Alignment {
    if model == Alignment::Shift { model } else { Alignment::Similarity }
}

/// The best of many starts, for frames that moved too far to be pulled together from where they lie.
fn search((fixed, moving): (&Level, &Level), model: Alignment) -> Map {
    let (width, height) = fixed.full_size();
    let scales: &[f64] = if model == Alignment::Shift { &[1.0] } else { &[1.0, 0.91, 1.1, 0.83, 1.2] };
    let shifts = (-4..=4).flat_map(|x| (-4..=4).map(move |y| (f64::from(x) * 0.05, f64::from(y) * 0.05)));
    let starts = shifts.flat_map(|(x, y)| {
        let about_centre = move |&scale| {
            let to_centre = Map::shift(-width / 2.0, -height / 2.0);
            to_centre
                .then(&Map::scaling(scale, scale))
                .then(&Map::shift((0.5 + x) * width, (0.5 + y) * height))
        };
        scales.iter().map(about_centre)
    });
    let ranked = |maps: &mut dyn Iterator<Item = Map>| {
        let mut scored: Vec<(f32, Map)> = maps.map(|map| (fixed.mismatch(moving, &map), map)).collect();
        scored.sort_by(|a, b| a.0.total_cmp(&b.0));
        scored.into_iter().map(|(_, map)| map)
    };
    let mut refined = ranked(&mut { starts }).take(6).map(|start| refine(fixed, moving, start, model, 12));
    ranked(&mut refined).next().unwrap_or(Map::IDENTITY)
}
