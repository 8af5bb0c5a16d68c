//! Progress reports.

use serde::Serialize;
use tsify::Tsify;

use crate::raster::Raster;

/// The part of the work that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Reading,
    /// Measuring each frame's sharpness, and aligning it.
    Analysing,
    Fusing,
    /// Searching for the network's parameters.
    Tuning,
    Segmenting,
    Measuring,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub stage: Stage,
    /// How many of the stage's `total` steps are finished.
    pub done: usize,
    pub total: usize,
    /// While tuning: the best and the mean affinity of generation `done`.
    #[tsify(optional)]
    pub affinity: Option<(f64, f64)>,
    /// A small RGBA picture of the result so far.
    #[tsify(optional)]
    pub preview: Option<Raster>,
}

impl Stage {
    pub fn report(self, done: usize, total: usize) {
        super::report(&Progress { stage: self, done, total, affinity: None, preview: None });
    }
}
