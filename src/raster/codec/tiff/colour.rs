//! From a TIFF's colour models to grey or RGB, with straight alpha.

use super::form::{Alpha, Form, Model};
use crate::Result;
use crate::raster::codec::{cmyk, damaged};
use crate::raster::{SampleType, Samples};

pub async fn interpret(mut samples: Samples, form: &Form, palette: &[u64], icc: &[u8]) -> Result<Samples> {
    if form.model == Model::MinIsWhite {
        invert(&mut samples, form);
    }
    if form.model == Model::Palette && palette.len() != 3 << form.bits {
        return Err(damaged("its palette is incomplete"));
    }
    let layout = form.layout();
    let channels = layout.channels + usize::from(form.model == Model::Cmyk);
    if channels != form.samples || form.alpha == Alpha::Premultiplied || form.model == Model::YCbCr {
        samples = convert(&samples, form, channels, palette);
    }
    if form.model == Model::Cmyk { cmyk::to_rgb(&samples, layout, icc).await } else { Ok(samples) }
}

fn invert(samples: &mut Samples, form: &Form) {
    fn each<T: Copy>(samples: &mut [T], stride: usize, inverse: impl Fn(T) -> T) {
        samples.iter_mut().step_by(stride).for_each(|sample| *sample = inverse(*sample));
    }
    match samples {
        Samples::U16(samples) => each(samples, form.samples, |value| value ^ (u16::MAX >> (16 - form.bits))),
        Samples::F32(samples) => each(samples, form.samples, |value| 1.0 - value),
        _ => {
            let size = samples.sample_type().bytes();
            let pixels = samples.bytes_mut().chunks_exact_mut(size * form.samples);
            pixels.for_each(|pixel| pixel[..size].iter_mut().for_each(|byte| *byte = !*byte));
        }
    }
}

/// Gives `channels` samples for each pixel, of which the last is alpha if there is any.
fn convert(samples: &Samples, form: &Form, channels: usize, palette: &[u64]) -> Samples {
    // A palette holds all the reds, then the greens, then the blues. Entries are 16-bit, though
    // some programs write 8-bit values in them.
    let shift =
        if form.sample_type == SampleType::U8 && palette.iter().any(|&value| value > 255) { 8 } else { 0 };
    let look_up =
        |index: f32| [0, 1, 2].map(|at| (palette[at * palette.len() / 3 + index as usize] >> shift) as f32);

    let mut converted = Samples::zeros(form.sample_type, form.width * form.height * channels);
    let (mut stored, mut row) = (vec![0.0; form.width * form.samples], vec![0.0; form.width * channels]);
    for y in 0..form.height {
        samples.read(y * stored.len(), &mut stored);
        for (from, to) in stored.chunks_exact(form.samples).zip(row.chunks_exact_mut(channels)) {
            match form.model {
                Model::Palette => to[..3].copy_from_slice(&look_up(from[0])),
                Model::YCbCr => to.copy_from_slice(&pulselab_decoders::ycbcr_to_rgb(
                    from[0],
                    from[1] - 128.0,
                    from[2] - 128.0,
                )),
                _ => to[..form.colours].copy_from_slice(&from[..form.colours]),
            }
            if form.alpha != Alpha::None {
                let opacity = from[form.colours] / form.sample_type.full_scale();
                if form.alpha == Alpha::Premultiplied && opacity > 0.0 {
                    to.iter_mut().for_each(|colour| *colour /= opacity);
                }
                to[channels - 1] = from[form.colours];
            }
        }
        converted.write(y * row.len(), &row);
    }
    converted
}
