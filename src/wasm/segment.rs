//! Segmenting, and the state of a segmentation session.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{give, parse, take, take_all, with_kept};
use crate::Result;
use crate::metrics::segmentation::MaskMeasures;
use crate::optimize::benchmark::{TestFunction, Trial, run_trial};
use crate::raster::{Raster, Source};
use crate::segment::{
    CsvCell, ExportLayer, MeasuredObject, ObjectQuery, SegmentOptions, SegmentSummary, Segmentation,
    Segmenter, SizeHistogram,
};

/// All that says which segmentation a call is about.
#[derive(Deserialize, Tsify)]
pub struct SegmentationHandle {
    #[tsify(type = "SourceHandle[]")]
    sources: Vec<Source>,
    #[tsify(type = "SourceHandle[]")]
    painted: Vec<Source>,
    /// As JSON.
    options: String,
}

/// What `segment` gives beside the masks and the summary.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct SegmentExtras {
    labels: bool,
    objects: bool,
    csv: bool,
}

#[derive(Serialize, Tsify)]
pub struct SegmentOutput {
    summary: SegmentSummary,
    /// One for each slice: 8-bit, with 255 for objects.
    masks: Vec<Raster>,
    /// One for each slice, of the objects' ids.
    #[tsify(optional)]
    labels: Option<Vec<Raster>>,
    #[tsify(optional)]
    objects: Option<Vec<MeasuredObject>>,
    #[tsify(optional)]
    csv: Option<String>,
}

async fn images(result: &mut Segmentation<'_>, layer: ExportLayer, slices: usize) -> Result<Vec<Raster>> {
    let mut images = Vec::new();
    for slice in 0..slices {
        images.push(result.image(layer, slice).await?);
    }
    Ok(images)
}

#[wasm_bindgen]
pub async fn segment(handle: Ts<SegmentationHandle>, extras: String) -> Result<Ts<SegmentOutput>> {
    let SegmentationHandle { sources, painted, options } = take(handle)?;
    let (options, extras): (SegmentOptions, SegmentExtras) = (parse(&options)?, parse(&extras)?);
    let mut segmenter = Segmenter::open(&sources).await?.for_one_run();
    segmenter.set_painted_strokes(&painted).await?;
    let result = &mut segmenter.run(&options).await?;
    let summary = result.summary();
    let slices = summary.slices.len();
    Ok(give(&SegmentOutput {
        summary,
        masks: images(result, ExportLayer::Mask, slices).await?,
        labels: if extras.labels { Some(images(result, ExportLayer::Labels, slices).await?) } else { None },
        objects: if extras.objects { Some(result.objects(&ObjectQuery::default()).await?) } else { None },
        csv: if extras.csv { Some(result.csv(true).await?) } else { None },
    }))
}

#[wasm_bindgen(js_name = segmentDefaults)]
pub fn segment_defaults(options: &str) -> Result<Ts<SegmentOptions>> {
    let options: SegmentOptions = parse(options)?;
    options.validate()?;
    Ok(give(&options))
}

thread_local!(pub(super) static SEGMENTER: Cell<Option<Segmenter>> = const { Cell::new(None) });

async fn with_result<R>(
    handle: Ts<SegmentationHandle>,
    work: impl AsyncFnOnce(&mut Segmentation) -> Result<R>,
) -> Result<R> {
    let SegmentationHandle { sources, painted, options } = take(handle)?;
    let options = parse(&options)?;
    with_kept(
        &SEGMENTER,
        async || Segmenter::open(&sources).await,
        async |segmenter| {
            segmenter.set_painted_strokes(&painted).await?;
            work(&mut segmenter.run(&options).await?).await
        },
    )
    .await
}

#[wasm_bindgen(js_name = segmentationSummary)]
pub async fn summary(handle: Ts<SegmentationHandle>) -> Result<Ts<SegmentSummary>> {
    with_result(handle, async |result| Ok(give(&result.summary()))).await
}

#[wasm_bindgen(js_name = segmentationView)]
pub async fn view(handle: Ts<SegmentationHandle>, view: String) -> Result<Ts<Raster>> {
    with_result(handle, async |result| Ok(give(&result.view(&parse(&view)?).await?))).await
}

#[wasm_bindgen(js_name = segmentationObjects)]
pub async fn objects(handle: Ts<SegmentationHandle>, query: String) -> Result<Vec<Ts<MeasuredObject>>> {
    with_result(handle, async |result| Ok(result.objects(&parse(&query)?).await?.iter().map(give).collect()))
        .await
}

#[wasm_bindgen(js_name = segmentationRowOf)]
pub async fn row_of(handle: Ts<SegmentationHandle>, id: usize, query: String) -> Result<Option<usize>> {
    with_result(handle, async |result| result.row_of(id, &parse(&query)?).await).await
}

#[wasm_bindgen(js_name = segmentationObjectAt)]
pub async fn object_at(handle: Ts<SegmentationHandle>, pixel: String) -> Result<Option<Ts<MeasuredObject>>> {
    with_result(handle, async |result| Ok(result.object_at(parse(&pixel)?).await?.as_ref().map(give))).await
}

#[wasm_bindgen(js_name = segmentationHistogram)]
pub async fn histogram(
    handle: Ts<SegmentationHandle>,
    column: String,
    bins: usize,
) -> Result<Ts<SizeHistogram>> {
    with_result(handle, async |result| Ok(give(&result.histogram(parse(&column)?, bins).await?))).await
}

#[wasm_bindgen(js_name = segmentationCsv)]
pub async fn csv(handle: Ts<SegmentationHandle>, header: bool) -> Result<String> {
    with_result(handle, async |result| result.csv(header).await).await
}

#[wasm_bindgen(js_name = segmentationExport)]
pub async fn export(
    handle: Ts<SegmentationHandle>,
    layer: String,
    slice: Option<usize>,
    options: String,
) -> Result<Vec<u8>> {
    with_result(handle, async |result| result.export(parse(&layer)?, slice, &parse(&options)?).await).await
}

#[wasm_bindgen(js_name = segmentationMeasures)]
pub async fn measures(handle: Ts<SegmentationHandle>, truth: Vec<Ts<Source>>) -> Result<Ts<MaskMeasures>> {
    with_result(handle, async |result| Ok(give(&result.measures(&take_all(truth)?).await?))).await
}

#[wasm_bindgen(js_name = toCsv)]
pub fn to_csv(rows: &str) -> Result<String> {
    Ok(crate::segment::to_csv(parse::<Vec<Vec<CsvCell>>>(rows)?))
}

#[wasm_bindgen(js_name = optimizerTrial)]
pub fn optimizer_trial(options: &str) -> Result<Ts<Trial>> {
    Ok(give(&run_trial(&parse(options)?)?))
}

#[wasm_bindgen(js_name = testFunctionMap)]
pub fn test_function_map(function: &str, side: usize) -> Result<Ts<Raster>> {
    Ok(give(&parse::<TestFunction>(function)?.map(side)?))
}
