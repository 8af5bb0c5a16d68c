//! Fusing the sensors' luma, scale by scale.

use super::glare;
use super::sensor::Sensor;
use crate::fuse::activity::gradient_energy;
use crate::pcnn::counts::{NetworkConstants, firing_counts};
use crate::raster::filter::{broad_gaussian, gaussian};
use crate::raster::{Plane, larger, smaller};
use crate::transform::PyramidFilters;
use crate::transform::pyramid::split_atrous;

/// For each scale from the finest, how much a source's claim rests on three things: the evidence
/// that all scales share, its own energy at this scale, and its brightness. Fine edges so come whole
/// from one source, while at the coarse scales a warm or dense body prevails.
const CLAIMS: [[f32; 3]; 4] = [[12.0, 0.5, 0.005], [12.0, 0.5, 0.01], [8.0, 1.0, 0.015], [4.0, 1.5, 0.02]];
/// What each firing adds to the log of the spatial frequency.
const PER_FIRING: f32 = 0.2;
/// What glare, and having no pixels, take from a source's evidence.
const GLARE_PENALTY: f32 = 2.0;
const ABSENCE_PENALTY: f32 = 8.0;

/// From 0 up to `from`, smoothly to 1 at `to`.
pub fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let t = smaller(larger(0.0, (value - from) / (to - from)), 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Fades a coverage out on its inner side, so that the edge of an inset leaves no line.
pub fn feather(coverage: &Plane) -> Plane {
    coverage.zip_map(&broad_gaussian(coverage, 5.0), |own, near| own * ramp(near, 0.5, 0.95))
}

fn log(mut plane: Plane, floor: f32) -> Plane {
    plane.update_by_fours(|values| (values + floor).ln());
    plane
}

/// How much there is to see near each pixel: the spatial frequency of the three finest NSCT scales,
/// and the firing counts that it drives.
fn evidence(luma: &Plane) -> Plane {
    let (mut low, mut frequency) = (luma.clone(), luma.map(|_| 0.0));
    for scale in 0..3 {
        let band;
        [low, band] = PyramidFilters::NineSeven.split(low, scale);
        frequency.zip_update(&gradient_energy(&band), |sum, energy| sum + energy);
    }
    frequency.update(f32::sqrt);
    let counts =
        firing_counts(&frequency.map(|value| smaller(value / 255.0, 1.0)), &NetworkConstants::REFERENCE);
    log(gaussian(&frequency, 1.5), 0.3)
        .zip_map(&gaussian(&counts.map(f32::from), 1.5), |log, count| log + PER_FIRING * count)
}

/// Turns claims into shares that add up to 1.
fn shares(mut claims: Vec<Plane>) -> Vec<Plane> {
    let greatest = combined(&claims, larger);
    for claim in &mut claims {
        claim.zip_update(&greatest, |claim, greatest| larger(claim - greatest, -30.0));
        claim.update_by_fours(|claims| claims.exp());
    }
    let total = combined(&claims, |sum, weight| sum + weight);
    claims.iter_mut().for_each(|weight| weight.zip_update(&total, |weight, total| weight / total));
    claims
}

pub fn combined<'a>(planes: impl IntoIterator<Item = &'a Plane>, combine: impl Fn(f32, f32) -> f32) -> Plane {
    let mut planes = planes.into_iter();
    let mut result = planes.next().expect("at least two sensors").clone();
    planes.for_each(|plane| result.zip_update(plane, &combine));
    result
}

/// The fused luma, and each sensor's share of the detail that is finer than the working size.
pub fn fuse(sensors: &[Sensor]) -> (Plane, Vec<Plane>) {
    let mut lumas: Vec<Plane> = sensors.iter().map(|sensor| sensor.luma.clone()).collect();
    let mut evidences: Vec<Plane> = lumas.iter().map(evidence).collect();
    let mut gain = lumas[0].map(|_| 1.0);
    if let Some((dazzled, glare)) = glare::tame(&mut lumas) {
        evidences[dazzled].zip_update(&glare, |evidence, glare| evidence - GLARE_PENALTY * glare);
        // What shows through glare has a bright ground to stand out from.
        gain.zip_update(&glare, |gain, glare| gain + 0.5 * glare);
    }
    for (evidence, sensor) in evidences.iter_mut().zip(sensors) {
        evidence
            .zip_update(&sensor.presence, |evidence, presence| evidence - ABSENCE_PENALTY * (1.0 - presence));
    }

    // The base is the brightest source's, which keeps warm bodies, bone and uptake.
    let most_present = combined(sensors.iter().map(|sensor| &sensor.presence), larger);
    let present = |(luma, sensor): (&Plane, &Sensor)| {
        luma.zip_map(
            &sensor.presence.zip_map(&most_present, |own, most| (own + 1e-3) / (most + 1e-3)),
            |luma, share| luma * share,
        )
    };
    let brightest = combined(&lumas.iter().zip(sensors).map(present).collect::<Vec<_>>(), larger);
    let (mut base, mut detail) = (brightest.clone(), brightest.map(|_| 0.0));
    let mut lows = lumas;
    for (scale, [shared, own, bright]) in CLAIMS.into_iter().enumerate() {
        [base, _] = split_atrous(base, scale);
        let (mut claims, mut bands) = (Vec::new(), Vec::new());
        let spacing = (1 << scale) as f32;
        for (low, evidence) in lows.iter_mut().zip(&evidences) {
            let [next, band] = split_atrous(low.clone(), scale);
            let mut claim = log(broad_gaussian(&band.map(|value| value * value), spacing), 1.0);
            claim.zip_update(&broad_gaussian(evidence, (spacing - 1.0) / 2.0), |energy, evidence| {
                own * energy + shared * evidence
            });
            claim.zip_update(&next, |claim, luma| claim + bright * luma);
            *low = next;
            claims.push(claim);
            bands.push(band);
        }
        for (band, share) in bands.iter().zip(shares(claims)) {
            detail.zip_update(&band.zip_map(&share, |band, share| band * share), |sum, part| sum + part);
        }
    }
    detail.zip_update(&gain, |detail, gain| detail * gain);
    base.zip_update(&detail, |base, detail| base + detail);
    // Where every source is dark, the base of a bright neighbour must not glow.
    base.zip_update(&brightest, |fused, brightest| smaller(fused, 2.0 * brightest + 3.0));

    let finer_claim = |(sensor, evidence): (&Sensor, &Plane)| {
        log(gaussian(&sensor.finer, 1.0), 0.1)
            .zip_map(evidence, |energy, evidence| 2.0 * energy + 4.0 * evidence)
    };
    (base, shares(sensors.iter().zip(&evidences).map(finer_claim).collect()))
}
