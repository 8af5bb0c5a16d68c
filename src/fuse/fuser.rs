//! Fusing one set of sources again and again, as settings change.

use super::focus::Surveyor;
use super::input::{Input, position};
use super::layers::{self, frame_colour};
use super::measure::measure;
use super::retouch::{self, Painted};
use super::{
    FuseOptions, FusePreset, Fused, FusedFrame, FusionLayer, FusionSummary, MAX_FRAMES, RetouchStroke,
    Suggestion, multimodal, paper,
};
use crate::error::check_range;
use crate::host;
use crate::metrics::fusion::FusionMetrics;
use crate::raster::codec::{EncodeOptions, encode};
use crate::raster::display::{Display, Region};
use crate::raster::{Frame, Picture, Pictures, Raster, Source, frames};
use crate::{Error, ErrorCode, Result};

const KEPT_SURVEY_BYTES: usize = 128 << 20;

/// Keeps the last result, so that balancing it, retouching it or looking at it recomputes nothing.
pub struct Fuser {
    frames: Vec<Frame>,
    surveyor: Surveyor,
    last: Option<Fusion>,
    /// Whether layers may be asked for, so that keeping one at hand is worth its memory.
    is_viewed: bool,
}

/// A finished fusion.
pub struct Fusion {
    /// Those that it was computed with, before `balance` and `painted`.
    options: FuseOptions,
    fused: Fused,
    summary: FusionSummary,
    balance: f32,
    /// The image at a balance of 0, once it has had another.
    even: Option<Raster>,
    painted: Vec<Painted>,
    /// The frame under the brush.
    paints: Pictures<usize>,
    layers: Pictures<FusionLayer>,
    display: Option<Display>,
}

impl Fuser {
    pub async fn open(sources: &[Source]) -> Result<Self> {
        Ok(Self {
            frames: frames(sources).await?,
            surveyor: Surveyor::new(KEPT_SURVEY_BYTES),
            last: None,
            is_viewed: true,
        })
    }

    /// What the sources seem to be. A fusion that follows builds on this look at them.
    pub async fn suggest(&self) -> Result<Suggestion> {
        super::suggest::suggest(&self.frames, &self.surveyor).await
    }

    pub async fn run(&mut self, options: &FuseOptions) -> Result<&mut Fusion> {
        options.validate()?;
        let fusion = match self.last.take().filter(|last| last.serves(options)) {
            Some(last) => last,
            None => {
                Fusion::compute(self.select(options)?, options.clone(), &self.surveyor, self.is_viewed)
                    .await?
            }
        };
        let fusion = self.last.insert(fusion);
        if fusion.summary.preset == FusePreset::Multimodal {
            fusion.set_balance(options.multimodal.balance).await?;
        }
        fusion.retouch(&options.retouch).await?;
        let metadata = &mut fusion.fused.image.metadata;
        *metadata = std::mem::take(metadata).with_recipe("fuse", options);
        Ok(fusion)
    }

    /// Runs once, and gives the result away.
    pub(super) async fn finish(mut self, options: &FuseOptions) -> Result<(Raster, FusionSummary)> {
        (self.is_viewed, self.surveyor) = (false, Surveyor::new(0));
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
    async fn compute(
        inputs: Vec<Input>,
        options: FuseOptions,
        surveyor: &Surveyor,
        is_viewed: bool,
    ) -> Result<Self> {
        let start = host::now();
        let (preset, mut fused) = super::by_preset(inputs, &options, surveyor, is_viewed).await?;
        // A grey frame's profile does not describe colours, and one image has no slices.
        if fused.inputs[fused.reference].frame.layout.colours() != fused.image.layout().colours() {
            fused.image.metadata.icc.clear();
        }
        fused.image.metadata.pixel_size.iter_mut().for_each(|size| size.z = None);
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
        let (paints, mut layers) = (Pictures::default(), Pictures::default());
        if let Some(placed) = fused.placed_reference.take() {
            layers.get(FusionLayer::Source { frame: summary.reference }, async || Ok(placed)).await?;
        }
        Ok(Self {
            options,
            fused,
            summary,
            balance: 0.0,
            even: None,
            painted: Vec::new(),
            paints,
            layers,
            display: None,
        })
    }

    /// Whether computing afresh with these options would give the same fusion.
    fn serves(&self, new: &FuseOptions) -> bool {
        let old = &self.options;
        let sensors =
            |options: &FuseOptions| (options.multimodal.placement.clone(), options.multimodal.false_colour);
        let same_settings = match new.preset {
            FusePreset::Paper => {
                (old.transform, old.rule, &old.paper) == (new.transform, new.rule, &new.paper)
            }
            FusePreset::Focus => old.focus == new.focus,
            FusePreset::Multimodal => sensors(old) == sensors(new),
            FusePreset::Auto => old.focus == new.focus && sensors(old) == sensors(new),
        };
        same_settings && old.frames == new.frames && [old.preset, self.summary.preset].contains(&new.preset)
    }

    async fn set_balance(&mut self, balance: f32) -> Result<()> {
        if balance == self.balance {
            return Ok(());
        }
        self.retouch(&[]).await?;
        let favoured = &self.fused.inputs[if balance < 0.0 { 0 } else { self.fused.inputs.len() - 1 }];
        let (layer, size) = (FusionLayer::Source { frame: favoured.index }, self.summary.layout.size());
        let source = self.layers.get(layer, async || favoured.placed(size).await).await?;
        let even = self.even.get_or_insert_with(|| self.fused.image.clone());
        multimodal::lean(&mut self.fused.image, even, &source.raster, balance.abs());
        self.balance = balance;
        self.forget_derived_layers();
        Ok(())
    }

    /// Undoes the strokes that are no longer wanted, and paints the new ones.
    async fn retouch(&mut self, strokes: &[RetouchStroke]) -> Result<()> {
        let kept = self
            .painted
            .iter()
            .zip(strokes)
            .take_while(|(painted, stroke)| painted.stroke == **stroke)
            .count();
        if kept < self.painted.len().max(strokes.len()) {
            self.forget_derived_layers();
        }
        self.painted.drain(kept..).rev().for_each(|painted| painted.undo(&mut self.fused.image));
        for stroke in &strokes[kept..] {
            let input = &self.fused.inputs[position(&self.fused.inputs, stroke.frame)?];
            let frame = self.paints.get(stroke.frame, async || input.read().await).await?;
            self.painted.push(retouch::paint(&mut self.fused.image, stroke, input, &frame.raster));
        }
        Ok(())
    }

    fn forget_derived_layers(&mut self) {
        self.layers.retain(|layer| matches!(layer, FusionLayer::Source { .. } | FusionLayer::Depth));
    }

    pub fn summary(&self) -> &FusionSummary {
        &self.summary
    }

    pub async fn metrics(&self) -> Result<FusionMetrics> {
        measure(&self.fused.inputs, &self.fused.image).await
    }

    /// A layer in its own units.
    pub async fn layer(&mut self, layer: FusionLayer) -> Result<&Raster> {
        if layer == FusionLayer::Fused {
            return Ok(&self.fused.image);
        }
        Ok(&self.picture(layer).await?.raster)
    }

    /// A layer as a file, with the recipe of this fusion.
    pub async fn export(&mut self, layer: FusionLayer, options: &EncodeOptions) -> Result<Vec<u8>> {
        if layer == FusionLayer::Fused {
            return encode(std::slice::from_ref(&self.fused.image), options);
        }
        let mut raster = self.layer(layer).await?.clone();
        raster.metadata.recipe.clone_from(&self.fused.image.metadata.recipe);
        encode(&[raster], options)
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
        self.layers.get(layer, async || layers::draw(&self.fused, &self.options, layer).await).await
    }
}
