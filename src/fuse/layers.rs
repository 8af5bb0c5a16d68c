//! The images that explain a fusion.

use super::{FuseOptions, Fused, FusionLayer, paper};
use crate::raster::filter::gaussian;
use crate::raster::resample::reduce;
use crate::raster::{Metadata, Plane, Raster, Samples, Size, Window};
use crate::{Error, ErrorCode, Result};

/// For each block of the result, the position among the inputs of the frame that it came from.
#[derive(Clone)]
pub struct Origins {
    pub winners: Plane<u8>,
    pub block: usize,
}

impl Origins {
    fn paint<const CHANNELS: usize>(&self, (width, height): Size, palette: &[[u8; CHANNELS]]) -> Raster {
        let colour = |x, y| palette[usize::from(self.winners[(x / self.block, y / self.block)])];
        let data = Samples::U8(Plane::from_fn(width, height, colour).data.into_flattened());
        Raster { width, height, channels: CHANNELS, data, metadata: Metadata::default() }
    }
}

/// The colour of the input at a position, out of `count`.
pub fn frame_colour(position: usize, count: usize) -> [u8; 3] {
    // Turbo's ends are nearly black, so they are left off.
    colorous::TURBO.eval_continuous(0.12 + 0.66 * position as f64 / (count - 1) as f64).as_array()
}

/// Any layer but the fused image itself.
pub async fn draw(fused: &Fused, options: &FuseOptions, layer: FusionLayer) -> Result<Raster> {
    let (size, count) = (fused.image.layout().size(), fused.inputs.len());
    match layer {
        FusionLayer::Fused => Ok(fused.image.clone()),
        FusionLayer::Origin => {
            let palette: Vec<_> = (0..count).map(|position| frame_colour(position, count)).collect();
            Ok(origins(fused).await?.paint(size, &palette))
        }
        FusionLayer::Depth => {
            let only = || Error::new(ErrorCode::BadOption, "Only a focus stack has a depth map.");
            let palette: Vec<_> = (0..count).map(|position| [(255 * position / (count - 1)) as u8]).collect();
            Ok(fused.depth.as_ref().ok_or_else(only)?.paint(size, &palette))
        }
        FusionLayer::Source { frame } => fused.input(frame)?.placed(size).await,
        FusionLayer::Difference { frame } => {
            let source = fused.input(frame)?.placed(size).await?;
            let scale = Window::of(&fused.image).scale(255.0);
            let shade = |fused: f32, source: f32| (128.5 + scale(fused) - scale(source)) as u8;
            Ok(fused.image.luma().zip_map(&source.luma(), shade).into())
        }
        FusionLayer::Subband { subband, .. }
        | FusionLayer::SpatialFrequency { subband, .. }
        | FusionLayer::FiringCounts { subband, .. }
        | FusionLayer::Decision { subband } => paper::inspect(fused, options, layer, subband).await,
    }
}

/// A stack's depth map. Other presets mix the frames scale by scale, so there it is the frame that
/// the result is closest to.
async fn origins(fused: &Fused) -> Result<Origins> {
    if let Some(depth) = &fused.depth {
        return Ok(depth.clone());
    }
    let luma = fused.image.luma();
    let block = luma.width.max(luma.height).div_ceil(1024);
    let mut best = reduce(&luma, block).map(|_| f32::NEG_INFINITY);
    let mut winners = best.map(|_| 0);
    for (position, input) in (0..).zip(&fused.inputs) {
        let source = input.placed(luma.size()).await?.luma();
        let likeness = reduce(&luma.zip_map(&source, |fused, source| -(fused - source).abs()), block);
        winners.challenge(&mut best, &gaussian(&likeness, 2.0), position);
    }
    Ok(Origins { winners, block })
}
