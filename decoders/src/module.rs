//! The exports of the two modules. Headers and refusals cross as JSON.

use serde::Serialize;
use wasm_bindgen::prelude::*;

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("every type that crosses is plain data")
}

#[cfg(feature = "dicom-module")]
#[wasm_bindgen(js_name = describeDicom)]
pub fn describe_dicom(head: &[u8]) -> Result<String, String> {
    crate::dicom::describe(head).map(json).map_err(json)
}

#[cfg(feature = "dicom-module")]
#[wasm_bindgen(js_name = decodeDicom)]
pub fn decode_dicom(head: &[u8], frame: &[u8]) -> Result<Vec<f32>, String> {
    crate::dicom::decode(head, frame).map_err(json)
}

#[cfg(feature = "extras-module")]
#[wasm_bindgen(js_name = describeSimple)]
pub fn describe_simple(head: &[u8]) -> Result<String, String> {
    crate::simple::describe(head).map(json).map_err(json)
}

#[cfg(feature = "extras-module")]
#[wasm_bindgen(js_name = decodeSimple)]
pub fn decode_simple(file: &[u8], frame: usize) -> Result<Vec<u8>, String> {
    crate::simple::decode(file, frame).map_err(json)
}

#[cfg(feature = "extras-module")]
#[wasm_bindgen(js_name = inksToSrgb)]
pub fn inks_to_srgb(inks: &[u8], icc: &[u8]) -> Result<Vec<u8>, String> {
    crate::cmyk::to_srgb(inks, icc).map_err(json)
}
