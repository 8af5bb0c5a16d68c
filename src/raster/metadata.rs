//! What travels with an image's pixels.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::host::bulk;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    /// The ICC colour profile. Without one, colour is taken as sRGB.
    #[serde(with = "bulk", skip_serializing_if = "Vec::is_empty")]
    #[tsify(type = "Uint8Array")]
    pub icc: Vec<u8>,
    /// The EXIF block, from its TIFF header on. Its orientation has been applied and reset.
    #[serde(with = "bulk", skip_serializing_if = "Vec::is_empty")]
    #[tsify(type = "Uint8Array")]
    pub exif: Vec<u8>,
    pub pixel_size: Option<PixelSize>,
    /// How a result was made, as JSON: the version, the operation and its settings.
    pub recipe: Option<String>,
}

impl Metadata {
    /// Records how a result was made, so that it can be made again.
    pub fn with_recipe(self, operation: &str, options: &impl Serialize) -> Self {
        #[derive(Serialize)]
        struct Recipe<'a, T> {
            pulselab: &'a str,
            operation: &'a str,
            options: T,
        }
        let recipe = Recipe { pulselab: env!("CARGO_PKG_VERSION"), operation, options };
        Self { recipe: serde_json::to_string(&recipe).ok(), ..self }
    }
}

/// The size of a pixel in the scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PixelSize {
    pub x: f64,
    pub y: f64,
    /// The distance between slices.
    #[tsify(optional)]
    pub z: Option<f64>,
    /// Such as "µm" or "mm".
    pub unit: String,
}
