//! Listing, decoding, viewing and encoding images.

use std::cell::Cell;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{give, parse, take_all, with_kept};
use crate::Result;
use crate::error::check_range;
use crate::raster::{Frame, Layout, Picture, Pictures, PixelSize, Raster, Source, codec, frames};

/// One page of a source.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FrameInfo {
    /// The source's name, with the page if it has several.
    name: String,
    /// The place of its source in the list that was given.
    source: usize,
    layout: Layout,
    #[tsify(optional)]
    pixel_size: Option<PixelSize>,
    /// How the file was made, as JSON, if pulselab wrote it.
    #[tsify(optional)]
    recipe: Option<String>,
    /// The same for all slices of one DICOM series, and absent from other files.
    #[tsify(optional)]
    series: Option<String>,
}

impl From<Frame> for FrameInfo {
    fn from(Frame { name, source_index, layout, pixel_size, recipe, slice, .. }: Frame) -> Self {
        Self {
            name,
            source: source_index,
            layout,
            pixel_size,
            recipe,
            series: slice.map(|slice| slice.series),
        }
    }
}

/// The frames of sources that are to be held in memory together.
async fn frames_to_hold(sources: Vec<Ts<Source>>) -> Result<Vec<Frame>> {
    let frames = frames(&take_all(sources)?).await?;
    let total = codec::check_total(frames.iter().map(|frame| frame.layout));
    total.map_err(|error| error.in_file(&frames[0].source.name))?;
    Ok(frames)
}

#[derive(Serialize, Tsify)]
pub struct Inspection {
    frames: Vec<FrameInfo>,
    /// As they were given, but with their pages.
    #[tsify(type = "SourceHandle[]")]
    sources: Vec<Source>,
}

#[wasm_bindgen]
pub async fn inspect(sources: Vec<Ts<Source>>) -> Result<Ts<Inspection>> {
    let mut sources = take_all(sources)?;
    for source in &mut sources {
        source.pages = Some(source.list().await?);
    }
    let frames = frames(&sources).await?.into_iter().map(FrameInfo::from).collect();
    Ok(give(&Inspection { frames, sources }))
}

#[wasm_bindgen]
pub async fn decode(sources: Vec<Ts<Source>>) -> Result<Vec<Ts<Raster>>> {
    let mut pages = Vec::new();
    for frame in frames_to_hold(sources).await? {
        pages.push(give(&frame.read().await?));
    }
    Ok(pages)
}

#[wasm_bindgen]
pub async fn encode(sources: Vec<Ts<Source>>, options: String) -> Result<Vec<u8>> {
    let options = parse(&options)?;
    let mut pages = Vec::new();
    for frame in frames_to_hold(sources).await? {
        pages.push(frame.read().await?);
    }
    codec::encode(&pages, &options)
}

thread_local!(pub(super) static VIEWED: Cell<Option<(Vec<Frame>, Pictures<usize>)>> = const { Cell::new(None) });

async fn with_picture<R>(
    sources: Vec<Ts<Source>>,
    frame: usize,
    work: impl FnOnce(&Picture) -> Result<R>,
) -> Result<R> {
    let open = async || Ok((frames(&take_all(sources)?).await?, Pictures::default()));
    with_kept(&VIEWED, open, async |(frames, pictures)| {
        check_range("The frame's number", frame + 1, 1..=frames.len())?;
        work(pictures.get(frame, async || frames[frame].read().await).await?)
    })
    .await
}

#[wasm_bindgen(js_name = viewFrame)]
pub async fn view_frame(sources: Vec<Ts<Source>>, frame: usize, region: String) -> Result<Ts<Raster>> {
    with_picture(sources, frame, |picture| Ok(give(&picture.view(&parse(&region)?)?))).await
}

#[wasm_bindgen(js_name = framePixel)]
pub async fn frame_pixel(sources: Vec<Ts<Source>>, frame: usize, x: usize, y: usize) -> Result<Vec<f32>> {
    with_picture(sources, frame, |picture| picture.raster.pixel(x, y)).await
}
