//! What a fusion tells its caller, and what can be looked at afterwards.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::FusePreset;
use crate::raster::Layout;

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FusionSummary {
    /// The preset that was used, so never `auto`.
    pub preset: FusePreset,
    pub layout: Layout,
    /// Whether frames were resampled to line up.
    pub aligned: bool,
    /// The frame whose geometry, colour profile and EXIF the result has.
    pub reference: usize,
    /// The frames that were asked for, in order.
    pub frames: Vec<FusedFrame>,
    /// The names of the `paper` preset's subbands, by index.
    pub subbands: Vec<String>,
    pub milliseconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FusedFrame {
    pub frame: usize,
    pub name: String,
    /// Why the frame was left out, if it was.
    #[tsify(optional)]
    pub left_out: Option<String>,
    /// Its sRGB colour in the `origin` layer.
    pub colour: [u8; 3],
    /// Takes the frame's (x, y, 1) to the result's: three rows of three.
    pub matrix: [f64; 9],
}

/// An image of the result's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase", deny_unknown_fields)]
pub enum FusionLayer {
    Fused,
    /// Which frame each area came from, in the frames' colours.
    Origin,
    /// The sharpest frame at each pixel: black for the first, white for the last.
    Depth,
    /// A frame, aligned and cropped like the result.
    Source {
        frame: usize,
    },
    /// The result's luma less a frame's. Mid-grey is no difference.
    Difference {
        frame: usize,
    },
    /// This and the next three are for the `paper` preset (Qu et al., Figs. 8 to 10).
    Subband {
        subband: usize,
        frame: usize,
    },
    SpatialFrequency {
        subband: usize,
        frame: usize,
    },
    FiringCounts {
        subband: usize,
        frame: usize,
    },
    /// White where the first frame wins, black where the last does.
    Decision {
        subband: usize,
    },
}

/// What a set of images seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Suggestion {
    /// One image.
    Single,
    /// Frames of one scene, in different focus.
    Stack,
    /// Two images that may be one scene through two sensors.
    SensorPair,
    /// Slices of a volume.
    Series,
    Unrelated,
}
