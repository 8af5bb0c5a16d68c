//! What alignment looks at: structure at each scale, with exposure and sharpness evened out.

use serde::{Deserialize, Serialize};

use crate::fuse::geometry::{Map, Point};
use crate::fuse::warp::bilinear;
use crate::raster::filter::{box_mean, gaussian};
use crate::raster::resample::{reduce, resize};
use crate::raster::{Plane, Size};

/// Levels are halved until their longer side is at most this.
const COARSEST: usize = 56;
/// The side of the thumbnails that tell whether two images show the same thing.
const THUMBNAIL: usize = 32;
/// The most points of a level that are compared.
const MOST_POINTS: usize = 24_000;

#[derive(Serialize, Deserialize)]
pub struct Features {
    /// From fine to coarse.
    pub(super) levels: Vec<Level>,
    thumbnail: Plane,
    size: Size,
    blank: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Level {
    /// Band-passed luma, divided by its local strength.
    pub detail: Plane,
    /// The smooth luma that the band-pass left.
    pub ground: Plane,
    /// How many of the full plane's pixels one of this level's spans.
    pub factor: f64,
}

impl Features {
    pub fn of(luma: &Plane) -> Self {
        let (mut plane, mut factor) = (luma.clone(), 1.0);
        let mut levels = vec![Level::of(&plane, factor)];
        while plane.width.max(plane.height) > COARSEST && plane.width.min(plane.height) >= 24 {
            (plane, factor) = (reduce(&gaussian(&plane, 0.7), 2), factor * 2.0);
            levels.push(Level::of(&plane, factor));
        }
        let thumbnail = resize(&plane, (THUMBNAIL, THUMBNAIL));
        Self { levels, blank: is_blank(luma), thumbnail, size: luma.size() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub(super) fn is_blank(&self) -> bool {
        self.blank
    }

    /// The centre of the frame's detail, and its root-mean-square distance from there.
    pub(super) fn subject(&self) -> (Point, f64) {
        let level = &self.levels[0];
        let mut sums = [f64::MIN_POSITIVE; 4];
        for (x, y) in level.points() {
            let (weight, x, y) = (f64::from(level.detail[(x, y)]).powi(2), x as f64, y as f64);
            sums.iter_mut().zip([1.0, x, y, x * x + y * y]).for_each(|(sum, term)| *sum += weight * term);
        }
        let [_, x, y, squares] = sums.map(|sum| sum / sums[0]);
        ((x, y), (squares - x * x - y * y).sqrt())
    }

    fn least_over_levels(&self, other: &Self, share: impl Fn(&Level, &Level) -> f32) -> f32 {
        // The coarsest level has too few pixels to go by.
        let levels = self.levels.iter().zip(&other.levels).take((self.levels.len() - 1).max(1));
        levels.map(|(own, other)| share(own, other)).fold(1.0, f32::min)
    }

    /// The least share of the frames' difference that the map leaves, at any level.
    pub(super) fn left_by(&self, other: &Self, map: &Map) -> f32 {
        self.least_over_levels(other, |own, other| {
            own.mismatch(other, map) / own.mismatch(other, &Map::IDENTITY)
        })
    }

    /// The same for moving every edge towards its dark side, as defocus does.
    pub(super) fn left_by_spread(&self, other: &Self) -> f32 {
        self.least_over_levels(other, |own, other| {
            let (mut spreads, mut differences, mut cross) = (f32::MIN_POSITIVE, f32::MIN_POSITIVE, 0.0);
            for (x, y) in own.points() {
                let slope = |a: &Plane, b: &Plane| {
                    let sum = |at| a[at] + b[at];
                    (sum((x + 1, y)) - sum((x - 1, y)), sum((x, y + 1)) - sum((x, y - 1)))
                };
                let (edge, uphill) = (slope(&own.detail, &other.detail), slope(&own.ground, &other.ground));
                let spread = (edge.0 * uphill.0 + edge.1 * uphill.1)
                    / (uphill.0.powi(2) + uphill.1.powi(2) + 1e-30).sqrt();
                let difference = other.detail[(x, y)] - own.detail[(x, y)];
                (spreads, differences, cross) = (
                    spreads + spread * spread,
                    differences + difference * difference,
                    cross + spread * difference,
                );
            }
            1.0 - cross * cross / (spreads * differences)
        })
    }

    /// The correlation of two thumbnails' gradients, where the map makes them overlap. Defocus
    /// hardly changes it, but a different sensor does.
    pub fn likeness(&self, other: &Self, map: &Map) -> f32 {
        let side = (THUMBNAIL, THUMBNAIL);
        let map = Map::stretching(side, self.size).then(map).then(&Map::stretching(other.size, side));
        let seen = Plane::from_fn(THUMBNAIL, THUMBNAIL, |x, y| {
            let point = map.apply((x as f64 + 0.5, y as f64 + 0.5));
            if is_inside(point, side) { bilinear(&other.thumbnail, point) } else { f32::NAN }
        });
        let (mut cross, mut own, mut others, mut count) = (0.0, 0.0, 0.0, 0);
        for (x, y) in (1..THUMBNAIL).flat_map(|x| (1..THUMBNAIL).map(move |y| (x, y))) {
            for before in [(x - 1, y), (x, y - 1)] {
                let [a, b] = [&self.thumbnail, &seen].map(|plane| f64::from(plane[(x, y)] - plane[before]));
                if b.is_finite() {
                    (cross, own, others, count) = (cross + a * b, own + a * a, others + b * b, count + 1);
                }
            }
        }
        let overlaps_by_half = count >= (THUMBNAIL - 1).pow(2);
        if overlaps_by_half && cross > 0.0 { (cross / (own * others).sqrt()) as f32 } else { 0.0 }
    }
}

/// Whether an image holds no more coarse structure than averaging its grain would leave.
fn is_blank(luma: &Plane) -> bool {
    let roughness = |plane: &Plane| crate::fuse::activity::gradient_energy(plane).mean().sqrt();
    let factor = (luma.width.max(luma.height) / THUMBNAIL).max(2);
    roughness(&reduce(luma, factor)) * factor as f32 <= 1.3 * roughness(luma)
}

pub(super) fn is_inside((x, y): Point, (width, height): Size) -> bool {
    x >= 0.5 && y >= 0.5 && x <= width as f64 - 0.5 && y <= height as f64 - 0.5
}

impl Level {
    fn of(luma: &Plane, factor: f64) -> Self {
        let mut detail = gaussian(luma, 1.0);
        let ground = box_mean(&detail, 4);
        detail.zip_update(&ground, |fine, ground| fine - ground);
        let strength = box_mean(&detail.map(|value| value * value), 5);
        // The floor keeps the grain of flat areas from counting as much as real edges.
        let floor = (0.2 * strength.mean()).max(f32::MIN_POSITIVE);
        detail.zip_update(&strength, |detail, strength| detail / (strength + floor).sqrt());
        Self { detail, ground, factor }
    }

    pub fn full_size(&self) -> (f64, f64) {
        (self.detail.width as f64 * self.factor, self.detail.height as f64 * self.factor)
    }

    /// An even scatter of the pixels that have four neighbours.
    pub fn points(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (width, height) = self.detail.size();
        let step = ((width * height) as f32 / MOST_POINTS as f32).sqrt().ceil() as usize;
        let row = move |(index, y): (usize, usize)| {
            (1 + index % step..width - 1).step_by(step).map(move |x| (x, y))
        };
        (1..height - 1).step_by(step).enumerate().flat_map(row)
    }

    /// The squared difference from another level, as a share of their energy: 0 for equal ones and
    /// about 1 for unrelated ones. The map is between the full planes.
    pub fn mismatch(&self, other: &Self, map: &Map) -> f32 {
        let map = map.reduced(self.factor);
        let (mut difference, mut energy, mut inside, mut all) = (0.0, f32::MIN_POSITIVE, 0, 0);
        for (x, y) in self.points() {
            let point = map.apply((x as f64 + 0.5, y as f64 + 0.5));
            all += 1;
            if is_inside(point, other.detail.size()) {
                let (a, b) = (self.detail[(x, y)], bilinear(&other.detail, point));
                (difference, energy, inside) =
                    (difference + (a - b).powi(2), energy + a * a + b * b, inside + 1);
            }
        }
        if 2 * inside >= all { difference / energy } else { 2.0 }
    }
}
