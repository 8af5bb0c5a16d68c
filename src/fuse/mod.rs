//! Image fusion: the method of Qu et al. (2008), and presets for focus stacks and sensor pairs.

pub mod activity;
mod align;
pub(crate) mod focus;
mod fuser;
mod geometry;
pub(crate) mod input;
mod layers;
mod measure;
pub(crate) mod multimodal;
mod options;
pub(crate) mod paper;
mod patch;
mod retouch;
mod suggest;
mod summary;
mod warp;

pub use fuser::{Fuser, Fusion};
pub use measure::fusion_metrics;
pub use options::*;
pub use summary::*;

use self::input::Input;
use crate::Result;
use crate::raster::{Raster, Source};

/// Fuses two or more images. A multi-page file counts as its pages.
pub async fn fuse(sources: &[Source], options: &FuseOptions) -> Result<(Raster, FusionSummary)> {
    Fuser::open(sources).await?.finish(options).await
}

/// Tells whether the sources are a focus stack, a pair from two sensors, slices, or unrelated.
pub async fn suggest(sources: &[Source]) -> Result<Suggestion> {
    Fuser::open(sources).await?.suggest().await
}

/// What every preset gives.
struct Fused {
    image: Raster,
    inputs: Vec<Input>,
    /// A position in `inputs`.
    reference: usize,
    /// The reference frame as it lies on the result, if it was at hand. It is what is compared first.
    placed_reference: Option<Raster>,
    aligned: bool,
    depth: Option<layers::Origins>,
}

impl Fused {
    fn input(&self, frame: usize) -> Result<&Input> {
        Ok(&self.inputs[input::position(&self.inputs, frame)?])
    }
}

/// Runs the preset, or for `auto` the one that suits the images, and says which it was.
async fn by_preset(
    inputs: Vec<Input>,
    options: &FuseOptions,
    surveyor: &focus::Surveyor,
    is_viewed: bool,
) -> Result<(FusePreset, Fused)> {
    let MultimodalOptions { placement, false_colour, .. } = &options.multimodal;
    let sizes_differ = inputs.len() == 2 && inputs[0].frame.layout.size() != inputs[1].frame.layout.size();
    let two_sensors = sizes_differ || placement.is_some() || false_colour.is_some();
    match options.preset {
        FusePreset::Paper => return Ok((FusePreset::Paper, paper::fuse(inputs, options).await?)),
        FusePreset::Multimodal => {}
        FusePreset::Auto if two_sensors => {}
        FusePreset::Auto | FusePreset::Focus => {
            // The first pass over a stack also tells whether it is one.
            let stack = focus::Stack::analyse(inputs.clone(), &options.focus, surveyor).await?;
            if options.preset == FusePreset::Focus
                || stack.is_from_one_sensor()
                || inputs.len() > multimodal::MAX_SENSORS
            {
                return Ok((FusePreset::Focus, stack.blend(is_viewed).await?));
            }
        }
    }
    Ok((FusePreset::Multimodal, multimodal::fuse(inputs, &options.multimodal).await?))
}
