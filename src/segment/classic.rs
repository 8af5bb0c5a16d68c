//! The methods that the paper compares itself with, and Sauvola's.

use super::firing::Firing;
use super::kernels::sobel;
use super::plan::{Plan, best};
use super::slices::{Slices, Tones};
use super::strokes::{BACKGROUND, OBJECT};
use super::{SauvolaOptions, SegmentOptions};
use crate::Result;
use crate::metrics::segmentation::{Class, uniformity};
use crate::pcnn::waves::spread;
use crate::raster::filter::box_mean;
use crate::raster::{Plane, Sample};

/// The values of all the slices. As in scikit-image, whole numbers have a bin each, and other
/// values share bins of equal width. A threshold is the centre of the last bin of the dark class.
pub struct Histogram {
    counts: Vec<f64>,
    /// Where the first bin's centre lies above the least value, and the bins' width.
    first: f64,
    width: f64,
    least: f64,
}

impl Histogram {
    async fn of(slices: &mut Slices, bins_of_fractions: usize) -> Result<Self> {
        let (least, most) = (f64::from(slices.range.0), f64::from(slices.range.1));
        let mut whole = most - least < 65536.0;
        for slice in 0..slices.len() {
            slices.grey(slice).await?.for_each_known(|value| whole &= value == value.trunc());
        }
        let (bins, width) = match whole || most == least {
            true => ((most - least) as usize + 1, 1.0),
            false => (bins_of_fractions, (most - least) / bins_of_fractions as f64),
        };
        let mut counts = vec![0.0; bins];
        for slice in 0..slices.len() {
            let bin = |value: f32| (((f64::from(value) - least) / width) as usize).min(bins - 1);
            slices.grey(slice).await?.for_each_known(|value| counts[bin(value)] += 1.0);
        }
        Ok(Self { counts, first: if whole { 0.0 } else { width / 2.0 }, width, least })
    }

    /// Each bin's centre, above the least value, and its count.
    fn bins(&self) -> impl Iterator<Item = (f64, f64)> {
        self.counts.iter().enumerate().map(|(bin, &count)| (self.first + bin as f64 * self.width, count))
    }

    /// The dark and the bright class of a threshold above the least value.
    fn classes(&self, threshold: f64) -> [Class; 2] {
        let mut classes = [Class::default(); 2];
        self.bins().for_each(|(centre, count)| classes[usize::from(centre > threshold)].add(centre, count));
        classes
    }

    /// The threshold of highest score, which is called with each bin's count as it joins the dark class.
    fn maximize(&self, mut score: impl FnMut(&[Class; 2], f64) -> f64) -> f64 {
        let mut classes = self.classes(-1.0);
        let scored = self.bins().filter(|bin| bin.1 > 0.0).filter_map(|(centre, count)| {
            classes[0].add(centre, count);
            classes[1].add(centre, -count);
            (classes[1].count > 0.0).then(|| (centre, score(&classes, count)))
        });
        best(scored).map_or(0.0, |best| best.0)
    }

    /// The highest variance between the classes.
    pub fn otsu(&self) -> f64 {
        self.maximize(|[dark, bright], _| dark.count * bright.count * (dark.mean() - bright.mean()).powi(2))
    }

    /// The highest U.
    pub fn most_uniform(&self) -> f64 {
        self.maximize(|classes, _| uniformity(classes, self.width * self.counts.len() as f64))
    }

    /// The highest sum of the two classes' entropies.
    pub fn kapur(&self) -> f64 {
        let all: f64 = self.counts.iter().filter(|&&count| count > 0.0).map(|count| count * count.ln()).sum();
        let mut below = 0.0;
        self.maximize(|[dark, bright], count| {
            below += count * count.ln();
            dark.count.ln() - below / dark.count + bright.count.ln() - (all - below) / bright.count
        })
    }

    /// The least cross entropy, by Li and Tam's iteration from the mean.
    pub fn li(&self) -> f64 {
        let mut threshold = self.classes(-1.0)[1].mean();
        loop {
            let [dark, bright] = self.classes(threshold).map(|class| class.mean());
            if dark <= self.first || bright == 0.0 {
                return threshold;
            }
            let previous = std::mem::replace(&mut threshold, (dark - bright) / (dark.ln() - bright.ln()));
            if (threshold - previous).abs() <= self.width / 2.0 {
                return threshold;
            }
        }
    }
}

/// One threshold for all the slices. Values above it are bright.
pub async fn global(
    slices: &mut Slices,
    bright: bool,
    options: &SegmentOptions,
    bins: usize,
    choose: fn(&Histogram) -> f64,
) -> Result<Plan> {
    const NAMES: [&str; 1] = ["threshold"];
    let threshold = match options.given(NAMES)? {
        Some([threshold]) => threshold,
        None => Histogram::of(slices, bins).await.map(|histogram| histogram.least + choose(&histogram))?,
    };
    let varies = slices.range.0 < slices.range.1;
    Ok(Plan::new(bright, NAMES, [threshold], move |_, grey| {
        Firing::single(&grey.plane, |value| varies && (f64::from(value) > threshold) == bright)
    }))
}

/// Floods Sobel's gradient from the pixels that lie beyond the means of Otsu's two classes.
pub async fn watershed(slices: &mut Slices, bright: bool, options: &SegmentOptions) -> Result<Plan> {
    const NAMES: [&str; 2] = ["darkMarkers", "brightMarkers"];
    let [low, high] = match options.given(NAMES)? {
        Some(levels) => levels,
        None => {
            let histogram = Histogram::of(slices, 256).await?;
            let [dark, bright] =
                histogram.classes(histogram.otsu()).map(|class| histogram.least + class.mean());
            // A bin's centre may lie past every value in it.
            [dark + histogram.first, bright - histogram.first]
        }
    };
    let [dark_mark, bright_mark] = if bright { [BACKGROUND, OBJECT] } else { [OBJECT, BACKGROUND] };
    let (least, most) = slices.range;
    Ok(Plan::new(bright, NAMES, [low, high], move |_, grey| {
        let mut marks = grey.plane.map(|value| match value {
            _ if value <= low as f32 => dark_mark,
            _ if value >= high as f32 => bright_mark,
            _ => 0,
        });
        let gradient = sobel(&Tones::new((least, most), true).apply(&grey.plane));
        let scale = 255.0 / gradient.range().1.max(1e-9);
        let resistance = gradient.map(|value| u8::from_f32(value * scale));
        drop(gradient);
        spread(&mut marks, &resistance);
        Firing::single(&marks, |mark| least < most && mark == OBJECT)
    }))
}

/// Objects lie below m (1 + k (s / R − 1)) in an image where they are dark, with R half of white.
pub fn sauvola(slices: &Slices, bright: bool, options: &SegmentOptions) -> Result<Plan> {
    options.given([])?;
    let SauvolaOptions { radius, k } = options.sauvola;
    let range = if slices.is_8_bit() { (0.0, 255.0) } else { slices.range };
    let tones = Tones::new(range, !bright);
    Ok(Plan::new(bright, [], [], move |_, grey| {
        let (width, height) = grey.plane.size();
        // scikit-image reflects about the last pixel, where the box filter would repeat it.
        let reflect = |index: usize, length: usize| {
            let period = (2 * length - 2).max(1);
            let folded = index.abs_diff(radius) % period;
            folded.min(period - folded)
        };
        let columns: Vec<usize> = (0..width + 2 * radius).map(|x| reflect(x, width)).collect();
        let rows: Vec<usize> = (0..height + 2 * radius).map(|y| reflect(y, height)).collect();
        let padded =
            tones.apply(&Plane::from_fn(columns.len(), rows.len(), |x, y| grey.plane[(columns[x], rows[y])]));
        let mut margin = box_mean(&padded.map(|value| value * value), radius);
        margin.zip_update(&box_mean(&padded, radius), |square, mean| {
            mean * (1.0 + k as f32 * (2.0 * (square - mean * mean).abs().sqrt() - 1.0))
        });
        margin.zip_update(&padded, |threshold, value| threshold - value);
        Firing::single(&margin.crop(radius..radius + width, radius..radius + height), |margin| margin > 0.0)
    }))
}
