//! From a TIFF's colour models to grey or RGB, with straight alpha.

use super::form::{Alpha, Form, Model};
use crate::Result;
use crate::raster::codec::{cmyk, damaged};
use crate::raster::{Sample, SampleType, Samples, with_samples};

pub fn interpret(mut samples: Samples, form: &Form, palette: &[u64], icc: &[u8]) -> Result<Samples> {
    if form.model == Model::MinIsWhite {
        invert(&mut samples, form);
    }
    if form.model == Model::Palette && palette.len() != 3 << form.bits {
        return Err(damaged("its palette is incomplete"));
    }
    Ok(with_samples!(samples, samples => convert(samples, form, palette, icc).into()))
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

fn convert<T: Sample>(mut samples: Vec<T>, form: &Form, palette: &[u64], icc: &[u8]) -> Vec<T> {
    let has_alpha = form.alpha != Alpha::None;
    let kept = form.colours + usize::from(has_alpha);
    if kept < form.samples {
        samples = samples.chunks_exact(form.samples).flat_map(|pixel| &pixel[..kept]).copied().collect();
    }
    if form.alpha == Alpha::Premultiplied {
        samples.chunks_exact_mut(kept).for_each(unmultiply);
    }
    match form.model {
        Model::Channels if kept == 2 => {
            samples.chunks_exact(2).flat_map(|pair| [pair[0], pair[1], T::default()]).collect()
        }
        Model::Palette => look_up(&samples, kept, palette),
        Model::Cmyk => cmyk::to_rgb(&samples, has_alpha, icc),
        Model::YCbCr => {
            samples.as_chunks_mut().0.iter_mut().for_each(ycbcr_to_rgb);
            samples
        }
        _ => samples,
    }
}

fn unmultiply<T: Sample>(pixel: &mut [T]) {
    let Some((alpha, colours)) = pixel.split_last_mut() else { return };
    let opacity = alpha.to_f32() / T::TYPE.full_scale();
    if opacity > 0.0 && opacity < 1.0 {
        colours.iter_mut().for_each(|colour| *colour = T::from_f32(colour.to_f32() / opacity));
    }
}

/// A palette holds all the reds, then the greens, then the blues.
fn look_up<T: Sample>(samples: &[T], channels: usize, palette: &[u64]) -> Vec<T> {
    // Entries are 16-bit, though some programs write 8-bit values in them.
    let shift = if T::TYPE == SampleType::U8 && palette.iter().any(|&value| value > 255) { 8 } else { 0 };
    let count = palette.len() / 3;
    let colour =
        |index| [0, 1, 2].map(|channel| T::from_f32((palette[channel * count + index] >> shift) as f32));
    let colours: Vec<[T; 3]> = (0..count).map(colour).collect();
    let mut rgb = Vec::with_capacity(samples.len() / channels * (channels + 2));
    for pixel in samples.chunks_exact(channels) {
        rgb.extend_from_slice(&colours[pixel[0].to_f32() as usize]);
        rgb.extend(pixel.get(1));
    }
    rgb
}

/// As in JFIF, on 8-bit samples.
fn ycbcr_to_rgb<T: Sample>(pixel: &mut [T; 3]) {
    let (luma, blue, red) = (pixel[0].to_f32(), pixel[1].to_f32() - 128.0, pixel[2].to_f32() - 128.0);
    *pixel =
        [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue].map(T::from_f32);
}
