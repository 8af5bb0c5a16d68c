//! One subband's steps as images (Qu et al., Fig. 8).

use super::Job;
use crate::error::check_range;
use crate::fuse::input::position;
use crate::fuse::{FuseOptions, FusePreset, Fused, FusionLayer};
use crate::raster::{Plane, Raster};
use crate::{Error, ErrorCode, Result};

/// Draws a layer that belongs to a subband. A subsampled one is enlarged to the result's size.
pub async fn inspect(
    fused: &Fused,
    options: &FuseOptions,
    layer: FusionLayer,
    subband: usize,
) -> Result<Raster> {
    if options.preset != FusePreset::Paper {
        return Err(Error::new(ErrorCode::BadOption, "Subbands can be seen with the preset \"paper\" only."));
    }
    let job = Job::new(&fused.inputs, options).await?;
    let transform = job.transform.build();
    check_range("The subband", subband, 0..=transform.subband_names().len() - 1)?;
    let size = fused.image.layout().size();
    let mut planes = Vec::new();
    transform.walk(size, job.component(0), subband..subband + 1, &mut |_, found| {
        planes = found;
        None
    });

    let plane = match layer {
        FusionLayer::Subband { frame, .. } => planes.swap_remove(position(&fused.inputs, frame)?),
        FusionLayer::SpatialFrequency { frame, .. } => {
            job.rule.spatial_frequency(&planes[position(&fused.inputs, frame)?])
        }
        FusionLayer::FiringCounts { frame, .. } => {
            let counts = job.rule.firing_counts(&planes).nth(position(&fused.inputs, frame)?);
            counts.expect("one network for each frame").map(f32::from)
        }
        _ => {
            let last = planes.len() - 1;
            let shade = |winner: u8| (255 - 255 * usize::from(winner) / last) as u8;
            let decision = job.rule.decide(subband, &planes);
            let shades = decision.map_or_else(|| planes[0].map(|_| 128), |winners| winners.map(shade));
            return Ok(enlarge(&shades, size).into());
        }
    };
    Ok(enlarge(&plane, size).into())
}

fn enlarge<T: Copy>(plane: &Plane<T>, (width, height): (usize, usize)) -> Plane<T> {
    let nearest = |index: usize, from: usize, to: usize| (index as u64 * from as u64 / to as u64) as usize;
    Plane::from_fn(width, height, |x, y| {
        plane[(nearest(x, plane.width, width), nearest(y, plane.height, height))]
    })
}
