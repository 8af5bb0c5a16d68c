//! Pieces of a raster, in one form whatever its channels and depth.

use wide::f32x4;

use crate::raster::{LUMA_WEIGHTS, Plane, Raster, Rectangle, Sample, SampleType, with_samples};

/// Red, green and blue in the raster's units, then opacity from 0 to 1. Grey has three equal colours.
pub type Pixel = f32x4;
pub type Patch = Plane<Pixel>;

#[inline]
pub fn opacity(pixel: Pixel) -> f32 {
    pixel.to_array()[3]
}

#[inline]
pub fn with_opacity(pixel: Pixel, opacity: f32) -> Pixel {
    let [red, green, blue, _] = pixel.to_array();
    Pixel::from_array([red, green, blue, opacity])
}

#[inline]
pub fn luma(pixel: Pixel) -> f32 {
    let [red, green, blue, _] = pixel.to_array();
    green + LUMA_WEIGHTS[0] * (red - green) + LUMA_WEIGHTS[2] * (blue - green)
}

#[inline(never)]
pub fn lumas(patch: &Patch) -> Plane {
    patch.map(luma)
}

/// Calls the generic function with the raster's channel count as a constant.
macro_rules! by_channels {
    ($channels:expr, $function:ident($($argument:expr),*)) => {
        match $channels {
            1 => $function::<_, 1>($($argument),*),
            2 => $function::<_, 2>($($argument),*),
            3 => $function::<_, 3>($($argument),*),
            _ => $function::<_, 4>($($argument),*),
        }
    };
}

/// A pixel that is transparent or not a number becomes transparent black.
pub fn load(raster: &Raster, area: Rectangle) -> Patch {
    #[inline(never)]
    fn load_row<T: Sample, const CHANNELS: usize>(samples: &[T], pixels: &mut Vec<Pixel>) {
        let opaque = T::TYPE.full_scale();
        pixels.extend(samples.as_chunks::<CHANNELS>().0.iter().map(|samples| {
            let pixel = Pixel::from_array(match samples.map(T::to_f32)[..] {
                [grey] => [grey, grey, grey, 1.0],
                [grey, alpha] => [grey, grey, grey, alpha / opaque],
                [red, green, blue] => [red, green, blue, 1.0],
                [red, green, blue, alpha, ..] => [red, green, blue, alpha / opaque],
                [] => unreachable!(),
            });
            let is_number = T::TYPE != SampleType::F32 || pixel.is_finite().all();
            if is_number && opacity(pixel) > 0.0 { pixel } else { Pixel::ZERO }
        }));
    }
    let mut pixels = Vec::with_capacity(area.width * area.height);
    for y in area.rows() {
        let start = (y * raster.width + area.x) * raster.channels;
        let row = start..start + area.width * raster.channels;
        with_samples!(&raster.data, samples => by_channels!(raster.channels, load_row(&samples[row], &mut pixels)));
    }
    Plane::new(area.width, area.height, pixels)
}

/// Writes the patch with its top left at (x, y). A float raster without alpha gets NaN where the
/// patch is transparent.
pub fn store(raster: &mut Raster, (x, y): (usize, usize), patch: &Patch) {
    #[inline(never)]
    fn store_row<T: Sample, const CHANNELS: usize>(samples: &mut [T], pixels: &[Pixel]) {
        for (samples, &pixel) in samples.as_chunks_mut::<CHANNELS>().0.iter_mut().zip(pixels) {
            let lost = T::TYPE == SampleType::F32 && CHANNELS % 2 == 1 && opacity(pixel) <= 0.0;
            let [red, green, blue, opacity] = if lost { [f32::NAN; 4] } else { pixel.to_array() };
            let alpha = opacity * T::TYPE.full_scale();
            let values = if CHANNELS < 3 { [green, alpha, 0.0, 0.0] } else { [red, green, blue, alpha] };
            *samples = std::array::from_fn(|channel| T::from_f32(values[channel]));
        }
    }
    for (y, pixels) in (y..).zip(patch.rows()) {
        let start = (y * raster.width + x) * raster.channels;
        with_samples!(&mut raster.data, samples => by_channels!(raster.channels, store_row(&mut samples[start..], pixels)));
    }
}

/// Copies in a raster of the same channels and depth, with its top left at (x, y).
pub fn paste(raster: &mut Raster, piece: &Raster, (x, y): (usize, usize)) {
    let (width, pixel_bytes) = (raster.width, raster.channels * raster.data.sample_type().bytes());
    for (y, row) in (y..).zip(piece.data.bytes().chunks_exact(piece.width * pixel_bytes)) {
        raster.data.bytes_mut()[(y * width + x) * pixel_bytes..][..row.len()].copy_from_slice(row);
    }
}

/// Whether the raster's form allows transparent or NaN pixels.
pub fn may_have_holes(raster: &Raster) -> bool {
    raster.layout().has_alpha() || raster.data.sample_type() == SampleType::F32
}

/// Strips of an image that are small enough to stay in the cache as patches.
pub fn strips(size: (usize, usize)) -> impl Iterator<Item = Rectangle> {
    const PIXELS: usize = 1 << 15;
    Rectangle::whole(size).tiles((PIXELS, PIXELS.div_ceil(size.0)))
}
