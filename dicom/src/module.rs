//! The crate's functions for JavaScript, with JSON for all but the bytes.

use serde::Serialize;
use wasm_bindgen::prelude::*;

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("every type that crosses is plain data")
}

#[wasm_bindgen]
pub fn describe(head: &[u8]) -> Result<String, String> {
    crate::describe(head).map(json).map_err(json)
}

#[wasm_bindgen]
pub fn decode(encoding: &str, frame: &[u8]) -> Result<Vec<f32>, String> {
    let encoding = serde_json::from_str(encoding).map_err(|error| json(crate::damaged(error)))?;
    crate::decode(&encoding, frame).map_err(json)
}
