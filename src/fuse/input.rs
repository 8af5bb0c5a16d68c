//! A frame as it takes part in a fusion: where it lies on the result, and in what units.

use serde::{Deserialize, Serialize};

use super::ColourMap;
use super::geometry::Map;
use super::patch::{self, Patch, Pixel, luma, opacity, with_opacity};
use super::warp;
use crate::host::Task;
use crate::raster::resample::reduce;
use crate::raster::{Frame, Layout, Raster, Rectangle, SampleType, Size, Window};
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    /// Its number among all the sources' frames.
    pub index: usize,
    pub frame: Frame,
    /// If set, the frame's display range is stretched over the whole range of this type.
    pub stretch_to: Option<SampleType>,
    pub false_colour: Option<ColourMap>,
    /// From the result's points to the frame's.
    pub to_frame: Map,
    /// The factor on each colour that matches its exposure to the other frames'.
    pub gain: [f32; 3],
    /// Why it is not in the result.
    pub left_out: Option<String>,
}

impl Input {
    pub fn new(index: usize, frame: Frame) -> Self {
        Self {
            index,
            frame,
            stretch_to: None,
            false_colour: None,
            to_frame: Map::IDENTITY,
            gain: [1.0; 3],
            left_out: None,
        }
    }

    /// The layout of what [`Self::read`] gives.
    pub fn layout(&self) -> Layout {
        let own = self.frame.layout;
        let Some(sample_type) = self.stretch_to else { return own };
        let colours = if self.false_colour.is_some() { 3 } else { own.colours() };
        // Integers need alpha to say what NaN said.
        let has_alpha =
            own.has_alpha() || own.sample_type == SampleType::F32 && sample_type != SampleType::F32;
        Layout { channels: colours + usize::from(has_alpha), sample_type, ..own }
    }

    /// The frame in its own geometry, and in the result's units.
    pub async fn read(&self) -> Result<Raster> {
        let raster = self.frame.read().await?;
        let (Some(sample_type), layout) = (self.stretch_to, self.layout()) else { return Ok(raster) };
        let (window, white) = (Window::of(&raster), sample_type.full_scale());
        if layout == raster.layout()
            && window == (Window { low: 0.0, high: white })
            && self.false_colour.is_none()
        {
            return Ok(raster);
        }
        let palette = self.false_colour.map(ColourMap::palette);
        let gain = window.gain(1.0);
        let mut stretched = Raster { metadata: raster.metadata.clone(), ..Raster::zeros(layout) };
        for strip in patch::strips(layout.size()) {
            let mut pixels = patch::load(&raster, strip);
            pixels.update(|pixel| {
                let level = ((pixel - window.low) * gain).fast_max(Pixel::ZERO).fast_min(Pixel::ONE);
                let colour =
                    palette.as_ref().map_or(level, |palette| palette[(luma(level) * 1023.0) as usize]);
                with_opacity(colour * white, opacity(pixel))
            });
            patch::store(&mut stretched, (strip.x, strip.y), &pixels);
        }
        if palette.is_some() {
            stretched.metadata.icc.clear();
        }
        Ok(stretched)
    }

    /// An area of the result, as this frame alone would fill it. `raster` is from [`Self::read`].
    pub fn sample(&self, raster: &Raster, area: Rectangle) -> Patch {
        let mut pixels = warp::sample(raster, &self.to_frame, area);
        if self.gain != [1.0; 3] {
            let gain = Pixel::from_array([self.gain[0], self.gain[1], self.gain[2], 1.0]);
            pixels.update(|pixel| pixel * gain);
        }
        pixels
    }

    /// [`Self::sample`], in the raster's own form.
    pub fn cut(&self, raster: &Raster, area: Rectangle) -> Raster {
        match warp::as_crop(&self.to_frame, area, raster.layout().size()) {
            Some(shifted) if self.gain == [1.0; 3] => raster.crop(shifted),
            _ => patch::to_raster(&self.sample(raster, area), raster.layout()),
        }
    }

    /// The whole frame as it lies on a result of the given size. What it does not cover is transparent.
    pub async fn placed(&self, size: Size) -> Result<Raster> {
        let raster = self.read().await?;
        let own = raster.layout();
        if (own.size(), self.to_frame, self.gain) == (size, Map::IDENTITY, [1.0; 3]) {
            return Ok(raster);
        }
        // Sampling a much finer frame directly would alias.
        let factor = (self.to_frame.magnification() + 0.5) as usize;
        let (raster, to_frame) = match factor {
            0 | 1 => (raster, self.to_frame),
            _ => (
                reduced(&raster, factor),
                self.to_frame.then(&Map::scaling(1.0 / factor as f64, 1.0 / factor as f64)),
            ),
        };
        let sampler = Self { to_frame, ..self.clone() };
        let channels = if self.covers(size) { own.channels } else { own.colours() + 1 };
        let layout = Layout { width: size.0, height: size.1, channels, ..own };
        let mut placed = Raster { metadata: raster.metadata.clone(), ..Raster::zeros(layout) };
        for tile in Rectangle::whole(size).tiles((256, 128)) {
            patch::store(&mut placed, (tile.x, tile.y), &sampler.sample(&raster, tile));
        }
        Ok(placed)
    }

    fn covers(&self, size: Size) -> bool {
        let Layout { width, height, .. } = self.frame.layout;
        let inside = |(x, y): (f64, f64)| {
            (-0.01..=width as f64 + 0.01).contains(&x) && (-0.01..=height as f64 + 0.01).contains(&y)
        };
        super::geometry::corners(size).into_iter().all(|corner| inside(self.to_frame.apply(corner)))
    }
}

fn reduced(raster: &Raster, factor: usize) -> Raster {
    let planes: Vec<_> =
        (0..raster.channels).map(|channel| reduce(&raster.channel(channel), factor)).collect();
    Raster { metadata: raster.metadata.clone(), ..Raster::from_planes(&planes, raster.data.sample_type()) }
}

/// [`Input::placed`], on any core.
#[derive(Serialize, Deserialize)]
pub struct Place(pub Input, pub Size);

impl Task for Place {
    type Output = Raster;

    async fn run(self) -> Result<Raster> {
        self.0.placed(self.1).await
    }
}

impl ColourMap {
    /// 1024 colours, from 0 to 1.
    fn palette(self) -> Vec<Pixel> {
        let gradient = match self {
            Self::Inferno => colorous::INFERNO,
            Self::Magma => colorous::MAGMA,
            Self::Viridis => colorous::VIRIDIS,
            Self::Turbo => colorous::TURBO,
        };
        let colour = |level| gradient.eval_rational(level, 1024).as_array().map(f32::from);
        (0..1024)
            .map(colour)
            .map(|[red, green, blue]| Pixel::from_array([red, green, blue, 0.0]) / 255.0)
            .collect()
    }
}

/// Gives the inputs one sample type, and returns the layout of their fusion at the given size.
/// Frames of one type keep their units, unless `always_stretch` says that these are not comparable.
pub fn unify(inputs: &mut [Input], (width, height): Size, always_stretch: bool) -> Layout {
    let first = inputs[0].frame.layout.sample_type;
    let alike = inputs.iter().all(|input| input.frame.layout.sample_type == first);
    if always_stretch || !alike {
        let kept = alike && matches!(first, SampleType::U8 | SampleType::F32);
        inputs
            .iter_mut()
            .for_each(|input| input.stretch_to = Some(if kept { first } else { SampleType::U16 }));
    }
    let colours = inputs.iter().map(|input| input.layout().colours()).fold(1, usize::max);
    let has_alpha = inputs.iter().all(|input| input.frame.layout.has_alpha());
    Layout { width, height, channels: colours + usize::from(has_alpha), ..inputs[0].layout() }
}

/// Where among the inputs a frame is.
pub fn position(inputs: &[Input], frame: usize) -> Result<usize> {
    let position = inputs.iter().position(|input| input.index == frame);
    position
        .ok_or_else(|| Error::new(ErrorCode::BadOption, format!("Frame {frame} is not part of this fusion.")))
}

/// The size that all the frames have.
pub fn common_size<'a>(frames: impl IntoIterator<Item = &'a Frame>, advice: &str) -> Result<Size> {
    let mut frames = frames.into_iter();
    let first = frames.next().ok_or_else(|| Error::new(ErrorCode::BadInput, "No image was given."))?;
    match frames.find(|frame| frame.layout.size() != first.layout.size()) {
        Some(other) => Err(size_mismatch(first, other, advice)),
        None => Ok(first.layout.size()),
    }
}

pub fn size_mismatch(a: &Frame, b: &Frame, advice: &str) -> Error {
    let describe =
        |Frame { name, layout, .. }: &Frame| format!("{name} is {} x {}", layout.width, layout.height);
    Error::new(
        ErrorCode::SizeMismatch,
        format!("The sizes differ: {}, but {}. {advice}", describe(a), describe(b)),
    )
}
