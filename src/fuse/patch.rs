//! Pieces of a raster, in one form whatever its channels and depth.

use wide::f32x4;

use crate::raster::{LUMA_WEIGHTS, Layout, Plane, Raster, Rectangle, SampleType};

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
    let (fours, rest) = patch.data.as_chunks::<4>();
    let of_four = |&pixels: &[Pixel; 4]| {
        let [red, green, blue, _] = f32x4::transpose(pixels);
        (green + LUMA_WEIGHTS[0] * (red - green) + LUMA_WEIGHTS[2] * (blue - green)).to_array()
    };
    let mut lumas = Vec::with_capacity(fours.len() + 1);
    lumas.extend(fours.iter().map(of_four));
    let mut lumas = lumas.into_flattened();
    lumas.extend(rest.iter().copied().map(luma));
    Plane::new(patch.width, patch.height, lumas)
}

/// A pixel that is transparent or not a number becomes transparent black.
pub fn load(raster: &Raster, area: Rectangle) -> Patch {
    let (length, opaque) = (area.width * raster.channels, raster.data.sample_type().full_scale());
    let (mut pixels, mut row) = (Vec::with_capacity(area.width * area.height), vec![0.0; length + 1]);
    for y in area.rows() {
        raster.read(area.x, y, &mut row[..length]);
        unpack(&row, raster.channels, opaque, &mut pixels);
    }
    if may_have_holes(raster) {
        for pixel in &mut pixels {
            *pixel = if pixel.is_finite().all() && opacity(*pixel) > 0.0 { *pixel } else { Pixel::ZERO };
        }
    }
    Plane::new(area.width, area.height, pixels)
}

/// Appends a row's pixels. The row has one spare value, so that three samples can be read as four.
#[inline(never)]
fn unpack(row: &[f32], channels: usize, opaque: f32, pixels: &mut Vec<Pixel>) {
    let (count, divisors) = ((row.len() - 1) / channels, Pixel::from_array([1.0, 1.0, 1.0, opaque]));
    match channels {
        1 => pixels.extend(row[..count].iter().map(|&grey| with_opacity(Pixel::splat(grey), 1.0))),
        2 => pixels.extend(
            row.as_chunks().0.iter().map(|&[grey, alpha]| with_opacity(Pixel::splat(grey), alpha / opaque)),
        ),
        3 => {
            let at = |samples: &[f32]| {
                with_opacity(Pixel::from_array(*samples.first_chunk().expect("one spare value")), 1.0)
            };
            let start = pixels.len();
            pixels.resize(start + count, Pixel::ZERO);
            let (fours, rest) = pixels[start..].as_chunks_mut::<4>();
            for (four, samples) in fours.iter_mut().zip(row.windows(13).step_by(12)) {
                *four = [at(samples), at(&samples[3..]), at(&samples[6..]), at(&samples[9..])];
            }
            (count / 4 * 4..).zip(rest).for_each(|(x, pixel)| *pixel = at(&row[3 * x..]));
        }
        _ => pixels.extend(row.as_chunks().0.iter().map(|&samples| Pixel::from_array(samples) / divisors)),
    }
}

/// Writes the patch with its top left at (x, y). A float raster without alpha gets NaN where the
/// patch is transparent.
pub fn store(raster: &mut Raster, (x, y): (usize, usize), patch: &Patch) {
    let Layout { channels, sample_type, .. } = raster.layout();
    let mut row = vec![0.0; patch.width * channels + 1];
    for (y, pixels) in (y..).zip(patch.rows()) {
        pack(pixels, channels, sample_type.full_scale(), &mut row);
        if sample_type == SampleType::F32 && channels % 2 == 1 {
            let lost =
                row.chunks_exact_mut(channels).zip(pixels).filter(|(_, pixel)| opacity(**pixel) <= 0.0);
            lost.for_each(|(samples, _)| samples.fill(f32::NAN));
        }
        raster.write(x, y, &row[..patch.width * channels]);
    }
}

/// The reverse of [`unpack`].
#[inline(never)]
fn pack(pixels: &[Pixel], channels: usize, opaque: f32, row: &mut [f32]) {
    let factors = Pixel::from_array([1.0, 1.0, 1.0, opaque]);
    if channels >= 3 {
        let set = |(x, &pixel): (usize, &Pixel)| {
            row[channels * x..][..4].copy_from_slice((pixel * factors).as_array())
        };
        return pixels.iter().enumerate().for_each(set);
    }
    for (x, pixel) in pixels.iter().enumerate() {
        row[channels * x..][..2].copy_from_slice(&[pixel.to_array()[1], opacity(*pixel) * opaque]);
    }
}

/// The patch with the channels and the depth of `form`.
pub fn to_raster(patch: &Patch, form: Layout) -> Raster {
    let mut raster = Raster::zeros(Layout { width: patch.width, height: patch.height, ..form });
    store(&mut raster, (0, 0), patch);
    raster
}

/// The raster with the channels of `form`.
pub fn convert(raster: Raster, form: Layout) -> Raster {
    if raster.channels == form.channels {
        return raster;
    }
    let mut converted = Raster::zeros(Layout { channels: form.channels, ..raster.layout() });
    strips(raster.layout().size())
        .for_each(|strip| store(&mut converted, (strip.x, strip.y), &load(&raster, strip)));
    Raster { metadata: raster.metadata, ..converted }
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
