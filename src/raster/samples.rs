//! Sample vectors of each depth.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tsify::Tsify;

use super::{larger, smaller};
use crate::host::bulk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum SampleType {
    U8,
    U16,
    I16,
    U32,
    I32,
    F32,
}

impl SampleType {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
        }
    }

    /// The value of white, and of an opaque alpha.
    pub fn full_scale(self) -> f32 {
        match self {
            Self::U8 => 255.0,
            Self::U16 => 65535.0,
            Self::I16 => 32767.0,
            Self::U32 => u32::MAX as f32,
            Self::I32 => i32::MAX as f32,
            Self::F32 => 1.0,
        }
    }
}

/// A number that an image can hold.
pub trait Sample: bytemuck::Pod + Default + PartialOrd + Serialize + DeserializeOwned {
    const TYPE: SampleType;

    fn to_f32(self) -> f32;

    /// Integer types round to the nearest value and saturate.
    fn from_f32(value: f32) -> Self;
}

/// 1.5 × 2²³. Adding it leaves the rounded integer in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// Clamps and rounds. Unlike `round` and a saturating cast, this vectorises.
fn low_bits(value: f32, least: f32, most: f32) -> u32 {
    (smaller(larger(least, value), most) + ROUNDER).to_bits()
}

/// The reverse, which is several times quicker than WebAssembly's conversion of unsigned numbers.
#[inline]
fn from_low_bits(value: u32) -> f32 {
    f32::from_bits(0x4b00_0000 | value) - 8_388_608.0
}

macro_rules! sample {
    ($type:ty, $variant:ident, $value:ident => $from_f32:expr, $to_f32:expr) => {
        impl Sample for $type {
            const TYPE: SampleType = SampleType::$variant;

            #[inline]
            fn to_f32(self) -> f32 {
                let $value = self;
                $to_f32
            }

            #[inline]
            fn from_f32($value: f32) -> Self {
                $from_f32
            }
        }

        impl From<Vec<$type>> for Samples {
            fn from(samples: Vec<$type>) -> Self {
                Self::$variant(samples)
            }
        }
    };
}

sample!(u8, U8, value => low_bits(value, 0.0, 255.0) as u8, from_low_bits(value.into()));
sample!(u16, U16, value => low_bits(value, 0.0, 65535.0) as u16, from_low_bits(value.into()));
sample!(i16, I16, value => low_bits(value, -32768.0, 32767.0) as i16, value.into());
sample!(u32, U32, value => value.round_ties_even() as u32, value as f32);
sample!(i32, I32, value => value.round_ties_even() as i32, value as f32);
sample!(f32, F32, value => value, value);

/// Samples in the file's own depth and units.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Deserialize))]
#[serde(untagged)]
pub enum Samples {
    U8(#[serde(with = "bulk")] Vec<u8>),
    U16(#[serde(with = "bulk")] Vec<u16>),
    I16(#[serde(with = "bulk")] Vec<i16>),
    U32(#[serde(with = "bulk")] Vec<u32>),
    I32(#[serde(with = "bulk")] Vec<i32>),
    F32(#[serde(with = "bulk")] Vec<f32>),
}

/// Evaluates the body with the vector inside a [`Samples`], whatever its type.
macro_rules! with_samples {
    ($samples:expr, $vector:ident => $body:expr) => {
        match $samples {
            $crate::raster::Samples::U8($vector) => $body,
            $crate::raster::Samples::U16($vector) => $body,
            $crate::raster::Samples::I16($vector) => $body,
            $crate::raster::Samples::U32($vector) => $body,
            $crate::raster::Samples::I32($vector) => $body,
            $crate::raster::Samples::F32($vector) => $body,
        }
    };
}
pub(crate) use with_samples;

impl Samples {
    pub fn zeros(sample_type: SampleType, count: usize) -> Self {
        match sample_type {
            SampleType::U8 => Self::U8(vec![0; count]),
            SampleType::U16 => Self::U16(vec![0; count]),
            SampleType::I16 => Self::I16(vec![0; count]),
            SampleType::U32 => Self::U32(vec![0; count]),
            SampleType::I32 => Self::I32(vec![0; count]),
            SampleType::F32 => Self::F32(vec![0.0; count]),
        }
    }

    pub fn sample_type(&self) -> SampleType {
        fn type_of<T: Sample>(_: &[T]) -> SampleType {
            T::TYPE
        }
        with_samples!(self, vector => type_of(vector))
    }

    /// The samples' bytes, in the machine's own order.
    pub fn bytes(&self) -> &[u8] {
        with_samples!(self, vector => bytemuck::cast_slice(vector))
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        with_samples!(self, vector => bytemuck::cast_slice_mut(vector))
    }

    /// Fills `values` with the samples from `start` on.
    pub fn read(&self, start: usize, values: &mut [f32]) {
        with_samples!(self, vector => {
            for (value, sample) in values.iter_mut().zip(&vector[start..]) {
                *value = sample.to_f32();
            }
        })
    }

    /// Stores `values` from `start` on.
    pub fn write(&mut self, start: usize, values: &[f32]) {
        with_samples!(self, vector => {
            for (sample, &value) in vector[start..].iter_mut().zip(values) {
                *sample = Sample::from_f32(value);
            }
        })
    }
}
