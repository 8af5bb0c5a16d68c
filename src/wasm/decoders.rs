//! The decoders that `www/engine/decoders` loads only when a file needs them.

use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::{Error, Result};

#[wasm_bindgen]
extern "C" {
    type DicomModule;
    #[wasm_bindgen(catch, js_namespace = pulselabDecoders, js_name = loadDicom)]
    async fn load_dicom() -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn describe(this: &DicomModule, head: &[u8]) -> std::result::Result<String, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn decode(this: &DicomModule, encoding: &str, frame: &[u8]) -> std::result::Result<Vec<f32>, JsValue>;

    #[wasm_bindgen(catch, js_namespace = pulselabDecoders, js_name = describeHeif)]
    async fn describe_heif(codec: JsValue, blob: JsValue) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_namespace = pulselabDecoders, js_name = decodeHeif)]
    async fn decode_heif(codec: JsValue, blob: JsValue) -> std::result::Result<JsValue, JsValue>;
}

/// A decoder's failure has the shape of an [`Error`]. Anything else is a fault, which ends the worker.
fn failure(thrown: JsValue) -> Error {
    from_js(thrown.clone()).unwrap_or_else(|_| wasm_bindgen::throw_val(thrown))
}

pub mod dicom {
    use pulselab_dicom::{Encoding, Header, Refusal};

    use super::*;

    async fn module() -> Result<DicomModule> {
        load_dicom().await.map(JsCast::unchecked_into).map_err(failure)
    }

    fn from_json<T: DeserializeOwned>(json: &str) -> T {
        serde_json::from_str(json).expect("both modules are built from the same types")
    }

    fn refusal(thrown: JsValue) -> Refusal {
        from_json(&thrown.as_string().unwrap_or_else(|| wasm_bindgen::throw_val(thrown)))
    }

    pub async fn describe(head: &[u8]) -> Result<std::result::Result<Header, Refusal>> {
        Ok(module().await?.describe(head).map(|header| from_json(&header)).map_err(refusal))
    }

    pub async fn decode(encoding: &Encoding, frame: &[u8]) -> Result<std::result::Result<Vec<f32>, Refusal>> {
        let encoding = serde_json::to_string(encoding).expect("an encoding is plain data");
        Ok(module().await?.decode(&encoding, frame).map_err(refusal))
    }
}

pub mod heif {
    use super::*;
    use crate::host::Blob;
    use crate::raster::codec::Codec;
    use crate::raster::{Layout, Raster};

    pub async fn describe(codec: Codec, blob: &Blob) -> Result<Layout> {
        from_js(describe_heif(to_js(&codec), to_js(blob)).await.map_err(failure)?)
    }

    pub async fn decode(codec: Codec, blob: &Blob) -> Result<Raster> {
        from_js(decode_heif(to_js(&codec), to_js(blob)).await.map_err(failure)?)
    }
}
