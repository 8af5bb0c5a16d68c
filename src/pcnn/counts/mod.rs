//! The firing counts that choose between coefficients (Qu et al. eq. 2 and 3).

mod blocks;
mod network;

use network::Network;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::Result;
use crate::error::check_range;
use crate::raster::Plane;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct NetworkConstants {
    /// α_L, 0 to 10: how fast the linking input fades.
    pub link_decay: f32,
    /// β, 0 to 100: how strongly neighbours pull a neuron into firing.
    pub link_strength: f32,
    /// V_L, 0 to 100.
    pub link_gain: f32,
    /// The weight of a diagonal neighbour, 0 to 1. A side neighbour's is 1.
    pub corner_weight: f32,
    /// α_θ, 0 to 10: how fast a neuron recovers from firing.
    pub threshold_decay: f32,
    /// V_θ, 0 to 10 000: how much firing raises the threshold.
    pub threshold_gain: f32,
    /// N, 1 to 1000.
    pub steps: usize,
}

impl NetworkConstants {
    /// The constants that give the paper's figures.
    pub const REFERENCE: Self = Self {
        link_decay: 1.0,
        link_strength: 3.0,
        link_gain: 1.0,
        corner_weight: std::f32::consts::FRAC_1_SQRT_2,
        threshold_decay: 0.2,
        threshold_gain: 20.0,
        steps: 200,
    };

    /// The constants that the paper prints.
    #[allow(clippy::approx_constant, reason = "0.707 is as printed")]
    pub const PRINTED: Self =
        Self { link_decay: 0.06931, link_strength: 0.2, corner_weight: 0.707, ..Self::REFERENCE };

    pub fn validate(&self) -> Result<()> {
        check_range("linkDecay", self.link_decay, 0.0..=10.0)?;
        check_range("linkStrength", self.link_strength, 0.0..=100.0)?;
        check_range("linkGain", self.link_gain, 0.0..=100.0)?;
        check_range("cornerWeight", self.corner_weight, 0.0..=1.0)?;
        check_range("thresholdDecay", self.threshold_decay, 0.0..=10.0)?;
        check_range("thresholdGain", self.threshold_gain, 0.0..=10_000.0)?;
        check_range("steps", self.steps, 1..=1000)
    }
}

impl Default for NetworkConstants {
    fn default() -> Self {
        Self::REFERENCE
    }
}

/// How often each neuron fires. The stimulus is F of eq. 2, from 0 to 1.
pub fn firing_counts(stimulus: &Plane, constants: &NetworkConstants) -> Plane<u16> {
    Network::new(stimulus, constants).run()
}
