//! The optimisers on the test function of Li et al. (eq. 16), with the columns of their Table I.

use std::collections::HashSet;
use std::f64::consts::PI;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Generation, Immune, Optimizer, Search, Swarm};
use crate::Result;
use crate::error::check_range;
use crate::host::now;
use crate::raster::Raster;
use crate::raster::display::Region;

/// A point has found a peak if it comes this close to it, along each axis.
const PEAK_RADIUS: f64 = 0.03;
/// A search has found the optimum if it comes this close to its value.
const TOLERANCE: f64 = 0.01;

/// The two readings of eq. 16, for x and y from −1 to 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TestFunction {
    /// x sin(4πx) − y sin(4πy + π + 1), as the paper prints it.
    #[default]
    Printed,
    /// x sin(4πx) − y sin(4πy + π) + 1, the usual benchmark.
    Usual,
}

fn from_unit(gene: f64) -> f64 {
    3.0 * gene - 1.0
}

impl TestFunction {
    pub fn at(self, x: f64, y: f64) -> f64 {
        x * (4.0 * PI * x).sin()
            - match self {
                Self::Printed => y * (4.0 * PI * y + PI + 1.0).sin(),
                Self::Usual => y * (4.0 * PI * y + PI).sin() - 1.0,
            }
    }

    /// The local maxima along x and along y, borders included. The function is a sum of one term
    /// in each, so every pair of them is a peak.
    fn ridges(self) -> [Vec<f64>; 2] {
        const STEPS: usize = 30_000;
        let place = |step: usize| from_unit(step as f64 / STEPS as f64);
        let maxima = |along: &dyn Fn(f64) -> f64| {
            let values: Vec<f64> = (0..=STEPS).map(|step| along(place(step))).collect();
            let is_peak = |&k: &usize| values[k] >= values[k.saturating_sub(1)].max(values[STEPS.min(k + 1)]);
            (0..=STEPS).filter(is_peak).map(place).collect()
        };
        [maxima(&|x| self.at(x, 0.0)), maxima(&|y| self.at(0.0, y))]
    }

    /// The function as a square of colours, with x rising to the right and y rising upwards.
    pub fn map(self, side: usize) -> Result<Raster> {
        check_range("The map's side", side, 1..=2048)?;
        let place = |pixel: usize| from_unit((pixel as f64 + 0.5) / side as f64);
        Region::whole((side, side)).draw((side, side), |x, y| {
            let value = self.at(place(x), place(side - 1 - y)) - self.at(0.0, 0.0);
            let colour = colorous::VIRIDIS.eval_continuous(0.5 + value / 7.5);
            [colour.r, colour.g, colour.b, 255]
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum OptimizerName {
    #[default]
    Immune,
    Pso,
}

/// One run of one optimiser on eq. 16.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TrialOptions {
    pub optimizer: OptimizerName,
    pub function: TestFunction,
    pub seed: u32,
    /// From 0 to 500. It replaces each optimiser's own count, so that their curves are as long.
    pub generations: usize,
    /// `gradient: false` gives the paper's "basic immune algorithm".
    pub immune: Immune,
    pub swarm: Swarm,
}

impl Default for TrialOptions {
    fn default() -> Self {
        let (optimizer, function, immune, swarm) = Default::default();
        // Long enough for the immune algorithm to stall, which is when the gradient step acts.
        Self { optimizer, function, seed: 0, generations: 30, immune, swarm }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct TrialGeneration {
    /// Each member's x and y.
    pub population: Vec<(f64, f64)>,
    /// The best value so far.
    pub best: f64,
    pub mean: f64,
    /// Calls of the function so far.
    pub evaluations: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    /// From the starting population on.
    pub generations: Vec<TrialGeneration>,
    /// The best point's x, y and value.
    pub best: (f64, f64, f64),
    /// The function's true maximum.
    pub optimum: f64,
    /// Whether the best value is within 0.01 of `optimum`.
    pub found_optimum: bool,
    /// How many of the function's `peaks` local maxima had a member within 0.03, in any generation.
    pub peaks_found: usize,
    pub peaks: usize,
    pub milliseconds: f64,
}

pub fn run_trial(options: &TrialOptions) -> Result<Trial> {
    let TrialOptions { optimizer, function, seed, generations, .. } = *options;
    let immune = Immune { generations, ..options.immune.clone() };
    let swarm = Swarm { generations, ..options.swarm.clone() };
    immune.validate()?;
    swarm.validate()?;
    let mut objective = |[x, y]: [f64; 2]| function.at(from_unit(x), from_unit(y));
    let search = Search::new(&mut objective, seed);
    let start = now();
    let history: Vec<Generation<2>> = match optimizer {
        OptimizerName::Immune => immune.maximize(search).collect(),
        OptimizerName::Pso => swarm.maximize(search).collect(),
    };
    let milliseconds = now() - start;

    let describe = |generation: &Generation<2>| TrialGeneration {
        population: generation.population.iter().map(|point| point.position.map(from_unit).into()).collect(),
        best: generation.best.value,
        mean: generation.mean(),
        evaluations: generation.evaluations,
    };
    let generations: Vec<_> = history.iter().map(describe).collect();
    let [across, up] = function.ridges();
    let near = |ridges: &[f64], at: f64| ridges.iter().position(|ridge| (ridge - at).abs() <= PEAK_RADIUS);
    let members = generations.iter().flat_map(|generation| &generation.population);
    let found: HashSet<_> = members.filter_map(|&(x, y)| near(&across, x).zip(near(&up, y))).collect();
    let optimum =
        across.iter().flat_map(|&x| up.iter().map(move |&y| function.at(x, y))).fold(f64::MIN, f64::max);
    let best = history[history.len() - 1].best;
    Ok(Trial {
        generations,
        best: (from_unit(best.position[0]), from_unit(best.position[1]), best.value),
        optimum,
        found_optimum: best.value >= optimum - TOLERANCE,
        peaks_found: found.len(),
        peaks: across.len() * up.len(),
        milliseconds,
    })
}
