//! What a method decides once, for all the slices.

use serde::Serialize;
use tsify::Tsify;

use super::firing::Firing;
use super::slices::{Grey, Slices};
use super::strokes::Mark;
use super::{Polarity, SegmentOptions, SegmentPreset, classic, paper};
use crate::Result;
use crate::host::{Progress, Stage, report};
use crate::optimize::{Generation, Optimizer, Search};

/// A value that the method chose.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct TunedParameter {
    pub name: String,
    pub value: f64,
}

/// Turns a slice, given with its number, into its firing.
type Fire = dyn Fn(usize, &Grey) -> Firing;

pub struct Plan {
    pub fire: Box<Fire>,
    /// The size of a firing.
    pub bytes_per_pixel: usize,
    pub bright: bool,
    /// How many steps the firing has, and the one that the method would take.
    pub levels: u8,
    pub level: u8,
    pub parameters: Vec<TunedParameter>,
    /// The best and the mean affinity of each generation.
    pub affinity: Vec<(f64, f64)>,
}

impl Plan {
    /// A plan with a single level.
    pub fn new(
        bright: bool,
        parameters: &[(&str, f64)],
        fire: impl Fn(usize, &Grey) -> Firing + 'static,
    ) -> Self {
        let parameters =
            parameters.iter().map(|&(name, value)| TunedParameter { name: name.into(), value }).collect();
        Self {
            fire: Box::new(fire),
            bytes_per_pixel: 1,
            bright,
            levels: 1,
            level: 1,
            parameters,
            affinity: Vec::new(),
        }
    }

    pub async fn make(slices: &mut Slices, marks: Vec<Vec<Mark>>, options: &SegmentOptions) -> Result<Self> {
        let bright = options.polarity != Polarity::Dark;
        let _ = marks;
        match options.preset {
            SegmentPreset::Paper => paper::tuned(slices, bright, options, &options.immune).await,
            SegmentPreset::PsoPcnn => paper::tuned(slices, bright, options, &options.swarm).await,
            SegmentPreset::Pcnn => paper::hand_set(slices, bright, options.network).await,
            SegmentPreset::Otsu | SegmentPreset::Auto | SegmentPreset::Object => {
                classic::global(slices, bright, 256, classic::Histogram::otsu).await
            }
            SegmentPreset::MaxEntropy => {
                classic::global(slices, bright, 256, classic::Histogram::kapur).await
            }
            SegmentPreset::CrossEntropy => {
                classic::global(slices, bright, 1 << 16, classic::Histogram::li).await
            }
            SegmentPreset::RegionConsistency => {
                classic::global(slices, bright, 256, classic::Histogram::most_uniform).await
            }
            SegmentPreset::Watershed => classic::watershed(slices, bright).await,
            SegmentPreset::Sauvola => Ok(classic::sauvola(slices, bright, options.sauvola)),
        }
    }
}

/// Runs a search and reports its progress. Gives the last generation, and the affinity of each.
pub fn tune<const N: usize>(
    optimizer: &impl Optimizer,
    search: Search<N>,
) -> (Generation<N>, Vec<(f64, f64)>) {
    let mut history = Vec::new();
    let generations = optimizer.maximize(search).inspect(|generation| {
        let affinity = (generation.best.value, generation.mean());
        let total = optimizer.generations();
        report(&Progress {
            stage: Stage::Tuning,
            done: history.len(),
            total,
            affinity: Some(affinity),
            preview: None,
        });
        history.push(affinity);
    });
    (generations.last().expect("there is always a first generation"), history)
}

/// The item of highest score, the first on a tie.
pub fn best<T>(scored: impl IntoIterator<Item = (T, f64)>) -> Option<(T, f64)> {
    scored.into_iter().reduce(|best, next| if next.1 > best.1 { next } else { best })
}
