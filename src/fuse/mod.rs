//! Image fusion: the method of Qu et al. (2008), and presets for focus stacks and sensor pairs.

pub mod activity;
mod fuser;
mod geometry;
pub(crate) mod input;
mod layers;
mod measure;
mod options;
pub(crate) mod paper;
mod patch;
mod retouch;
mod summary;
mod warp;

pub use fuser::{Fuser, Fusion};
pub use measure::fusion_metrics;
pub use options::*;
pub use summary::*;

use self::input::Input;
use crate::raster::{Raster, Source};
use crate::{Error, ErrorCode, Result};

/// Fuses two or more images. A multi-page file counts as its pages.
pub async fn fuse(sources: &[Source], options: &FuseOptions) -> Result<(Raster, FusionSummary)> {
    Fuser::open(sources).await?.finish(options).await
}

/// What every preset gives.
struct Fused {
    image: Raster,
    inputs: Vec<Input>,
    /// A position in `inputs`.
    reference: usize,
    aligned: bool,
    depth: Option<layers::Origins>,
}

impl Fused {
    /// Where in `inputs` a frame is.
    fn position(&self, frame: usize) -> Result<usize> {
        let position = self.inputs.iter().position(|input| input.index == frame);
        position.ok_or_else(|| {
            Error::new(ErrorCode::BadOption, format!("Frame {frame} is not part of this fusion."))
        })
    }
}

async fn by_preset(inputs: Vec<Input>, options: &FuseOptions) -> Result<(FusePreset, Fused)> {
    Ok((FusePreset::Paper, paper::fuse(inputs, options).await?))
}

pub async fn suggest(sources: &[Source]) -> Result<Suggestion> {
    Ok(if crate::raster::frames(sources).await?.len() > 1 { Suggestion::Stack } else { Suggestion::Single })
}
