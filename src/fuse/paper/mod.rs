//! The `paper` preset: a transform times a rule, on whole subbands (Qu et al., Figs. 2 and 5).
//!
//! Once a subband's decision is made, the fusion is linear. So a task takes a few subbands from the
//! sources to its share of the result, and the shares are added.

mod inspect;
mod rule;

use std::ops::Range;

use futures_util::TryStreamExt;
pub(super) use inspect::inspect;
use rule::{Rule, select};
use serde::{Deserialize, Serialize};

use super::input::{Input, Place, common_size, unify};
use super::patch::{self, Pixel, opacity};
use super::{FuseOptions, Fused};
use crate::host::{self, Stage, Task};
use crate::raster::{LUMA_WEIGHTS, Plane, Raster, Rectangle};
use crate::transform::TransformSpec;
use crate::{Error, ErrorCode, Result};

/// Whole subbands of every source are in memory at once, which limits their size and their number.
const MAX_PIXELS: u64 = 16 << 20;
const MAX_TOTAL_PIXELS: u64 = 48 << 20;
/// Large tasks repeat less of the transform, and smaller ones at the end let the cores finish together.
const SUBBANDS_PER_TASK: usize = 8;

/// The sources and the method.
#[derive(Clone, Serialize, Deserialize)]
struct Job {
    sources: Vec<Raster>,
    transform: TransformSpec,
    rule: Rule,
}

pub(super) fn transform_of(options: &FuseOptions) -> TransformSpec {
    TransformSpec {
        kind: options.transform,
        levels: options.paper.levels.clone().unwrap_or_else(|| options.transform.default_levels()),
        pyramid: options.paper.pyramid,
        directional: options.paper.directional,
    }
}

impl Job {
    async fn new(inputs: &[Input], options: &FuseOptions) -> Result<Self> {
        let size = inputs[0].frame.layout.size();
        let reads = inputs.iter().map(|input| Place(input.clone(), size));
        let sources = host::in_order(reads, 16 * size.0 * size.1).try_collect().await?;
        let transform = transform_of(options);
        // The paper's figures count an undivided coarsest scale as low-pass too.
        let averaged = 1 + usize::from(transform.kind.has_directional_bank() && transform.levels[0] == 0);
        Ok(Self { sources, transform, rule: Rule::new(options.rule, &options.paper, averaged) })
    }

    fn components(&self) -> usize {
        self.sources.iter().map(|source| source.layout().colours()).fold(1, usize::max)
    }

    /// Each source's luma (component 0), red less luma (1) or blue less luma (2). Where a source is
    /// transparent or NaN it takes another's values, so that choosing it changes nothing.
    fn component(&self, component: usize) -> Vec<Plane> {
        let plane_of = |source: &Raster| match component {
            0 => source.luma(),
            _ if source.channels < 3 => Plane::filled(source.width, source.height, 0.0),
            _ => source.channel(2 * component - 2).zip_map(&source.luma(), |colour, luma| colour - luma),
        };
        let mut planes: Vec<Plane> = self.sources.iter().map(plane_of).collect();
        let known: Vec<_> = self.sources.iter().map(Raster::known_pixels).collect();
        if known.iter().all(Option::is_none) {
            return planes;
        }
        let is_known = |source: usize, x, y| known[source].as_ref().is_none_or(|known| known[(x, y)] != 0);
        let (width, height) = planes[0].size();
        let donors =
            Plane::from_fn(width, height, |x, y| (0..known.len()).find(|&source| is_known(source, x, y)));
        let mut common = Plane::from_fn(width, height, |x, y| planes[donors[(x, y)].unwrap_or(0)][(x, y)]);
        common.fill_unknown(&donors.map(|donor| u8::from(donor.is_some())));
        for (source, plane) in planes.iter_mut().enumerate() {
            *plane = Plane::from_fn(width, height, |x, y| {
                if is_known(source, x, y) { plane[(x, y)] } else { common[(x, y)] }
            });
        }
        planes
    }
}

/// What some subbands add to the result's luma, and to the first source's chroma.
#[derive(Serialize, Deserialize)]
pub struct Share {
    job: Job,
    subbands: Range<usize>,
}

impl Task for Share {
    type Output = Vec<Plane>;

    async fn run(self) -> Result<Vec<Plane>> {
        let Self { job, subbands } = self;
        let transform = job.transform.build();
        let size = job.sources[0].layout().size();
        let mut decisions = Vec::new();
        let luma = transform.walk(size, job.component(0), subbands.clone(), &mut |index, planes| {
            decisions.push(job.rule.decide(index, &planes));
            select(&decisions[index - subbands.start], planes)
        });
        // Chroma follows luma's decisions, so only each source's difference from the first is transformed.
        let chroma = (1..job.components()).map(|component| {
            let mut others = job.component(component);
            let first = others.remove(0);
            others.iter_mut().for_each(|other| other.zip_update(&first, |own, first| own - first));
            drop(first);
            transform.walk(size, others, subbands.clone(), &mut |index, mut planes| {
                planes.insert(0, planes[0].map(|_| 0.0));
                select(&decisions[index - subbands.start], planes)
            })
        });
        Ok([luma].into_iter().chain(chroma).flatten().collect())
    }
}

/// The subbands of each task, from fine to coarse. Powers of two keep the directions of a scale together.
fn plan(mut subbands: usize) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    while subbands > 0 {
        let count = 1 << (subbands / 2).clamp(2, SUBBANDS_PER_TASK).ilog2();
        parts.push(subbands.saturating_sub(count)..subbands);
        subbands = subbands.saturating_sub(count);
    }
    parts
}

pub(super) async fn fuse(mut inputs: Vec<Input>, options: &FuseOptions) -> Result<Fused> {
    let size =
        common_size(inputs.iter().map(|input| &input.frame), "The paper's method needs images of one size.")?;
    let layout = unify(&mut inputs, size, false);
    layout
        .check_pixels(MAX_PIXELS, "the paper preset")
        .map_err(|error| error.in_file(&inputs[0].frame.name))?;
    let pixels = size.0 * size.1;
    if pixels as u64 * inputs.len() as u64 > MAX_TOTAL_PIXELS {
        let (count, limit) = (inputs.len(), MAX_TOTAL_PIXELS / 1_000_000);
        let message = format!(
            "{count} frames of this size pass the paper preset's {limit} MP in all. Use fewer, or the focus preset."
        );
        return Err(Error::new(ErrorCode::TooLarge, message));
    }

    Stage::Reading.report(0, inputs.len());
    let job = Job::new(&inputs, options).await?;
    let parts = plan(job.transform.build().subband_names().len());
    let total = parts.len();
    let tasks = parts.into_iter().map(|subbands| Share { job: job.clone(), subbands });
    let mut shares = host::in_order(tasks, pixels * (48 + 20 * inputs.len()));
    let mut sums = vec![Plane::filled(size.0, size.1, 0.0)];
    sums.extend((1..job.components()).map(|chroma| job.component(chroma).swap_remove(0)));
    for done in 0..total {
        Stage::Fusing.report(done, total);
        for (sum, share) in sums.iter_mut().zip(shares.try_next().await?.unwrap_or_default()) {
            sum.zip_update(&share, |sum, share| sum + share);
        }
    }

    let mut image = Raster { metadata: job.sources[0].metadata.clone(), ..Raster::zeros(layout) };
    for strip in patch::strips(size) {
        patch::store(&mut image, (strip.x, strip.y), &compose(&sums, &job.sources, strip));
    }
    Ok(Fused { image, inputs, reference: 0, placed_reference: None, aligned: false, depth: None })
}

/// An area of the result from its components. It is as opaque as the most opaque source.
fn compose(components: &[Plane], sources: &[Raster], area: Rectangle) -> patch::Patch {
    let mut opacities = Plane::filled(area.width, area.height, 0.0);
    for source in sources {
        opacities.zip_update(&patch::load(source, area), |most, pixel| {
            crate::raster::larger(most, opacity(pixel))
        });
    }
    Plane::from_fn(area.width, area.height, |x, y| {
        let component =
            |index: usize| components.get(index).map_or(0.0, |plane| plane[(area.x + x, area.y + y)]);
        let (luma, red, blue) = (component(0), component(1), component(2));
        let green = -(LUMA_WEIGHTS[0] * red + LUMA_WEIGHTS[2] * blue) / LUMA_WEIGHTS[1];
        Pixel::from_array([luma + red, luma + green, luma + blue, opacities[(x, y)]])
    })
}
