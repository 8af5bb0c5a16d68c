//! One source, as the fusion of luma sees it.

use serde::{Deserialize, Serialize};

use super::luma::feather;
use crate::Result;
use crate::fuse::input::Input;
use crate::host::Task;
use crate::raster::resample::{enlarge_window, reduce};
use crate::raster::{Plane, Raster, Rectangle, Size};

/// One source at the working size, with luma from 0 to 255.
#[derive(Serialize, Deserialize)]
pub struct Sensor {
    pub luma: Plane,
    /// 1 where the source has pixels, fading to 0 where it has none.
    pub presence: Plane,
    /// The mean square of the detail that is too fine for this size.
    pub finer: Plane,
}

/// Places a source on a result of some size, and reduces it by a factor.
#[derive(Serialize, Deserialize)]
pub struct ReadSensor(pub Input, pub Size, pub usize);

impl Task for ReadSensor {
    type Output = (Raster, Sensor);

    async fn run(self) -> Result<(Raster, Sensor)> {
        let Self(input, size, factor) = self;
        let raster = input.placed(size).await?;
        let sensor = Sensor::of(&raster, factor);
        Ok((raster, sensor))
    }
}

impl Sensor {
    fn of(raster: &Raster, factor: usize) -> Self {
        let (mut full, known) = (raster.luma(), raster.known_pixels());
        if let Some(known) = &known {
            full.fill_unknown(known);
        }
        let scale = 255.0 / raster.data.sample_type().full_scale();
        full.update(|luma| luma * scale);
        let luma = reduce(&full, factor);
        for strip in Rectangle::whole(full.size()).tiles((full.width, 64)) {
            let coarse = enlarge_window(&luma, factor, strip.columns(), strip.rows());
            let values = full.data[strip.y * strip.width..].iter_mut().zip(coarse.data);
            values.for_each(|(value, coarse)| *value = (*value - coarse).powi(2));
        }
        let presence =
            known.map_or_else(|| luma.map(|_| 1.0), |known| feather(&reduce(&known.map(f32::from), factor)));
        Self { finer: reduce(&full, factor), luma, presence }
    }
}
