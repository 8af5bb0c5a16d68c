//! ICC colour profiles.

use moxcms::{ColorProfile, ToneReprCurve};

use super::Sample;

/// The number of steps of linear light. The darkest is under half a level of sRGB.
const STEPS: usize = 1 << 13;

/// The number of colours that a profile describes, from its header.
pub fn colours(icc: &[u8]) -> Option<usize> {
    match icc.get(16..20)? {
        b"GRAY" => Some(1),
        b"RGB " => Some(3),
        b"CMYK" => Some(4),
        _ => None,
    }
}

/// Converts 8-bit colours to sRGB by a profile's curves and primaries, which is all that cameras'
/// and editors' profiles hold. moxcms's own transforms would add a tenth to the page's download.
pub struct ToSrgb {
    linear: [[f32; 256]; 3],
    matrix: [[f32; 3]; 3],
    encoded: Vec<u8>,
}

impl ToSrgb {
    /// `None` if the profile is missing, corrupt, without curves, or for another number of colours.
    pub fn new(icc: &[u8], count: usize) -> Option<Self> {
        colours(icc).filter(|&colours| colours == count)?;
        let profile = ColorProfile::new_from_slice(icc).ok()?;
        let (linear, matrix) = if count == 1 {
            ([table(&profile.gray_trc)?; 3], [[1.0, 0.0, 0.0]; 3])
        } else {
            let linear = [table(&profile.red_trc)?, table(&profile.green_trc)?, table(&profile.blue_trc)?];
            (linear, profile.transform_matrix(&ColorProfile::new_srgb()).to_f32().v)
        };
        let encode = |step: usize| match step as f32 / STEPS as f32 {
            light @ ..0.003_130_8 => u8::from_f32(255.0 * 12.92 * light),
            light => u8::from_f32(255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055)),
        };
        Some(Self { linear, matrix, encoded: (0..=STEPS).map(encode).collect() })
    }

    /// Converts RGBA pixels in place.
    pub fn convert(&self, pixels: &mut [[u8; 4]]) {
        for pixel in pixels {
            let [red, green, blue] =
                [0, 1, 2].map(|channel| self.linear[channel][usize::from(pixel[channel])]);
            for (value, [a, b, c]) in pixel.iter_mut().zip(self.matrix) {
                let step = u16::from_f32((a * red + b * green + c * blue) * STEPS as f32);
                *value = self.encoded[usize::from(step).min(STEPS)];
            }
        }
    }
}

/// The linear light of each 8-bit value.
fn table(curve: &Option<ToneReprCurve>) -> Option<[f32; 256]> {
    let curve = curve.as_ref()?.make_linear_evaluator().ok()?;
    Some(std::array::from_fn(|value| curve.evaluate_value(value as f32 / 255.0)))
}
