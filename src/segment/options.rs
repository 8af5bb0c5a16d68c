//! Every option of a segmentation, with its default and its range.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::check_range;
use crate::optimize::{Immune, Swarm};
use crate::pcnn::pulses::Network;
use crate::raster::brush::BrushPath;
use crate::raster::{PixelSize, Rectangle};
use crate::{Error, ErrorCode, Result};

/// The method: three presets, then those that the paper compares itself with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SegmentPreset {
    /// Every object, by a network that is tuned to put outlines on edges. Strokes guide it.
    Auto,
    /// Only what the object strokes mark.
    Object,
    /// Li et al.: the immune algorithm maximises entropy, so the mask covers half the image.
    Paper,
    Otsu,
    /// Kapur's threshold.
    MaxEntropy,
    /// Li's minimum cross entropy threshold.
    CrossEntropy,
    Watershed,
    /// The threshold of highest uniformity.
    RegionConsistency,
    Sauvola,
    /// The network as `network` sets it. `level` is the iteration.
    Pcnn,
    /// As `paper`, but tuned by a particle swarm.
    PsoPcnn,
}

/// What is read of a colour image. A grey image gives its grey for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Luma,
    Red,
    Green,
    Blue,
}

/// Whether objects are brighter or darker than their surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Polarity {
    Auto,
    Bright,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum StrokeKind {
    Object,
    Background,
}

/// A mark on one slice. Where strokes cross, the later one counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    pub kind: StrokeKind,
    /// Counted from 0.
    #[serde(default)]
    pub slice: usize,
    pub path: BrushPath,
}

/// A value that a method chose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct TunedParameter {
    pub name: String,
    pub value: f64,
}

/// One pixel of one slice, each counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct SlicePixel {
    #[serde(default)]
    pub slice: usize,
    pub x: usize,
    pub y: usize,
}

/// What is done to the mask before it is measured, in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Cleanup {
    pub fill_holes: bool,
    /// Cuts touching objects apart at their necks, with a line one pixel wide.
    pub split: bool,
    /// Drops objects of fewer pixels.
    pub min_area: u32,
    /// Drops objects of more pixels.
    pub max_area: Option<u32>,
    /// Drops objects that touch the edge of the image, or of the region of interest.
    pub drop_edge: bool,
    /// Drops the objects that cover these pixels.
    pub dropped: Vec<SlicePixel>,
}

/// The parts of the preset `auto`. Switch one off to see what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct AutoOptions {
    /// Smooths the image, and evens out its background and its contrast.
    pub stimulus: bool,
    /// Lets neurons that have fired capture their neighbours.
    pub linking: bool,
    /// Tunes the parameters to the image.
    pub search: bool,
}

impl Default for AutoOptions {
    fn default() -> Self {
        Self { stimulus: true, linking: true, search: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SauvolaOptions {
    /// The window's side is twice this plus one. From 1 to 500.
    pub radius: usize,
    /// From 0 to 1.
    pub k: f64,
}

impl Default for SauvolaOptions {
    fn default() -> Self {
        Self { radius: 25, k: 0.2 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SegmentOptions {
    pub preset: SegmentPreset,
    /// The same seed gives the same mask.
    pub seed: u32,
    pub channel: Channel,
    pub polarity: Polarity,
    /// The step of the firing order at which the mask is taken, from 1 to the summary's `levels`.
    /// Left out, the method chooses it.
    pub level: Option<u8>,
    /// The `parameters` of an earlier summary of the same preset, to use in place of a search.
    pub parameters: Vec<TunedParameter>,
    /// These guide `auto` and `object`. The other methods take only the polarity from them.
    pub strokes: Vec<Stroke>,
    /// The region of interest. Nothing outside it affects the result.
    pub roi: Option<Rectangle>,
    pub cleanup: Cleanup,
    /// Left out, the file's own is used, or else pixels.
    pub pixel_size: Option<PixelSize>,
    pub auto: AutoOptions,
    /// For `paper`, `pso-pcnn` and `pcnn`.
    pub network: Network,
    /// `paper` and `pso-pcnn` stop once the entropy passes this. At 1 they run every generation.
    pub target_entropy: f64,
    /// For `paper`.
    pub immune: Immune,
    /// For `pso-pcnn`.
    pub swarm: Swarm,
    pub sauvola: SauvolaOptions,
}

impl Default for SegmentOptions {
    fn default() -> Self {
        Self {
            preset: SegmentPreset::Auto,
            seed: 1,
            channel: Channel::Luma,
            polarity: Polarity::Auto,
            level: None,
            parameters: Vec::new(),
            strokes: Vec::new(),
            roi: None,
            cleanup: Cleanup::default(),
            pixel_size: None,
            auto: AutoOptions::default(),
            network: Network::default(),
            target_entropy: 0.9999,
            immune: Immune::default(),
            swarm: Swarm::default(),
            sauvola: SauvolaOptions::default(),
        }
    }
}

impl SegmentOptions {
    /// The values of `parameters`, if there are any, which must have exactly these names.
    pub(super) fn given<const N: usize>(&self, names: [&str; N]) -> Result<Option<[f64; N]>> {
        if self.parameters.is_empty() {
            return Ok(None);
        }
        let find = |name| self.parameters.iter().find(|given| given.name == name).map(|given| given.value);
        let values: Vec<f64> = names.into_iter().filter_map(find).collect();
        values.try_into().ok().filter(|_| self.parameters.len() == N).map(Some).ok_or_else(|| {
            let message =
                format!("This preset's parameters are [{}]. Give just those, or none.", names.join(", "));
            Error::new(ErrorCode::BadOption, message)
        })
    }

    /// Checks all that can be checked without the image.
    pub fn validate(&self) -> Result<()> {
        self.strokes.iter().try_for_each(|stroke| stroke.path.validate())?;
        if let Some(roi) = self.roi {
            check_range("roi.width", roi.width, 1..=1 << 30)?;
            check_range("roi.height", roi.height, 1..=1 << 30)?;
        }
        if let Some(most) = self.cleanup.max_area {
            check_range("cleanup.minArea", self.cleanup.min_area, 0..=most)?;
        }
        if let Some(size) = &self.pixel_size {
            for (axis, length) in [("x", size.x), ("y", size.y), ("z", size.z.unwrap_or(1.0))] {
                check_range(&format!("pixelSize.{axis}"), length, 1e-12..=1e12)?;
            }
        }
        check_range("targetEntropy", self.target_entropy, 0.0..=1.0)?;
        check_range("sauvola.radius", self.sauvola.radius, 1..=500)?;
        check_range("sauvola.k", self.sauvola.k, 0.0..=1.0)?;
        self.network.validate()?;
        self.immune.validate()?;
        self.swarm.validate()
    }
}
