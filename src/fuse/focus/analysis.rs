//! The first pass over a stack: each frame is aligned to its neighbour, outwards from the middle,
//! and enters the contest for the sharpest. Only a few frames' surveys are held at any time.

use std::rc::Rc;

use futures_util::TryStreamExt;

use super::depth::{Contest, Yardstick};
use super::exposure::relative_gain;
use super::survey::{CELL, Survey, Surveyor, block_for};
use crate::Result;
use crate::fuse::align;
use crate::fuse::geometry::{Map, corners};
use crate::fuse::input::Input;
use crate::fuse::{Alignment, FocusOptions};
use crate::host::{self, Progress, Stage};
use crate::raster::{Rectangle, Size};

/// A frame may not crop the result to less than this share of its area.
const LEAST_AREA: f64 = 0.25;
/// Drawing previews more often would slow the work more than it tells.
const PREVIEW_MS: f64 = 400.0;

pub struct Analysis {
    /// With their maps from the reference frame, their gains, and why any was left out.
    pub inputs: Vec<Input>,
    /// The positions of the frames that are used, by rank. The reference is first.
    pub ranking: Vec<usize>,
    /// That of the two neighbours that are most alike.
    pub likeness: f32,
    pub contest: Contest,
    pub yardstick: Yardstick,
    /// The part of the reference frame that every frame covers, if they are aligned.
    pub common: Option<Rectangle>,
}

/// A frame at the end of the chain.
#[derive(Clone)]
struct Link {
    survey: Rc<Survey>,
    /// From the reference, in blocks.
    map: Map,
    gain: [f32; 3],
}

/// `skip` moves the reference off the middle, for when the frame there is the odd one out.
pub async fn analyse(
    mut inputs: Vec<Input>,
    options: &FocusOptions,
    surveyor: &Surveyor,
    skip: usize,
) -> Result<Analysis> {
    let (count, size) = (inputs.len(), inputs[0].frame.layout.size());
    Stage::Analysing.report(0, count);

    // The content of the middle frames says which way is up, so that reversing the stack changes nothing.
    let middle: Vec<usize> = (count / 2 - 1..=count.div_ceil(2)).collect();
    let first: Vec<Rc<Survey>> = surveyor.survey(&inputs, &middle).try_collect().await?;
    let mut order: Vec<usize> = (0..count).collect();
    if first[0].signature() > first[first.len() - 1].signature() {
        order.reverse();
    }
    let (below, above) = order.split_at(count / 2 - skip);
    let queue: Vec<usize> = above.iter().chain(below.iter().rev()).copied().collect();
    let others: Vec<usize> = queue.iter().copied().filter(|position| !middle.contains(position)).collect();
    let mut surveys = surveyor.survey(&inputs, &others);

    let yardstick = Yardstick::of(&first[order[middle[0]] - middle[0]], &first[order[middle[1]] - middle[0]]);
    let mut first: Vec<Option<Rc<Survey>>> = first.into_iter().map(Some).collect();
    let mut chain: Option<Chain> = None;
    let mut previewed = host::now();
    for (done, &position) in queue.iter().enumerate() {
        let survey = match middle.iter().position(|&held| held == position) {
            Some(held) => first[held].take(),
            None => surveys.try_next().await?,
        };
        let survey = survey.expect("each frame is surveyed once");
        let chain = chain.get_or_insert_with(|| Chain::new(&survey, size, options, yardstick));
        match chain.add(survey, usize::from(done >= above.len()), done + 1 == count) {
            Ok(link) => {
                chain.ranking.push(position);
                (inputs[position].to_frame, inputs[position].gain) =
                    (link.map.reduced(1.0 / chain.block as f64), link.gain);
            }
            Err(reason) => inputs[position].left_out = Some(reason.to_owned()),
        }
        let preview = (done + 1 == count || host::now() - previewed > PREVIEW_MS).then(|| {
            previewed = host::now();
            chain.still.as_ref().unwrap_or(&chain.aligned).preview(chain.ends[0].survey.window)
        });
        host::report(&Progress {
            stage: Stage::Analysing,
            done: done + 1,
            total: count,
            affinity: None,
            preview,
        });
    }
    Ok(chain.expect("a stack has frames").finish(inputs))
}

/// The frames so far, each linked to its neighbour.
struct Chain<'a> {
    options: &'a FocusOptions,
    size: Size,
    block: usize,
    yardstick: Yardstick,
    /// The last frame above the reference, and the last below it.
    ends: [Link; 2],
    ranking: Vec<usize>,
    likeness: f32,
    /// Until it is clear that the frames moved, the contest is also run as if they did not.
    still: Option<Contest>,
    aligned: Contest,
    common: Rectangle,
}

impl<'a> Chain<'a> {
    fn new(reference: &Rc<Survey>, size: Size, options: &'a FocusOptions, yardstick: Yardstick) -> Self {
        let link = Link { survey: reference.clone(), map: Map::IDENTITY, gain: [1.0; 3] };
        let contest = || Contest::new(reference.luma.size());
        Self {
            options,
            size,
            block: block_for(size),
            yardstick,
            ends: [link.clone(), link],
            ranking: Vec::new(),
            likeness: 0.0,
            still: (options.align == Alignment::Auto).then(contest),
            aligned: contest(),
            common: Rectangle::whole(size),
        }
    }

    /// Adds a frame to one end, or says why it is left out.
    fn add(
        &mut self,
        survey: Rc<Survey>,
        end: usize,
        is_last: bool,
    ) -> std::result::Result<Link, &'static str> {
        let neighbour = &self.ends[end];
        let mut link = Link { survey, ..neighbour.clone() };
        if !self.ranking.is_empty() {
            let motion =
                align::estimate(&neighbour.survey.features, &link.survey.features, self.options.align);
            let (step, likeness) = (motion.map, motion.likeness.unwrap_or(1.0));
            self.likeness = self.likeness.max(likeness);
            if likeness < align::IN_LINE && self.options.align != Alignment::Off {
                return Err("It does not line up with its neighbour.");
            }
            let moved =
                motion.is_real && !is_slight_breathing(&step.reduced(1.0 / self.block as f64), self.size);
            link.map = neighbour.map.then(&step);
            let common =
                overlap(self.common, &link.map.reduced(1.0 / self.block as f64), self.size, self.block);
            self.common = common.ok_or("It overlaps the other frames too little.")?;
            if self.options.match_exposure {
                let gain =
                    relative_gain(&neighbour.survey, &link.survey, &step.reduced((CELL / self.block) as f64));
                link.gain = std::array::from_fn(|colour| neighbour.gain[colour] * gain[colour]);
            }
            let other_end = &self.ends[1 - end];
            let has_drifted = |back: Map| {
                align::has_drifted(&other_end.survey.features, &link.survey.features, &back.then(&link.map))
            };
            if moved
                || self.still.is_some()
                    && self.ranking.len() >= 2
                    && other_end.map.inverse().is_some_and(has_drifted)
            {
                self.still = None;
            }
        }
        let (rank, sharpness) =
            (self.ranking.len() as u8, self.yardstick.sharpness(&link.survey, link.gain[1]));
        if !is_last || self.still.is_none() {
            self.aligned.enter(rank, &sharpness, &link.survey.luma, &link.map);
        }
        if let Some(still) = &mut self.still {
            still.enter(rank, &sharpness, &link.survey.luma, &Map::IDENTITY);
        }
        self.ends[end] = link.clone();
        Ok(link)
    }

    fn finish(self, mut inputs: Vec<Input>) -> Analysis {
        let moved = self.still.is_none() && inputs.iter().any(|input| input.to_frame != Map::IDENTITY);
        if !moved {
            inputs.iter_mut().for_each(|input| input.to_frame = Map::IDENTITY);
        }
        let contest = self.still.unwrap_or(self.aligned);
        Analysis {
            inputs,
            ranking: self.ranking,
            likeness: self.likeness,
            contest,
            yardstick: self.yardstick,
            common: moved.then_some(self.common),
        }
    }
}

/// Whether a lens on a steady camera changed its magnification by only a few pixels. Between two
/// frames, that shows at most along the seam, where resampling would soften half of the picture.
fn is_slight_breathing(map: &Map, size: Size) -> bool {
    map.travel((size.0 as f64 / 2.0, size.1 as f64 / 2.0)) < 1.5 && map.reach(size) < 7.0
}

/// The part of `common` that a frame covers too, starting on a block, if enough is left.
fn overlap(common: Rectangle, to_frame: &Map, size: Size, block: usize) -> Option<Rectangle> {
    let from_frame = to_frame.inverse()?;
    let [top_left, top_right, bottom_right, bottom_left] =
        corners(size).map(|corner| from_frame.apply(corner));
    let start = |a: f64, b: f64, least: usize| {
        ((a.max(b).min(1e9) - 0.01).ceil() as usize).next_multiple_of(block).max(least)
    };
    let end = |a: f64, b: f64, most: usize| ((a.min(b) + 0.01) as usize).min(most);
    let columns =
        start(top_left.0, bottom_left.0, common.x)..end(top_right.0, bottom_right.0, common.columns().end);
    let rows =
        start(top_left.1, top_right.1, common.y)..end(bottom_left.1, bottom_right.1, common.rows().end);
    let enough = (columns.len() * rows.len()) as f64 >= LEAST_AREA * (size.0 * size.1) as f64;
    enough.then(|| Rectangle { x: columns.start, y: rows.start, width: columns.len(), height: rows.len() })
}
