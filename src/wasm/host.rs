//! The host of a WebAssembly build: the worker in `www/engine/worker`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::Result;
use crate::host::{Progress, Task};
use crate::raster::Samples;

#[wasm_bindgen(js_namespace = pulselabHost)]
extern "C" {
    #[wasm_bindgen(catch, js_name = read)]
    fn js_read(content: &JsValue, offset: f64, buffer: &mut [u8]) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = delegate)]
    async fn js_delegate(name: &str, task: JsValue) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = discard)]
    fn js_discard(message: JsValue);
    #[wasm_bindgen(js_name = report)]
    fn js_report(progress: JsValue);
    /// How many tasks that each need `bytes` of memory can run beside the caller.
    pub fn helpers(bytes: usize) -> usize;
}

/// Bytes that stay outside this module's memory, and are read piece by piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blob {
    size: f64,
    #[serde(with = "preserve")]
    content: JsValue,
}

impl Blob {
    pub fn size(&self) -> u64 {
        self.size as u64
    }

    /// Fills the buffer with the bytes from `offset` on.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.size() {
            return Err(std::io::ErrorKind::UnexpectedEof.into());
        }
        js_read(&self.content, offset as f64, buffer).map_err(|_| std::io::ErrorKind::NotFound.into())
    }
}

/// For `#[serde(with)]` on a vector of samples, which crosses as a typed array, in one copy.
pub mod bulk {
    use js_sys::{ArrayBuffer, Float32Array, Int16Array, Int32Array, Uint8Array, Uint16Array, Uint32Array};
    use serde::Serializer;

    use super::*;
    use crate::raster::{Sample, SampleType};

    pub fn serialize<T: Sample, S: Serializer>(
        samples: &[T],
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        let buffer: ArrayBuffer = Uint8Array::from(bytemuck::cast_slice::<T, u8>(samples)).buffer();
        let array: JsValue = match T::TYPE {
            SampleType::U8 => Uint8Array::new(&buffer).into(),
            SampleType::U16 => Uint16Array::new(&buffer).into(),
            SampleType::I16 => Int16Array::new(&buffer).into(),
            SampleType::U32 => Uint32Array::new(&buffer).into(),
            SampleType::I32 => Int32Array::new(&buffer).into(),
            SampleType::F32 => Float32Array::new(&buffer).into(),
        };
        preserve::serialize(&array, serializer)
    }

    pub fn deserialize<'de, T: Sample, D: Deserializer<'de>>(
        deserializer: D,
    ) -> std::result::Result<Vec<T>, D::Error> {
        copy_in(preserve::deserialize(deserializer)?)
    }

    pub(super) fn copy_in<T: Sample, E: de::Error>(array: JsValue) -> std::result::Result<Vec<T>, E> {
        if !ArrayBuffer::is_view(&array) {
            return Err(E::custom("expected a typed array"));
        }
        // Every typed array has these three properties.
        let array: Uint8Array = array.unchecked_into();
        let bytes = Uint8Array::new_with_byte_offset_and_length(
            &array.buffer(),
            array.byte_offset(),
            array.byte_length(),
        );
        let mut samples = vec![T::default(); bytes.length() as usize / size_of::<T>()];
        bytes.copy_to(bytemuck::cast_slice_mut(&mut samples));
        Ok(samples)
    }
}

impl<'de> Deserialize<'de> for Samples {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let array: JsValue = preserve::deserialize(deserializer)?;
        match array {
            _ if array.is_instance_of::<js_sys::Uint16Array>() => bulk::copy_in(array).map(Self::U16),
            _ if array.is_instance_of::<js_sys::Int16Array>() => bulk::copy_in(array).map(Self::I16),
            _ if array.is_instance_of::<js_sys::Uint32Array>() => bulk::copy_in(array).map(Self::U32),
            _ if array.is_instance_of::<js_sys::Int32Array>() => bulk::copy_in(array).map(Self::I32),
            _ if array.is_instance_of::<js_sys::Float32Array>() => bulk::copy_in(array).map(Self::F32),
            _ => bulk::copy_in(array).map(Self::U8),
        }
    }
}

/// Runs a task wherever a core is free.
pub async fn delegate<T: Task>(task: T) -> Result<T::Output> {
    let message = to_js(&task);
    drop(task);
    match js_delegate(std::any::type_name::<T>(), message).await {
        Ok(output) => consume(output),
        Err(error) => Err(from_js(error)?),
    }
}

/// Reads a message between workers, and frees its buffers, which would otherwise pile up as garbage.
pub(super) fn consume<T: DeserializeOwned>(message: JsValue) -> Result<T> {
    let value = from_js(message.clone());
    js_discard(message);
    value
}

pub fn report(progress: &Progress) {
    js_report(to_js(progress));
}

/// Milliseconds since some fixed moment.
pub fn now() -> f64 {
    let scope: web_sys::WorkerGlobalScope = js_sys::global().unchecked_into();
    scope.performance().expect("every worker has a clock").now()
}
