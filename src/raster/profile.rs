//! ICC colour profiles.

use std::sync::Arc;

use moxcms::{ColorProfile, Layout, Transform8BitExecutor, TransformOptions};

/// The number of colours that a profile describes, from its header.
pub fn colours(icc: &[u8]) -> Option<usize> {
    match icc.get(16..20)? {
        b"GRAY" => Some(1),
        b"RGB " => Some(3),
        b"CMYK" => Some(4),
        _ => None,
    }
}

/// Converts 8-bit grey, RGB or CMYK to 8-bit sRGB.
pub struct ToSrgb(Arc<Transform8BitExecutor>);

impl ToSrgb {
    /// `None` if the profile is missing, corrupt or for another number of colours.
    pub fn new(icc: &[u8], count: usize) -> Option<Self> {
        let layout = match colours(icc).filter(|&colours| colours == count)? {
            1 => Layout::Gray,
            3 => Layout::Rgb,
            _ => Layout::Rgba,
        };
        let profile = ColorProfile::new_from_slice(icc).ok()?;
        let srgb = ColorProfile::new_srgb();
        profile.create_transform_8bit(layout, &srgb, Layout::Rgb, TransformOptions::default()).ok().map(Self)
    }

    pub fn convert(&self, pixels: &[u8], rgb: &mut [u8]) {
        self.0.transform(pixels, rgb).expect("both slices hold the same number of pixels");
    }
}
