//! Scoring a fusion against its sources.

use super::input::{Input, common_size};
use crate::Result;
use crate::host::Stage;
use crate::metrics::fusion::{FusionMeter, FusionMetrics};
use crate::raster::{Plane, Raster, Source, Window, frames};

/// MI and Q^AB/F of a fused image against registered sources of its size.
pub async fn fusion_metrics(sources: &[Source], fused: &Source) -> Result<FusionMetrics> {
    let (sources, fused) = (frames(sources).await?, frames(std::slice::from_ref(fused)).await?);
    let advice = "The metrics need registered images of one size.";
    common_size(&sources, advice)?;
    common_size([&fused[0], &sources[0]], advice)?;
    let inputs: Vec<Input> =
        sources.into_iter().enumerate().map(|(index, frame)| Input::new(index, frame)).collect();
    measure(&inputs, &fused[0].read().await?).await
}

pub(super) async fn measure(inputs: &[Input], fused: &Raster) -> Result<FusionMetrics> {
    let window = Window::of(fused);
    let mut meter = FusionMeter::new(levels(fused, window));
    for (done, input) in inputs.iter().enumerate().filter(|(_, input)| input.left_out.is_none()) {
        Stage::Measuring.report(done, inputs.len());
        let source = input.placed(fused.layout().size()).await?;
        let same_units = source.data.sample_type() == fused.data.sample_type();
        meter.add_source(&levels(&source, if same_units { window } else { Window::of(&source) }));
    }
    Ok(meter.metrics())
}

/// Luma as whole numbers from 0 to 255, halves rounding up. Transparent and NaN pixels are filled in smoothly.
fn levels(raster: &Raster, window: Window) -> Plane<u8> {
    let mut luma = raster.luma();
    if let Some(known) = raster.known_pixels() {
        luma.fill_unknown(&known);
    }
    // The exact luma of 8-bit colours is a multiple of 0.001, so this margin outweighs rounding errors.
    let scale = window.scale(255.0);
    luma.map(|value| (scale(value) + 0.5005) as u8)
}
