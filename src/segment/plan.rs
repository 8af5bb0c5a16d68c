//! What a method decides once, for all the slices.

use super::classic::Histogram;
use super::firing::Firing;
use super::slices::{Grey, Slices};
use super::strokes::Mark;
use super::{Polarity, SegmentOptions, SegmentPreset, TunedParameter, auto, classic, one_object, paper};
use crate::Result;
use crate::host::{Progress, Stage, report};
use crate::metrics::segmentation::Class;
use crate::optimize::{Generation, Optimizer, Search};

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
    pub fn new<const N: usize>(
        bright: bool,
        names: [&str; N],
        values: [f64; N],
        fire: impl Fn(usize, &Grey) -> Firing + 'static,
    ) -> Self {
        let parameters = names
            .into_iter()
            .zip(values)
            .map(|(name, value)| TunedParameter { name: name.into(), value })
            .collect();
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

    pub async fn make(
        slices: &mut Slices,
        memo: &mut auto::Memo,
        marks: Vec<Vec<Mark>>,
        options: &SegmentOptions,
    ) -> Result<Self> {
        let bright = match (options.polarity, marked_polarity(slices, &marks).await?) {
            (Polarity::Auto, Some(bright)) => bright,
            (Polarity::Auto, None) if options.preset == SegmentPreset::Object => {
                one_object::is_bright(slices, &marks).await?
            }
            (Polarity::Auto, None) => memo.polarity(slices).await?,
            (polarity, _) => polarity == Polarity::Bright,
        };
        if options.preset != SegmentPreset::Auto {
            memo.shrink();
        }
        match options.preset {
            SegmentPreset::Auto => auto::plan(slices, memo, bright, marks, options).await,
            SegmentPreset::Object => one_object::plan(slices, bright, marks, options).await,
            SegmentPreset::Paper | SegmentPreset::PsoPcnn | SegmentPreset::Pcnn => {
                paper::plan(slices, bright, options).await
            }
            SegmentPreset::Otsu => classic::global(slices, bright, options, 256, Histogram::otsu).await,
            SegmentPreset::MaxEntropy => {
                classic::global(slices, bright, options, 256, Histogram::kapur).await
            }
            SegmentPreset::CrossEntropy => {
                classic::global(slices, bright, options, 1 << 16, Histogram::li).await
            }
            SegmentPreset::RegionConsistency => {
                classic::global(slices, bright, options, 256, Histogram::most_uniform).await
            }
            SegmentPreset::Watershed => classic::watershed(slices, bright, options).await,
            SegmentPreset::Sauvola => classic::sauvola(slices, bright, options),
        }
    }
}

/// Whether the object strokes lie on brighter pixels than the background strokes, if they differ.
async fn marked_polarity(slices: &mut Slices, marks: &[Vec<Mark>]) -> Result<Option<bool>> {
    let mut classes = [Class::default(); 2];
    for (slice, marks) in marks.iter().enumerate().filter(|(_, marks)| !marks.is_empty()) {
        let grey = slices.grey(slice).await?;
        marks
            .iter()
            .for_each(|mark| classes[usize::from(mark.object)].add(grey.plane[(mark.x, mark.y)].into(), 1.0));
    }
    let [background, object] = classes;
    let difference = object.mean() - background.mean();
    let variance = (object.scatter() + background.scatter()) / (object.count + background.count);
    Ok((background.count * object.count > 0.0 && difference * difference > variance)
        .then_some(difference > 0.0))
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
