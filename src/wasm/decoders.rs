//! The decoders that `www/engine/decoders` loads only when a file needs them.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Float32Array, Uint8Array};
use pulselab_decoders::{dicom, simple};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::Result;
use crate::host::Blob;
use crate::raster::codec::{Answer, Codec};
use crate::raster::{Layout, Raster};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = pulselabDecode)]
    async fn js_decode(function: &str, arguments: Vec<JsValue>) -> std::result::Result<JsValue, JsValue>;
}

/// A module's refusal is thrown as JSON, and a script's failure in the shape of an `Error`.
/// Anything else is a fault, which ends the worker.
async fn call(function: &str, arguments: Vec<JsValue>) -> Answer<JsValue> {
    match js_decode(function, arguments).await {
        Ok(value) => Ok(Ok(value)),
        Err(thrown) if thrown.is_string() => Ok(Err(from_json(thrown))),
        Err(thrown) => Err(from_js(thrown.clone()).unwrap_or_else(|_| wasm_bindgen::throw_val(thrown))),
    }
}

fn from_json<T: DeserializeOwned>(json: JsValue) -> T {
    serde_json::from_str(&json.as_string().unwrap_or_default())
        .expect("all modules are built from the same types")
}

fn array(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}

fn bytes(array: JsValue) -> Vec<u8> {
    array.unchecked_into::<Uint8Array>().to_vec()
}

pub async fn describe_dicom(head: &[u8]) -> Answer<dicom::Header> {
    Ok(call("describeDicom", vec![array(head)]).await?.map(from_json))
}

pub async fn decode_dicom(head: &[u8], stored: &[u8], rows: usize) -> Answer<Vec<f32>> {
    let values = call("decodeDicom", vec![array(head), array(stored), rows.into()]).await?;
    Ok(values.map(|values| values.unchecked_into::<Float32Array>().to_vec()))
}

pub async fn describe_simple(head: &[u8]) -> Answer<simple::Header> {
    Ok(call("describeSimple", vec![array(head)]).await?.map(from_json))
}

pub async fn decode_simple(file: &Blob, frame: usize) -> Answer<Vec<u8>> {
    let samples = Rc::new(Cell::new(Vec::new()));
    let taken = samples.clone();
    let take = Closure::<dyn Fn(JsValue)>::new(move |lent| taken.set(bytes(lent)));
    let arguments = vec![to_js(file), frame.into(), take.as_ref().clone()];
    Ok(call("decodeSimple", arguments).await?.map(|_| samples.take()))
}

pub async fn inks_to_srgb(inks: &[u8], icc: &[u8]) -> Answer<Vec<u8>> {
    Ok(call("inksToSrgb", vec![array(inks), array(icc)]).await?.map(bytes))
}

pub async fn describe_heif(codec: Codec, blob: &Blob) -> Result<Layout> {
    from_js(call("describeHeif", vec![to_js(&codec), to_js(blob)]).await?.unwrap_or_default())
}

pub async fn decode_heif(codec: Codec, blob: &Blob) -> Result<Raster> {
    from_js(call("decodeHeif", vec![to_js(&codec), to_js(blob)]).await?.unwrap_or_default())
}
