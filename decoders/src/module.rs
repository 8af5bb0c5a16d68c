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
pub fn decode_dicom(head: &[u8], stored: &[u8], rows: usize) -> Result<Vec<f32>, String> {
    crate::dicom::decode(head, stored, rows).map_err(json)
}

#[cfg(feature = "extras-module")]
#[wasm_bindgen(js_name = describeSimple)]
pub fn describe_simple(head: &[u8]) -> Result<String, String> {
    crate::simple::describe(head).map(json).map_err(json)
}

// A file comes straight from its source, and its samples are only lent, since each copy of a large
// image costs as much as decoding it.
#[cfg(feature = "extras-module")]
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = pulselabHost)]
    fn read(content: &JsValue, offset: f64, buffer: &mut [u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(typescript_type = "(samples: Uint8Array) => void")]
    pub type Taker;
    #[wasm_bindgen(method)]
    fn call(this: &Taker, context: &JsValue, samples: &[u8]);
}

#[cfg(feature = "extras-module")]
#[wasm_bindgen(js_name = decodeSimple)]
pub fn decode_simple(content: &JsValue, size: f64, frame: usize, taker: &Taker) -> Result<(), String> {
    let mut file = vec![0; size as usize];
    read(content, 0.0, &mut file).map_err(|_| json(crate::Refusal::CutShort))?;
    taker.call(&JsValue::NULL, &crate::simple::decode(&file, frame).map_err(json)?);
    Ok(())
}

#[cfg(feature = "extras-module")]
#[wasm_bindgen(js_name = inksToSrgb)]
pub fn inks_to_srgb(inks: &[u8], icc: &[u8]) -> Result<Vec<u8>, String> {
    crate::cmyk::to_srgb(inks, icc).map_err(json)
}
