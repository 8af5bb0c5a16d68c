//! Whether the objects are the bright or the dark part of an image.

use super::ground::Ground;
use super::lighting::lighting;
use super::stimulus::Calibration;
use super::survey::{Octave, Survey};
use crate::pcnn::linking::quick_log2;
use crate::raster::filter::box_mean;
use crate::raster::resample::{enlarge, enlarge_window, reduce};
use crate::raster::{Plane, larger};
use crate::segment::kernels::{border, quantile, scattered};
use crate::segment::objects::{Connectivity, Objects, fill_holes};

/// Shapes are judged on a copy of at most this side.
const SIDE: usize = 256;
/// The most of the image that an island covers, and the least of the range by which it stands out.
const ISLAND_SHARE: f32 = 0.03;
const ISLAND_HEIGHT: f32 = 0.08;
/// With this share of the edges' energy below the median, what is bright may be dark cells' halos.
const DARK_EDGES: f32 = 0.06;
/// A slope of this share of the range misleads no cue, and may be the halos of a crowd of cells.
const HARMLESS: f32 = 0.3;

/// Weighs four cues, each positive for bright objects.
pub fn objects_are_bright(octave: &Octave, survey: &Survey) -> bool {
    let levelled = levelled(octave, survey);
    let cues = Cues::new(levelled.as_ref().unwrap_or(&octave.smooth), &octave.gradient, survey);
    cues.minority() + 6.0 * cues.islands() + 1.5 * cues.enclosure() + cues.frame() >= 0.0
}

/// The smooth image without its lighting, unless that is even.
fn levelled(octave: &Octave, survey: &Survey) -> Option<Plane> {
    let ground = Ground::of(octave, octave.cell(), Calibration::of(octave, survey).gentle());
    let light = lighting(&ground.means, &ground, HARMLESS);
    (light.range().1 > 0.0).then(|| {
        let mut image = enlarge(&light, octave.cell(), octave.smooth.size());
        image.zip_update(&octave.smooth, |light, value| value - light);
        image
    })
}

struct Cues<'a> {
    image: &'a Plane,
    small: Plane,
    factor: usize,
    /// A difference that noise seldom makes.
    noise: f32,
    /// The third percentile, the median and the greatest value.
    levels: [f32; 3],
    /// The mean value on the edges.
    edge_level: f32,
    may_have_halos: bool,
}

impl<'a> Cues<'a> {
    fn new(image: &'a Plane, gradient: &Plane, survey: &Survey) -> Self {
        let mut values: Vec<f32> = scattered(image.data.len(), 8192).map(|k| image.data[k]).collect();
        let levels = [quantile(&mut values, 0.03), quantile(&mut values, 0.5), image.range().1];
        let (mut energy, mut dark, mut weighted) = (f32::MIN_POSITIVE, 0.0, 0.0);
        for k in scattered(image.data.len(), 1 << 16) {
            let weight = larger(gradient.data[k] - 3.0 * survey.noise, 0.0).powi(2);
            energy += weight;
            dark += weight * f32::from(image.data[k] < levels[1]);
            weighted += weight * image.data[k];
        }
        let factor = image.width.max(image.height).div_ceil(SIDE);
        Self {
            image,
            small: reduce(image, factor),
            factor,
            noise: 6.0 * survey.noise,
            levels,
            edge_level: weighted / energy,
            may_have_halos: dark > DARK_EDGES * energy,
        }
    }

    /// The logarithm where there may be halos, since they count for little in it.
    fn tone(&self, value: f32) -> f32 {
        let [dark, _, most] = self.levels;
        if self.may_have_halos {
            quick_log2(larger(value - dark, 0.0) + 0.02 * (most - dark) + self.noise)
        } else {
            value
        }
    }

    /// Objects are the minority among their surroundings: the skewness about the local mean.
    fn minority(&self) -> f32 {
        let radius = self.small.data.len().isqrt() / 12 + 1;
        let local_mean = |plane: &Plane| box_mean(&box_mean(plane, radius), radius);
        let means = [local_mean(&self.small), local_mean(&self.small.map(|value| self.tone(value)))];
        let mut moments = [(0.0, 0.0); 2];
        for (y, band) in (0..).step_by(32).zip(self.image.data.chunks(32 * self.image.width)) {
            let enlarge = |plane| {
                enlarge_window(plane, self.factor, 0..self.image.width, y..y + band.len() / self.image.width)
                    .data
            };
            for ((&value, mean), mean_tone) in band.iter().zip(enlarge(&means[0])).zip(enlarge(&means[1])) {
                if (value - mean).abs() > self.noise {
                    for ((squares, cubes), detail) in
                        moments.iter_mut().zip([value - mean, self.tone(value) - mean_tone])
                    {
                        *squares += f64::from(detail * detail);
                        *cubes += f64::from(detail * detail * detail);
                    }
                }
            }
        }
        let [plain, toned] = moments.map(|(squares, cubes)| {
            cubes * (self.image.data.len() as f64).sqrt() / f64::max(squares, 1e-30).powf(1.5)
        });
        plain.min(toned) as f32
    }

    /// Objects are islands in a connected background, even where they crowd it.
    fn islands(&self) -> f32 {
        let height = ISLAND_HEIGHT * (self.tone(self.levels[2]) - self.tone(self.levels[0]));
        let [bright, dark] = [1.0, -1.0].map(|sign| {
            island_share(&self.small.map(|value| sign * value), |shore, peak| {
                peak > shore + 2.0 * self.noise / self.factor as f32
                    && (self.tone(sign * peak) - self.tone(sign * shore)).abs() > height
            })
        });
        bright - dark
    }

    /// A halo surrounds its object: the share of the bright pixels within dark rings, less the reverse.
    fn enclosure(&self) -> f32 {
        let [dark, median, _] = self.levels;
        let margin = (median - dark) / 2.0 + self.noise;
        let [bright, dark] =
            [1.0, -1.0].map(|sign| self.small.map(|value| u8::from(sign * (value - median) > margin)));
        let share_within = |inner: &Plane<u8>, outer: &Plane<u8>| {
            let mut filled = outer.clone();
            fill_holes(&mut filled);
            let count = |plane: &Plane<u8>| plane.data.iter().map(|&set| u32::from(set)).sum::<u32>() as f32;
            count(&filled.zip_map(inner, |a, b| a & b)) / count(inner).max(1.0)
        };
        share_within(&bright, &dark) - share_within(&dark, &bright)
    }

    /// What runs all round the border is the background, however little of it there is.
    fn frame(&self) -> f32 {
        let pixels = || border(self.image.size());
        let below = |level: f32| {
            pixels().filter(|&pixel| self.image[pixel] < level).count() as f32 / pixels().count() as f32
        };
        // Halos lift the level of the edges above a background that is still far from dark.
        let dark = if self.may_have_halos {
            self.edge_level.min(self.levels[0].midpoint(self.edge_level))
        } else {
            self.edge_level
        };
        f32::from(below(dark) > 0.98) - f32::from(below(self.edge_level) < 0.02)
    }
}

/// The greatest share of the plane that any threshold leaves as small islands which stand out.
fn island_share(plane: &Plane, stands_out: impl Fn(f32, f32) -> bool) -> f32 {
    let mut values: Vec<f32> = scattered(plane.data.len(), 2048).map(|k| plane.data[k]).collect();
    let share_at = |shore: f32| {
        let mut islands = Objects::of(&plane.map(|value| u8::from(value > shore)), Connectivity::Four);
        let peaks = islands.fold(plane, shore, larger);
        islands.retain(|index, extent| {
            (extent.area as f32) < ISLAND_SHARE * plane.data.len() as f32 && stands_out(shore, peaks[index])
        });
        islands.area() as f32 / plane.data.len() as f32
    };
    (4..12).map(|k| share_at(quantile(&mut values, k as f32 / 12.0))).fold(0.0, f32::max)
}
