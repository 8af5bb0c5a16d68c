//! The preset `object`: a vote among marker watersheds, each run as two competing pulse waves.

use std::collections::BTreeMap;

use super::SegmentOptions;
use super::firing::{Firing, NEVER};
use super::kernels::{border, quantile, sobel};
use super::objects::distances;
use super::plan::Plan;
use super::slices::{Slices, Tones};
use super::strokes::{BACKGROUND, Mark, OBJECT, impose};
use crate::Result;
use crate::pcnn::waves::spread;
use crate::raster::filter::gaussian;
use crate::raster::resample::{enlarge, reduce};
use crate::raster::{Plane, Rectangle, Sample};

/// The work is done on a copy of the strokes' surroundings, of at most this side.
const SIDE: usize = 256;
/// The blurs at which edges are found, in 128ths of that copy's side.
const BLURS: [f32; 4] = [0.7, 1.2, 2.0, 3.0];
const BINS: usize = 64;
/// Level k holds the pixels that at least 1 − k / 32 of the waves gave to the object.
const LEVELS: u8 = 31;
/// The object carries on into the next slice while this share of its core still looks like it.
const CONTINUITY: f32 = 0.1;

/// A part of a slice, reduced by a whole factor.
#[derive(Clone, Copy)]
struct View {
    window: Rectangle,
    scale: usize,
}

impl View {
    /// The marks with a margin around them, which is `reach` times their extent.
    fn around(marks: &[Mark], reach: f32, size: (usize, usize)) -> Self {
        let span = |along: fn(&Mark) -> usize| {
            marks.iter().map(along).fold((usize::MAX, 0), |(least, most), at| (least.min(at), most.max(at)))
        };
        let ((left, right), (top, bottom)) = (span(|mark| mark.x), span(|mark| mark.y));
        let margin = (reach * (right - left).max(bottom - top).max(16) as f32) as usize;
        let (x, y) = (left.saturating_sub(margin), top.saturating_sub(margin));
        let (width, height) = (size.0.min(right + margin + 1) - x, size.1.min(bottom + margin + 1) - y);
        Self { window: Rectangle { x, y, width, height }, scale: width.max(height).div_ceil(SIDE) }
    }

    /// The view of a slice, or nothing if the slice is too small to hold it.
    fn of(&self, plane: &Plane) -> Option<Plane> {
        let Rectangle { x, y, width, height } = self.window;
        (x + width <= plane.width && y + height <= plane.height)
            .then(|| reduce(&plane.crop(x..x + width, y..y + height), self.scale))
    }

    /// Whether the object comes within `margin` of a side of the view that is not the slice's own.
    fn cuts(&self, votes: &Plane, margin: usize, size: (usize, usize)) -> bool {
        let Rectangle { x, y, width, height } = self.window;
        let inside = (0..votes.data.len()).filter(|&k| votes.data[k] > 0.5);
        inside.map(|k| (k % votes.width, k / votes.width)).any(|(column, row)| {
            (column <= margin && x > 0)
                || (row <= margin && y > 0)
                || (column + margin + 1 >= votes.width && x + width < size.0)
                || (row + margin + 1 >= votes.height && y + height < size.1)
        })
    }

    fn seeds(&self, marks: &[Mark]) -> Plane<u8> {
        let mut seeds =
            Plane::filled(self.window.width.div_ceil(self.scale), self.window.height.div_ceil(self.scale), 0);
        for mark in marks {
            let seed =
                &mut seeds[((mark.x - self.window.x) / self.scale, (mark.y - self.window.y) / self.scale)];
            *seed = if mark.object { OBJECT } else { BACKGROUND.max(*seed) };
        }
        seeds
    }
}

/// For each grey value, the chance that it is the object's and not the background's.
struct Likeness {
    tones: Tones,
    chances: Vec<f32>,
}

impl Likeness {
    fn bin(tones: Tones, value: f32) -> usize {
        ((tones.of(value) * BINS as f32) as usize).min(BINS - 1)
    }

    fn learn(grey: &Plane, seeds: &Plane<u8>) -> Self {
        let tones = Tones::new(grey.range(), true);
        let [object, background] = [OBJECT, BACKGROUND].map(|kind| {
            let mut counts = Plane::filled(BINS, 1, 0.0);
            let marked = grey.data.iter().zip(&seeds.data).filter(|pair| *pair.1 == kind);
            marked.for_each(|(&value, _)| counts.data[Self::bin(tones, value)] += 1.0);
            let total = counts.data.iter().sum::<f32>().max(1.0);
            gaussian(&counts, 1.5).map(|count| count / total + 0.002)
        });
        Self {
            tones,
            chances: object.zip_map(&background, |object, background| object / (object + background)).data,
        }
    }

    fn apply(&self, grey: &Plane) -> Plane {
        grey.map(|value| self.chances[Self::bin(self.tones, value)])
    }
}

fn unit(grey: &Plane) -> f32 {
    grey.width.max(grey.height) as f32 / 128.0
}

fn denoise(grey: &Plane) -> Plane {
    gaussian(grey, BLURS[0] * unit(grey))
}

/// The share of the watersheds that give each pixel to the object. They differ in their blur, and
/// in whether they also heed the edges of the likeness, so that no one gap in an edge decides.
fn vote(grey: &Plane, seeds: &Plane<u8>) -> Plane {
    let likeness = Likeness::learn(&denoise(grey), seeds).apply(&denoise(grey));
    let grey = Tones::new(grey.range(), true).apply(grey);
    // An outline is likelier between the two kinds of stroke than right beside one.
    let [near, far] =
        [OBJECT, BACKGROUND].map(|kind| distances(&seeds.map(|seed| u8::from(seed != kind))).map(f32::from));
    let between = near.zip_map(&far, |near, far| 1.5 - (near - far).abs() / (near + far));
    let mut votes = grey.map(|_| 0.0);
    for blur in BLURS {
        let [edges, unlike] = [&grey, &likeness].map(|plane| {
            let gradient = sobel(&gaussian(plane, blur * unit(&grey)));
            let mean = gradient.mean().max(1e-12);
            gradient.zip_map(&between, |gradient, between| between * gradient / mean)
        });
        for heed in [0.0, 1.0] {
            let mut resistance = edges.zip_map(&unlike, |edges, unlike| {
                u8::from_f32(255.0 - 255.0 / (1.0 + (edges + heed * unlike) / 2.0))
            });
            resistance.zip_update(seeds, |resistance, seed| if seed == 0 { resistance } else { 0 });
            let mut waves = seeds.clone();
            spread(&mut waves, &resistance);
            votes.zip_update(&waves, |votes, wave| {
                votes + f32::from(wave == OBJECT) / (2 * BLURS.len()) as f32
            });
        }
    }
    gaussian(&votes, 2.0 * unit(&grey))
}

/// Whether the outline's gradient is well above the typical one.
fn lies_on_edges(votes: &Plane, grey: &Plane) -> bool {
    let mut gradient = sobel(&gaussian(grey, 2.0 * unit(grey))).data;
    let on_outline = gradient.iter().zip(&votes.data).filter(|(_, share)| (0.4..0.6).contains(*share));
    quantile(&mut on_outline.map(|pair| *pair.0).collect::<Vec<_>>(), 0.3)
        >= 2.0 * quantile(&mut gradient, 0.5)
}

/// Outlines the marked object. The view widens for as long as the object reaches its border.
fn outline(plane: &Plane, marks: &[Mark]) -> (View, Plane) {
    let is_enclosed = marks.iter().any(|mark| !mark.object);
    let mut reach = if is_enclosed { 0.25 } else { 2.0 };
    loop {
        let view = View::around(marks, reach, plane.size());
        let mut seeds = view.seeds(marks);
        if !is_enclosed {
            border(seeds.size()).for_each(|pixel| seeds[pixel] = BACKGROUND.max(seeds[pixel]));
        }
        let grey = view.of(plane).expect("the view is of this plane");
        let votes = vote(&grey, &seeds);
        // Against a border of background, an object that does not fit ends short of it, or on no edge.
        let fits = match is_enclosed {
            true => !view.cuts(&votes, 0, plane.size()),
            false => {
                !view.cuts(&votes, (8.0 * unit(&grey)) as usize, plane.size()) && lies_on_edges(&votes, &grey)
            }
        };
        if fits || (view.window.width, view.window.height) == plane.size() {
            return (view, votes);
        }
        reach *= 2.0;
    }
}

/// Seeds from a neighbouring slice's votes: its inside for the object, and a distant ring for the background.
fn inherited_seeds(votes: &Plane) -> Plane<u8> {
    let inside = votes.map(|share| u8::from(share > 0.5));
    let outside = distances(&inside.map(|inside| inside ^ 1));
    let reach = distances(&inside).data.into_iter().max().unwrap_or(0).max(24);
    inside.zip_map(&outside, |inside, distance| {
        if inside == 1 {
            OBJECT
        } else if distance > reach {
            BACKGROUND
        } else {
            0
        }
    })
}

/// Follows an object from a marked slice through the unmarked ones on one side, until it ends.
async fn follow(
    slices: &mut Slices,
    marks: &[Vec<Mark>],
    from: usize,
    step: isize,
    found: &mut BTreeMap<usize, Vec<(View, Plane)>>,
) -> Result<()> {
    let (view, mut votes) = found[&from][0].clone();
    let grey = denoise(&view.of(&slices.grey(from).await?.plane).expect("the view is of this slice"));
    let likeness = Likeness::learn(&grey, &votes.map(|share| if share > 0.5 { OBJECT } else { BACKGROUND }));
    let mut slice = from.wrapping_add_signed(step);
    while marks.get(slice).is_some_and(Vec::is_empty) {
        let Some(grey) = view.of(&slices.grey(slice).await?.plane) else { break };
        let mut seeds = inherited_seeds(&votes);
        let count = |seeds: &Plane<u8>| seeds.data.iter().filter(|&&seed| seed == OBJECT).count() as f32;
        let before = count(&seeds);
        let alike = gaussian(&likeness.apply(&denoise(&grey)), unit(&grey));
        seeds.zip_update(&alike, |seed, alike| match seed {
            OBJECT if alike > 0.7 => OBJECT,
            _ if alike < 0.2 => BACKGROUND,
            OBJECT => 0,
            _ => seed,
        });
        if count(&seeds) <= CONTINUITY * before {
            break;
        }
        votes = vote(&grey, &seeds);
        found.entry(slice).or_default().push((view, votes.clone()));
        slice = slice.wrapping_add_signed(step);
    }
    Ok(())
}

/// Whether the first marked object is brighter than its slice. The waves do not depend on it.
pub async fn is_bright(slices: &mut Slices, marks: &[Vec<Mark>]) -> Result<bool> {
    let Some(slice) = marks.iter().position(|marks| marks.iter().any(|mark| mark.object)) else {
        return Ok(true);
    };
    let plane = &slices.grey(slice).await?.plane;
    let on_object = marks[slice].iter().filter(|mark| mark.object).map(|mark| plane[(mark.x, mark.y)]);
    Ok(quantile(&mut on_object.collect::<Vec<_>>(), 0.5) >= plane.mean())
}

pub async fn plan(
    slices: &mut Slices,
    bright: bool,
    marks: Vec<Vec<Mark>>,
    options: &SegmentOptions,
) -> Result<Plan> {
    options.given([])?;
    let mut found = BTreeMap::new();
    for slice in (0..marks.len()).filter(|&slice| marks[slice].iter().any(|mark| mark.object)) {
        found.insert(slice, vec![outline(&slices.grey(slice).await?.plane, &marks[slice])]);
        for step in [-1, 1] {
            follow(slices, &marks, slice, step, &mut found).await?;
        }
    }

    let plan = Plan::new(bright, [], [], move |slice, grey| {
        let mut order = grey.plane.map(|_| NEVER);
        for (View { window, scale }, votes) in found.get(&slice).into_iter().flatten() {
            for (y, shares) in (window.y..).zip(enlarge(votes, *scale, (window.width, window.height)).rows())
            {
                for (step, share) in order.row_mut(y)[window.x..].iter_mut().zip(shares) {
                    let own = u8::from_f32((1.0 - share) * f32::from(LEVELS + 1) + 0.5).max(1);
                    *step = if own > LEVELS { *step } else { own.min(*step) };
                }
            }
        }
        impose(&mut order, &marks[slice]);
        Firing::once(order)
    });
    Ok(Plan { levels: LEVELS, level: LEVELS.div_ceil(2), ..plan })
}
