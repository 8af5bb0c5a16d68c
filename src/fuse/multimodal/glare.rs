//! Headlights burn out the visible image at night, just where the thermal one shows people.

use super::luma::ramp;
use crate::fuse::activity::gradient_energy;
use crate::raster::filter::{broad_gaussian, gaussian};
use crate::raster::{Plane, larger};

/// Levels above this are compressed round glare, so that white comes down to about 175.
const KNEE: f32 = 110.0;

/// Darkens glare that hides something which another source shows. Returns which source had it, and
/// where. Bone, sky and snow are white too, but they hide nothing or do not stand in the dark.
pub fn tame(lumas: &mut [Plane]) -> Option<(usize, Plane)> {
    // The camera is the sensor with the most fine detail.
    let details: Vec<f32> = lumas.iter().map(|luma| gradient_energy(luma).map(f32::sqrt).mean()).collect();
    let camera = (0..lumas.len()).max_by(|&a, &b| details[a].total_cmp(&details[b]))?;
    let burnt = broad_gaussian(&lumas[camera], 10.0).map(|luma| ramp(luma, 215.0, 245.0));
    let darkness = 1.0 - ramp(lumas[camera].mean(), 100.0, 130.0);
    let hidden = |luma: &Plane| {
        let mean = luma.mean();
        let contrast = gaussian(luma, 2.0)
            .zip_map(&broad_gaussian(luma, 32.0), |own, ground| own - larger(ground, mean));
        contrast.zip_map(&burnt, |contrast, burnt| contrast * burnt).range().1
    };
    let others = lumas.iter().enumerate().filter(|&(index, _)| index != camera);
    let hidden = others.map(|(_, luma)| hidden(luma)).fold(0.0, f32::max);
    let strength = darkness * ramp(hidden, 10.0, 20.0);
    if strength == 0.0 {
        return None;
    }

    let glare = broad_gaussian(&lumas[camera], 6.0).map(|luma| strength * ramp(luma, 190.0, 242.0));
    // The curve is the same well past the glare's edge, or that would be left as a bright ring.
    lumas[camera].zip_update(&broad_gaussian(&glare, 20.0), |luma, near| {
        let excess = larger(luma - KNEE, 0.0);
        luma - strength * ramp(near, 0.01 * strength, 0.2 * strength) * 0.66 * excess * excess
            / (excess + 30.0)
    });
    Some((camera, glare))
}
