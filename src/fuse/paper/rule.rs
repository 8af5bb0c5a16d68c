//! The rules that choose each coefficient's source (Qu et al. eq. 4 and 5, and Table 2).

use serde::{Deserialize, Serialize};

use crate::fuse::activity::{literal_spatial_frequency, spatial_frequency};
use crate::fuse::{FusionRule, PaperFusionOptions};
use crate::pcnn::counts::{NetworkConstants, firing_counts};
use crate::raster::Plane;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rule {
    kind: FusionRule,
    network: NetworkConstants,
    window: usize,
    literal: bool,
    /// How many of the first subbands a rule without a network averages.
    averaged: usize,
}

/// The winning source of each coefficient, or `None` for their mean.
pub type Decision = Option<Plane<u8>>;

impl Rule {
    pub fn new(kind: FusionRule, options: &PaperFusionOptions, averaged: usize) -> Self {
        Self {
            kind,
            network: options.network.constants(),
            window: options.window,
            literal: options.literal,
            averaged,
        }
    }

    pub fn spatial_frequency(&self, subband: &Plane) -> Plane {
        if self.literal {
            literal_spatial_frequency(subband, self.window)
        } else {
            spatial_frequency(subband, self.window)
        }
    }

    fn activity(&self, subband: &Plane) -> Plane {
        match self.kind {
            FusionRule::SfPcnn | FusionRule::SfMax => self.spatial_frequency(subband),
            FusionRule::CoefPcnn | FusionRule::CoefMax => subband.map(f32::abs),
        }
    }

    /// One network for each source, fed with its activity scaled to 0…1 over all the sources.
    pub fn firing_counts(&self, subbands: &[Plane]) -> impl Iterator<Item = Plane<u16>> {
        let activities: Vec<Plane> = subbands.iter().map(|subband| self.activity(subband)).collect();
        let widest = |a: (f32, f32), b: (f32, f32)| (a.0.min(b.0), a.1.max(b.1));
        let joint = activities.iter().map(Plane::range).reduce(widest).filter(|_| !self.literal);
        activities.into_iter().map(move |mut activity| {
            let (least, most) = joint.unwrap_or_else(|| activity.range());
            let span = (most - least).max(f32::MIN_POSITIVE);
            activity.update(|value| (value - least) / span);
            firing_counts(&activity, &self.network)
        })
    }

    pub fn decide(&self, index: usize, subbands: &[Plane]) -> Decision {
        match self.kind {
            FusionRule::SfPcnn | FusionRule::CoefPcnn => greatest(self.firing_counts(subbands)),
            _ if index < self.averaged => None,
            _ => greatest(subbands.iter().map(|subband| self.activity(subband))),
        }
    }
}

/// Which plane is greatest at each pixel. Ties go to the first.
fn greatest<T: Copy + PartialOrd>(mut planes: impl Iterator<Item = Plane<T>>) -> Decision {
    let mut best = planes.next()?;
    let mut winners = best.map(|_| 0);
    for (source, plane) in (1..).zip(planes) {
        winners.challenge(&mut best, &plane, source);
    }
    Some(winners)
}

pub fn select(decision: &Decision, subbands: Vec<Plane>) -> Option<Plane> {
    let count = subbands.len() as f32;
    let mut subbands = subbands.into_iter();
    let mut fused = subbands.next()?;
    for (source, subband) in (1..).zip(subbands) {
        let Some(winners) = decision else {
            fused.zip_update(&subband, |sum, value| sum + value);
            continue;
        };
        for ((fused, &value), &winner) in fused.data.iter_mut().zip(&subband.data).zip(&winners.data) {
            *fused = std::hint::select_unpredictable(winner == source, value, *fused);
        }
    }
    if decision.is_none() {
        fused.update(|sum| sum / count);
    }
    Some(fused)
}
