//! An image with interleaved channels, and its conversion to and from planes.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Metadata, Plane, Rectangle, Sample, SampleType, Samples, with_samples};
use crate::error::check_range;
use crate::{Error, ErrorCode, Result};

/// The most pixels that one image may have.
pub const MAX_PIXELS: u64 = 64 << 20;

/// ITU-R BT.601.
pub const LUMA_WEIGHTS: [f32; 3] = [0.299, 0.587, 0.114];

/// An upright image in its file's own depth and units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Raster {
    pub width: usize,
    pub height: usize,
    /// Grey, grey and alpha, RGB or RGBA. Alpha is not premultiplied.
    #[tsify(type = "1 | 2 | 3 | 4")]
    pub channels: usize,
    /// Interleaved, row by row.
    #[tsify(type = "Uint8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array")]
    pub data: Samples,
    #[serde(default)]
    pub metadata: Metadata,
}

/// The shape of a raster, without its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub sample_type: SampleType,
}

impl Layout {
    /// The channels other than alpha: 1 or 3.
    pub fn colours(&self) -> usize {
        if self.channels >= 3 { 3 } else { 1 }
    }

    pub fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    pub fn bytes(&self) -> usize {
        self.width * self.height * self.channels * self.sample_type.bytes()
    }

    /// Refuses an image with more than `limit` pixels. `what` is whose limit it is.
    pub fn check_pixels(&self, limit: u64, what: &str) -> Result<()> {
        let Self { width, height, .. } = *self;
        if width as u64 * height as u64 <= limit {
            return Ok(());
        }
        let megapixels = limit / 1_000_000;
        let message = format!(
            "{width} x {height} is too large: {what} takes up to {megapixels} MP. Crop or reduce it."
        );
        Err(Error::new(ErrorCode::TooLarge, message))
    }
}

impl Raster {
    pub fn zeros(layout: Layout) -> Self {
        let Layout { width, height, channels, sample_type } = layout;
        let data = Samples::zeros(sample_type, width * height * channels);
        Self { width, height, channels, data, metadata: Metadata::default() }
    }

    /// Interleaves planes of one size, rounding them to the sample type.
    pub fn from_planes(planes: &[Plane], sample_type: SampleType) -> Self {
        let (width, height) = planes[0].size();
        let mut raster = Self::zeros(Layout { width, height, channels: planes.len(), sample_type });
        for (index, plane) in planes.iter().enumerate() {
            with_samples!(&mut raster.data, samples => {
                for (pixel, &value) in samples.chunks_exact_mut(planes.len()).zip(&plane.data) {
                    pixel[index] = Sample::from_f32(value);
                }
            });
        }
        raster
    }

    pub fn layout(&self) -> Layout {
        let Self { width, height, channels, .. } = *self;
        Layout { width, height, channels, sample_type: self.data.sample_type() }
    }

    /// Fills `values` with a run of interleaved pixels that starts at (x, y).
    pub fn read(&self, x: usize, y: usize, values: &mut [f32]) {
        self.data.read((y * self.width + x) * self.channels, values);
    }

    /// One pixel's samples, in the raster's own units.
    pub fn pixel(&self, x: usize, y: usize) -> Result<Vec<f32>> {
        check_range("x", x, 0..=self.width - 1)?;
        check_range("y", y, 0..=self.height - 1)?;
        let mut samples = vec![0.0; self.channels];
        self.read(x, y, &mut samples);
        Ok(samples)
    }

    pub fn write(&mut self, x: usize, y: usize, values: &[f32]) {
        self.data.write((y * self.width + x) * self.channels, values);
    }

    /// A part of the pixels, without the metadata.
    pub fn crop(&self, area: Rectangle) -> Self {
        let mut piece = Self::zeros(Layout { width: area.width, height: area.height, ..self.layout() });
        piece.copy((0, 0), self, area);
        piece
    }

    /// Copies in an area of a raster of the same channels and depth, with its top left at (x, y).
    pub fn copy(&mut self, (x, y): (usize, usize), other: &Self, area: Rectangle) {
        let pixel = self.channels * self.data.sample_type().bytes();
        let (length, width, bytes) = (area.width * pixel, self.width, self.data.bytes_mut());
        for (y, row) in (y..).zip(area.rows()) {
            let row = &other.data.bytes()[(row * other.width + area.x) * pixel..][..length];
            bytes[(y * width + x) * pixel..][..length].copy_from_slice(row);
        }
    }

    pub fn channel(&self, index: usize) -> Plane {
        let data = with_samples!(&self.data, samples => {
            samples.chunks_exact(self.channels).map(|pixel| pixel[index].to_f32()).collect()
        });
        Plane::new(self.width, self.height, data)
    }

    /// Brightness in the file's own units.
    pub fn luma(&self) -> Plane {
        fn luma_of<T: Sample, const CHANNELS: usize>(samples: &[T]) -> Vec<f32> {
            let luma = |pixel: &[T; CHANNELS]| match pixel[..] {
                // As differences from green, so that a grey saved as RGB keeps its exact value.
                [red, green, blue, ..] => {
                    let green = green.to_f32();
                    green
                        + LUMA_WEIGHTS[0] * (red.to_f32() - green)
                        + LUMA_WEIGHTS[2] * (blue.to_f32() - green)
                }
                _ => pixel[0].to_f32(),
            };
            samples.as_chunks().0.iter().map(luma).collect()
        }
        let data = with_samples!(&self.data, samples => {

            match self.channels {
                1 => luma_of::<_, 1>(samples),
                2 => luma_of::<_, 2>(samples),
                3 => luma_of::<_, 3>(samples),
                _ => luma_of::<_, 4>(samples),
            }
        });
        Plane::new(self.width, self.height, data)
    }

    /// 1 where a pixel is finite and not fully transparent, else 0. `None` if every pixel is.
    pub fn known_pixels(&self) -> Option<Plane<u8>> {
        let has_alpha = self.layout().has_alpha();
        if !has_alpha && self.data.sample_type() != SampleType::F32 {
            return None;
        }
        let known: Vec<u8> = with_samples!(&self.data, samples => {
            let pixels = samples.chunks_exact(self.channels);
            pixels.map(|pixel| {
                let visible = !has_alpha || pixel[self.channels - 1].to_f32() > 0.0;
                u8::from(visible && pixel.iter().all(|sample| sample.to_f32().is_finite()))
            }).collect()
        });
        known.contains(&0).then(|| Plane::new(self.width, self.height, known))
    }
}

impl<T> From<Plane<T>> for Raster
where
    Samples: From<Vec<T>>,
{
    fn from(Plane { width, height, data }: Plane<T>) -> Self {
        Self { width, height, channels: 1, data: data.into(), metadata: Metadata::default() }
    }
}
