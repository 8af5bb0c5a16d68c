//! The options of a fusion, with their defaults and ranges.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::check_range;
use crate::pcnn::counts::NetworkConstants;
use crate::raster::brush::BrushPath;
use crate::transform::{DirectionalFilters, PyramidFilters, TransformKind};
use crate::{Error, ErrorCode, Result};

/// The most frames that one fusion takes.
pub const MAX_FRAMES: usize = 250;

/// Frames are numbered from 0 across all the sources' pages, whatever `frames` selects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FuseOptions {
    pub preset: FusePreset,
    /// The frames to fuse, in order. The default is all of them.
    pub frames: Option<Vec<usize>>,
    /// With the `paper` preset only.
    pub transform: TransformKind,
    /// With the `paper` preset only.
    pub rule: FusionRule,
    pub paper: PaperFusionOptions,
    pub focus: FocusOptions,
    pub multimodal: MultimodalOptions,
    /// Strokes that paint a frame over the result, in order. Points are in the result's pixels.
    pub retouch: Vec<RetouchStroke>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum FusePreset {
    /// Chooses `focus` or `multimodal` from the images.
    #[default]
    Auto,
    Focus,
    Multimodal,
    Paper,
}

/// What makes one source's coefficient win (Qu et al., Table 2).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum FusionRule {
    #[default]
    SfPcnn,
    CoefPcnn,
    SfMax,
    CoefMax,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct PaperFusionOptions {
    /// From coarse to fine, 1 to 8 scales: a depth d, 0 to 4, gives a scale 2^d directions. The
    /// wavelets use only the number of scales. The default depends on the transform.
    pub levels: Option<Vec<u8>>,
    pub pyramid: PyramidFilters,
    pub directional: DirectionalFilters,
    pub network: NetworkChoice,
    /// The side of the spatial frequency's window: odd, from 3 to 15.
    pub window: usize,
    /// Takes eq. 1 as printed: signed coefficients, a centred window, no root, and each source
    /// normalised alone. The paper's own figures do not come from this reading.
    pub literal: bool,
}

impl Default for PaperFusionOptions {
    fn default() -> Self {
        Self {
            levels: None,
            pyramid: PyramidFilters::default(),
            directional: DirectionalFilters::default(),
            network: NetworkChoice::Named(NetworkProfile::Reference),
            window: 5,
            literal: false,
        }
    }
}

/// A named set of constants, or your own. Those left out are the reference profile's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(untagged)]
#[serde(
    expecting = "expected `reference`, `printed`, or numbers for some of linkDecay, linkStrength, linkGain, cornerWeight, thresholdDecay, thresholdGain and steps"
)]
pub enum NetworkChoice {
    Named(NetworkProfile),
    Custom(NetworkConstants),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum NetworkProfile {
    /// The constants that give the paper's figures.
    Reference,
    /// The constants that the paper prints.
    Printed,
}

impl NetworkChoice {
    pub fn constants(self) -> NetworkConstants {
        match self {
            Self::Named(NetworkProfile::Reference) => NetworkConstants::REFERENCE,
            Self::Named(NetworkProfile::Printed) => NetworkConstants::PRINTED,
            Self::Custom(constants) => constants,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FocusOptions {
    pub align: Alignment,
    /// Evens out flicker between the frames.
    pub match_exposure: bool,
}

impl Default for FocusOptions {
    fn default() -> Self {
        Self { align: Alignment::Auto, match_exposure: true }
    }
}

/// How frames may have moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Alignment {
    /// Aligns only frames that have moved.
    Auto,
    Off,
    Shift,
    /// Shift, scale and rotation.
    Similarity,
    Affine,
    Homography,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct MultimodalOptions {
    /// From −1, only the first source, to 1, only the second.
    pub balance: f32,
    /// Where one image lies on the other. Images of different shapes need it.
    pub placement: Option<Placement>,
    /// Shows one frame's brightness in false colour.
    pub false_colour: Option<FalseColour>,
}

/// Lays `frame` on the other image, whose size the result takes. Pixel (0, 0) spans 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(untagged, deny_unknown_fields, expecting = "expected `frame`, with either `matrix` or `points`")]
pub enum Placement {
    /// `[a, b, c, d, e, f]` takes the frame's (x, y) to (a x + c y + e, b x + d y + f), as on a canvas.
    Matrix { frame: usize, matrix: [f64; 6] },
    /// Each is a point of the frame, then the same point in the other image: `[x, y, x', y']`.
    /// One gives a shift, two add scale and rotation, and three or more give an affine map.
    Points { frame: usize, points: Vec<[f64; 4]> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct FalseColour {
    pub frame: usize,
    pub map: ColourMap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ColourMap {
    Inferno,
    Magma,
    Viridis,
    Turbo,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct RetouchStroke {
    pub frame: usize,
    pub path: BrushPath,
}

impl FuseOptions {
    /// Checks all that does not depend on the images.
    pub fn validate(&self) -> Result<()> {
        let refuse = |message: &str| Err(Error::new(ErrorCode::BadOption, message));
        if self.preset != FusePreset::Paper && (self.transform, self.rule) != Default::default() {
            return refuse("transform and rule vary the paper's method, so they need the preset \"paper\".");
        }
        if let Some(levels) = &self.paper.levels {
            check_range("The number of paper.levels", levels.len(), 1..=8)?;
            levels.iter().try_for_each(|&depth| check_range("A depth in paper.levels", depth, 0..=4))?;
        }
        self.paper.network.constants().validate()?;
        check_range("paper.window", self.paper.window, 3..=15)?;
        if self.paper.window.is_multiple_of(2) {
            return refuse("paper.window must be odd.");
        }
        check_range("multimodal.balance", self.multimodal.balance, -1.0..=1.0)?;
        self.retouch.iter().try_for_each(|stroke| stroke.path.validate())
    }
}
