//! Fusing, and the state of a fusion session.

use std::cell::Cell;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{give, parse, take, take_all, with_kept};
use crate::Result;
use crate::fuse::{self, FuseOptions, Fuser, Fusion, FusionSummary, Suggestion};
use crate::metrics::fusion::FusionMetrics;
use crate::pcnn::counts::NetworkConstants;
use crate::raster::{Raster, Source};

#[derive(Serialize, Tsify)]
pub struct FuseDefaults {
    options: FuseOptions,
    reference: NetworkConstants,
    printed: NetworkConstants,
}

#[wasm_bindgen(js_name = fuseDefaults)]
pub fn fuse_defaults(options: &str) -> Result<Ts<FuseDefaults>> {
    let options: FuseOptions = parse(options)?;
    options.validate()?;
    let (reference, printed) = (NetworkConstants::REFERENCE, NetworkConstants::PRINTED);
    // Through JSON, which writes 0.2 where widening to a double would give 0.20000000298.
    let json = serde_json::to_string(&FuseDefaults { options, reference, printed });
    Ok(Ts::new_unchecked(js_sys::JSON::parse(&json.expect("plain data")).expect("valid JSON")))
}

#[derive(Serialize, Tsify)]
pub struct FusedImage {
    image: Raster,
    summary: FusionSummary,
}

#[wasm_bindgen]
pub async fn fuse(sources: Vec<Ts<Source>>, options: String) -> Result<Ts<FusedImage>> {
    let (image, summary) = fuse::fuse(&take_all(sources)?, &parse(&options)?).await?;
    Ok(give(&FusedImage { image, summary }))
}

#[wasm_bindgen(js_name = fusionMetrics)]
pub async fn fusion_metrics(sources: Vec<Ts<Source>>, fused: Ts<Source>) -> Result<Ts<FusionMetrics>> {
    Ok(give(&fuse::fusion_metrics(&take_all(sources)?, &take(fused)?).await?))
}

thread_local!(pub(super) static FUSER: Cell<Option<Fuser>> = const { Cell::new(None) });

#[wasm_bindgen]
pub async fn suggest(sources: Vec<Ts<Source>>) -> Result<Ts<Suggestion>> {
    let open = async || Fuser::open(&take_all(sources)?).await;
    with_kept(&FUSER, open, async |fuser| Ok(give(&fuser.suggest().await?))).await
}

async fn with_fusion<R>(
    sources: Vec<Ts<Source>>,
    options: &str,
    work: impl AsyncFnOnce(&mut Fusion) -> Result<R>,
) -> Result<R> {
    let options: FuseOptions = parse(options)?;
    let open = async || Fuser::open(&take_all(sources)?).await;
    with_kept(&FUSER, open, async |fuser| work(Box::pin(fuser.run(&options)).await?).await).await
}

#[wasm_bindgen(js_name = runFusion)]
pub async fn run_fusion(sources: Vec<Ts<Source>>, options: String) -> Result<Ts<FusionSummary>> {
    with_fusion(sources, &options, async |fusion| Ok(give(fusion.summary()))).await
}

#[wasm_bindgen(js_name = viewFusion)]
pub async fn view_fusion(
    sources: Vec<Ts<Source>>,
    options: String,
    layer: String,
    region: String,
) -> Result<Ts<Raster>> {
    let (layer, region) = (parse(&layer)?, parse(&region)?);
    with_fusion(sources, &options, async |fusion| Ok(give(&fusion.view(layer, &region).await?))).await
}

#[wasm_bindgen(js_name = fusionPixel)]
pub async fn fusion_pixel(
    sources: Vec<Ts<Source>>,
    options: String,
    layer: String,
    x: usize,
    y: usize,
) -> Result<Vec<f32>> {
    with_fusion(sources, &options, async |fusion| fusion.layer(parse(&layer)?).await?.pixel(x, y)).await
}

#[wasm_bindgen(js_name = exportFusion)]
pub async fn export_fusion(
    sources: Vec<Ts<Source>>,
    options: String,
    layer: String,
    format: String,
) -> Result<Vec<u8>> {
    let (layer, format) = (parse(&layer)?, parse(&format)?);
    with_fusion(sources, &options, async |fusion| fusion.export(layer, &format).await).await
}

#[wasm_bindgen(js_name = measureFusion)]
pub async fn measure_fusion(sources: Vec<Ts<Source>>, options: String) -> Result<Ts<FusionMetrics>> {
    with_fusion(sources, &options, async |fusion| Ok(give(&fusion.metrics().await?))).await
}
