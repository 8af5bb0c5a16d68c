//! Printers' inks through their ICC profile, which takes the whole of a colour engine.

use moxcms::{CmsError, ColorProfile, Layout, TransformOptions};

use crate::{Refusal, damaged};

/// From 8-bit CMYK to 8-bit sRGB.
pub fn to_srgb(inks: &[u8], icc: &[u8]) -> Result<Vec<u8>, Refusal> {
    let convert = || -> Result<Vec<u8>, CmsError> {
        let (profile, srgb) = (ColorProfile::new_from_slice(icc)?, ColorProfile::new_srgb());
        let transform =
            profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, TransformOptions::default())?;
        let mut rgb = vec![0; inks.len() / 4 * 3];
        transform.transform(inks, &mut rgb)?;
        Ok(rgb)
    };
    convert().map_err(damaged)
}
