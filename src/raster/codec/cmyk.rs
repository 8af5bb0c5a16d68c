//! Printers' inks as RGB.

use crate::raster::Sample;
use crate::raster::profile::ToSrgb;

/// Converts pixels of four inks, and perhaps alpha, through the profile. Without one, each ink
/// simply absorbs its share of light.
pub fn to_rgb<T: Sample>(inks: &[T], has_alpha: bool, icc: &[u8]) -> Vec<T> {
    let full = T::TYPE.full_scale();
    let pixels = inks.chunks_exact(4 + usize::from(has_alpha));
    let mut rgb = Vec::with_capacity(pixels.len() * (3 + usize::from(has_alpha)));
    if let Some(profile) = ToSrgb::new(icc, 4) {
        let to_byte = |ink: &T| u8::from_f32(ink.to_f32() * (255.0 / full));
        let bytes: Vec<u8> = pixels.clone().flat_map(|pixel| pixel[..4].iter().map(to_byte)).collect();
        let mut converted = vec![[0; 3]; pixels.len()];
        profile.convert(&bytes, converted.as_flattened_mut());
        for (colour, pixel) in converted.iter().zip(pixels) {
            rgb.extend(colour.map(|value| T::from_f32(f32::from(value) * (full / 255.0))));
            rgb.extend(pixel.get(4));
        }
    } else {
        for pixel in pixels {
            let white = 1.0 - pixel[3].to_f32() / full;
            rgb.extend(pixel[..3].iter().map(|ink| T::from_f32((full - ink.to_f32()) * white)));
            rgb.extend(pixel.get(4));
        }
    }
    rgb
}
