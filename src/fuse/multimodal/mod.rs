//! The `multimodal` preset: visible with thermal, or MRI with CT, PET or SPECT.
//!
//! Luma is fused at a working size, so that a scale means the same at any resolution. Finer detail
//! and colour are then added at full size.

mod glare;
mod luma;
mod placement;
pub(crate) mod sensor;

use futures_util::TryStreamExt;
use sensor::ReadSensor;

pub(super) use self::placement::same_shape;
use super::input::{Input, unify};
use super::patch::{self, Patch, Pixel, opacity, with_opacity};
use super::{Fused, MultimodalOptions};
use crate::host::{self, Stage, Task};
use crate::raster::resample::enlarge_window;
use crate::raster::{Plane, Raster, Rectangle, larger, smaller};
use crate::{Error, ErrorCode, Result};

/// Every source is in memory at once.
pub const MAX_SENSORS: usize = 4;
const WORKING_PIXELS: f32 = 500_000.0;

pub(super) async fn fuse(mut inputs: Vec<Input>, options: &MultimodalOptions) -> Result<Fused> {
    if inputs.len() > MAX_SENSORS {
        let message = format!(
            "The multimodal preset takes up to {MAX_SENSORS} images, but has {}. For a stack, use the focus preset.",
            inputs.len()
        );
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    if let Some(false_colour) = options.false_colour {
        let position = super::input::position(&inputs, false_colour.frame)?;
        inputs[position].false_colour = Some(false_colour.map);
    }
    let reference = placement::place(&mut inputs, options.placement.as_ref())?;
    let size = inputs[reference].frame.layout.size();
    let layout = unify(&mut inputs, size, true);

    Stage::Reading.report(0, inputs.len());
    let factor = ((size.0 * size.1) as f32 / WORKING_PIXELS).sqrt().ceil() as usize;
    let mut reads: Vec<_> = inputs.iter().map(|input| ReadSensor(input.clone(), size, factor)).collect();
    // The largest source is read here, since sending it takes two more copies.
    let own = reads.remove(reference);
    let others = host::in_order(reads, 24 * size.0 * size.1);
    let own = own.run().await?;
    let mut read: Vec<_> = others.try_collect().await?;
    read.insert(reference, own);
    let (rasters, sensors): (Vec<_>, Vec<_>) = read.into_iter().unzip();

    Stage::Fusing.report(0, 2);
    let (fused, shares) = luma::fuse(&sensors);

    Stage::Fusing.report(1, 2);
    let white = layout.sample_type.full_scale();
    let mut image = Raster { metadata: rasters[reference].metadata.clone(), ..Raster::zeros(layout) };
    for tile in Rectangle::whole(size).tiles((256, 128)) {
        let enlarged = |plane: &Plane| enlarge_window(plane, factor, tile.columns(), tile.rows());
        let mut sum =
            Sum { luma: enlarged(&fused), chroma: Plane::filled(tile.width, tile.height, Pixel::ZERO) };
        for ((raster, sensor), share) in rasters.iter().zip(&sensors).zip(&shares) {
            sum.add(&patch::load(raster, tile), &enlarged(&sensor.luma), &enlarged(share), white);
        }
        patch::store(&mut image, (tile.x, tile.y), &sum.colours(white));
    }
    let aligned = inputs.iter().any(|input| input.to_frame != super::geometry::Map::IDENTITY);
    Ok(Fused {
        image,
        inputs,
        reference,
        placed_reference: rasters.into_iter().nth(reference),
        aligned,
        depth: None,
    })
}

/// A tile of the result at full size.
struct Sum {
    /// From 0 to 255.
    luma: Plane,
    /// With the greatest opacity of any source.
    chroma: Patch,
}

impl Sum {
    /// Adds a source's chroma, and its share of the detail that `coarse`, its working luma, lacks.
    #[inline(never)]
    fn add(&mut self, pixels: &Patch, coarse: &Plane, share: &Plane, white: f32) {
        let (count, per_unit) = (pixels.data.len(), 255.0 / white);
        let (luma, chroma) = (&mut self.luma.data[..count], &mut self.chroma.data[..count]);
        let (coarse, share) = (&coarse.data[..count], &share.data[..count]);
        for (index, &pixel) in pixels.data.iter().enumerate() {
            let (own, cover) = (patch::luma(pixel), opacity(pixel));
            luma[index] += cover * share[index] * (own * per_unit - coarse[index]);
            chroma[index] =
                with_opacity(chroma[index] + (pixel - own) * cover, larger(opacity(chroma[index]), cover));
        }
    }

    #[inline(never)]
    fn colours(mut self, white: f32) -> Patch {
        let unit = white / 255.0;
        self.chroma.zip_update(&self.luma, |chroma, luma| into_gamut(luma * unit, chroma, white));
        self.chroma
    }
}

/// Sets `image` to the even fusion, moved towards one source by an amount from 0 to 1.
pub(super) fn lean(image: &mut Raster, even: &Raster, source: &Raster, amount: f32) {
    for strip in patch::strips(even.layout().size()) {
        let mut pixels = patch::load(even, strip);
        pixels.zip_update(&patch::load(source, strip), |even, own| {
            even + (own - even) * (amount * opacity(own))
        });
        patch::store(image, (strip.x, strip.y), &pixels);
    }
}

/// The colour of this luma with as much of the chroma as fits, since clipping would change the luma.
#[inline]
fn into_gamut(luma: f32, chroma: Pixel, white: f32) -> Pixel {
    let luma = smaller(larger(0.0, luma), white);
    let colour = with_opacity(chroma, 0.0);
    let room = colour.simd_gt(Pixel::ZERO).select(Pixel::splat(white - luma), Pixel::splat(luma));
    let fits = ((room + 1e-6 * white) / colour.abs()).fast_min(Pixel::ONE).fast_reduce_min();
    with_opacity(colour * fits + luma, opacity(chroma))
}
