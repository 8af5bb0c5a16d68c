//! ICC colour profiles.

use super::Sample;

/// The number of steps of linear light. The darkest is under half a level of sRGB.
const STEPS: usize = 1 << 13;

/// From the profile's connection space, XYZ under D50, to linear sRGB.
const XYZ_TO_SRGB: [[f32; 3]; 3] =
    [[3.134_19, -1.617_21, -0.490_69], [-0.978_75, 1.916_13, 0.033_43], [0.071_96, -0.228_99, 1.405_75]];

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
/// and editors' profiles hold. A whole colour engine would add a tenth to the page's download.
pub struct ToSrgb {
    linear: [[f32; 256]; 3],
    matrix: [[f32; 3]; 3],
    encoded: Vec<u8>,
}

impl ToSrgb {
    /// `None` if the profile is missing, corrupt, without curves, or for another number of colours.
    pub fn new(icc: &[u8], count: usize) -> Option<Self> {
        colours(icc).filter(|&colours| colours == count)?;
        let (linear, matrix) = if count == 1 {
            ([curve(tag(icc, b"kTRC")?)?; 3], [[1.0, 0.0, 0.0]; 3])
        } else {
            let (mut linear, mut matrix) = ([[0.0; 256]; 3], [[0.0; 3]; 3]);
            for (channel, letter) in b"rgb".iter().copied().enumerate() {
                linear[channel] = curve(tag(icc, &[letter, b'T', b'R', b'C'])?)?;
                let [x, y, z, ..] = fixed(tag(icc, &[letter, b'X', b'Y', b'Z'])?.get(8..20)?);
                for (row, [a, b, c]) in matrix.iter_mut().zip(XYZ_TO_SRGB) {
                    row[channel] = a * x + b * y + c * z;
                }
            }
            (linear, matrix)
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

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// A tag's data, by the table that follows the header (ICC.1, 7.3).
fn tag<'a>(icc: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    let entry =
        icc.get(132..)?.chunks_exact(12).take(word(icc, 128)?).find(|entry| entry.starts_with(name))?;
    icc.get(word(entry, 4)?..)?.get(..word(entry, 8)?)
}

/// Up to seven numbers with 16 bits of fraction.
fn fixed(bytes: &[u8]) -> [f32; 7] {
    std::array::from_fn(|index| word(bytes, 4 * index).unwrap_or(0) as i32 as f32 / 65536.0)
}

/// The linear light of each 8-bit value (ICC.1, 10.6 and 10.18).
fn curve(tag: &[u8]) -> Option<[f32; 256]> {
    let (count, values) = (word(tag, 8)?, tag.get(12..)?);
    let is_table = tag.starts_with(b"curv");
    let table = if is_table { values.as_chunks::<2>().0.get(..count)? } else { &[] };
    let entry = |index: usize| f32::from(u16::from_be_bytes(table[index.min(count - 1)]));
    let ([gamma, a, b, c, d, e, f], function) = (fixed(values), count >> 16);
    let light = |x: f32| match (is_table, count) {
        (true, 0) => x,
        (true, 1) => x.powf(entry(0) / 256.0),
        (true, _) => {
            let at = x * (count - 1) as f32;
            (entry(at as usize) * (1.0 - at.fract()) + entry(at as usize + 1) * at.fract()) / 65535.0
        }
        _ if function == 0 => x.powf(gamma),
        _ if function <= 2 => (a * x + b).max(0.0).powf(gamma) + c,
        _ if x >= d => (a * x + b).powf(gamma) + e,
        _ => c * x + f,
    };
    (is_table || tag.starts_with(b"para")).then(|| std::array::from_fn(|value| light(value as f32 / 255.0)))
}
