//! Fusing one set of sources again and again, as settings change.

use super::input::{Input, position};
use super::layers::{self, frame_colour};
use super::measure::measure;
use super::retouch::{self, Painted};
use super::{FuseOptions, FusePreset, Fused, FusedFrame, FusionLayer, FusionSummary, MAX_FRAMES, paper};
use crate::error::check_range;
use crate::host;
use crate::metrics::fusion::FusionMetrics;
use crate::raster::display::{Display, Region};
use crate::raster::{Frame, Picture, Pictures, Raster, Source, frames};
use crate::{Error, ErrorCode, Result};

/// Keeps the last result, so that retouching it or looking at it recomputes nothing.
pub struct Fuser {
    frames: Vec<Frame>,
    last: Option<Fusion>,
}

/// A finished fusion.
pub struct Fusion {
    /// Without the retouching, which `painted` holds.
    options: FuseOptions,
    fused: Fused,
    summary: FusionSummary,
    painted: Vec<Painted>,
    /// The frame under the brush.
    paints: Pictures<usize>,
    layers: Pictures<FusionLayer>,
    display: Option<Display>,
}

impl Fuser {
    pub async fn open(sources: &[Source]) -> Result<Self> {
        Ok(Self { frames: frames(sources).await?, last: None })
    }

    pub async fn run(&mut self, options: &FuseOptions) -> Result<&mut Fusion> {
        options.validate()?;
        let unretouched = FuseOptions { retouch: Vec::new(), ..options.clone() };
        let fusion = match self.last.take().filter(|last| last.options == unretouched) {
            Some(last) => last,
            None => Fusion::compute(self.select(options)?, unretouched).await?,
        };
        let fusion = self.last.insert(fusion);
        fusion.retouch(options).await?;
        Ok(fusion)
    }

    /// Runs once, and gives the result away.
    pub(super) async fn finish(mut self, options: &FuseOptions) -> Result<(Raster, FusionSummary)> {
        self.run(options).await?;
        let Fusion { fused, summary, .. } = self.last.expect("the run kept its result");
        Ok((fused.image, summary))
    }

    fn select(&self, options: &FuseOptions) -> Result<Vec<Input>> {
        let chosen = options.frames.clone().unwrap_or_else(|| (0..self.frames.len()).collect());
        let count = chosen.len();
        if count < 2 || self.frames.is_empty() {
            return Err(Error::new(
                ErrorCode::BadInput,
                format!("Fusion needs at least two images, but has {count}."),
            ));
        }
        if count > MAX_FRAMES {
            let message = format!(
                "{count} frames are too many: one fusion takes up to {MAX_FRAMES}. Fuse them in groups, then fuse the results."
            );
            return Err(Error::new(ErrorCode::TooLarge, message));
        }
        let input = |index| {
            check_range("A number in frames", index, 0..=self.frames.len() - 1)?;
            Ok(Input::new(index, self.frames[index].clone()))
        };
        chosen.into_iter().map(input).collect()
    }
}

impl Fusion {
    async fn compute(inputs: Vec<Input>, options: FuseOptions) -> Result<Self> {
        let start = host::now();
        let (preset, fused) = super::by_preset(inputs, &options).await?;
        let describe = |(position, input): (usize, &Input)| FusedFrame {
            frame: input.index,
            name: input.frame.name.clone(),
            left_out: input.left_out.clone(),
            colour: frame_colour(position, fused.inputs.len()),
            matrix: input.to_frame.inverse().unwrap_or(input.to_frame).0,
        };
        let subbands = (preset == FusePreset::Paper)
            .then(|| paper::transform_of(&options).build().subband_names().to_vec());
        let summary = FusionSummary {
            preset,
            layout: fused.image.layout(),
            aligned: fused.aligned,
            reference: fused.inputs[fused.reference].index,
            frames: fused.inputs.iter().enumerate().map(describe).collect(),
            subbands: subbands.unwrap_or_default(),
            milliseconds: host::now() - start,
        };
        let (paints, layers) = Default::default();
        Ok(Self { options, fused, summary, painted: Vec::new(), paints, layers, display: None })
    }

    /// Undoes the strokes that are no longer wanted, and paints the new ones.
    async fn retouch(&mut self, options: &FuseOptions) -> Result<()> {
        let kept = self
            .painted
            .iter()
            .zip(&options.retouch)
            .take_while(|(painted, stroke)| painted.stroke == **stroke)
            .count();
        if kept < self.painted.len().max(options.retouch.len()) {
            self.layers = Pictures::default();
        }
        self.painted.drain(kept..).rev().for_each(|painted| painted.undo(&mut self.fused.image));
        for stroke in &options.retouch[kept..] {
            let input = &self.fused.inputs[position(&self.fused.inputs, stroke.frame)?];
            let frame = self.paints.get(stroke.frame, async || input.read().await).await?;
            self.painted.push(retouch::paint(&mut self.fused.image, stroke, input, &frame.raster));
        }
        let metadata = &mut self.fused.image.metadata;
        *metadata = std::mem::take(metadata).with_recipe("fuse", options);
        Ok(())
    }

    pub fn summary(&self) -> &FusionSummary {
        &self.summary
    }

    pub async fn metrics(&self) -> Result<FusionMetrics> {
        measure(&self.fused.inputs, &self.fused.image).await
    }

    /// A layer in its own units, with the recipe of this fusion.
    pub async fn layer(&mut self, layer: FusionLayer) -> Result<&Raster> {
        if layer == FusionLayer::Fused {
            return Ok(&self.fused.image);
        }
        Ok(&self.picture(layer).await?.raster)
    }

    /// Draws a region of a layer as 8-bit sRGB with alpha.
    pub async fn view(&mut self, layer: FusionLayer, region: &Region) -> Result<Raster> {
        // The frames are shown as the result is, so that the two can be compared.
        let display = self.display.take().unwrap_or_else(|| Display::of(&self.fused.image));
        let colours = self.summary.layout.colours();
        let drawn = async {
            let comparable = matches!(layer, FusionLayer::Fused | FusionLayer::Source { .. });
            match self.layer(layer).await? {
                raster if comparable && raster.layout().colours() == colours => display.draw(raster, region),
                _ => self.picture(layer).await?.view(region),
            }
        };
        let drawn = drawn.await;
        self.display = Some(display);
        drawn
    }

    async fn picture(&mut self, layer: FusionLayer) -> Result<&Picture> {
        let draw = async || {
            let mut raster = layers::draw(&self.fused, &self.options, layer).await?;
            raster.metadata.recipe.clone_from(&self.fused.image.metadata.recipe);
            Ok(raster)
        };
        self.layers.get(layer, draw).await
    }
}
