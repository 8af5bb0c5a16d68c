//! The U, S, C and E of Li et al. (2013), and agreement with a true mask.

use std::f32::consts::SQRT_2;

use serde::Serialize;
use tsify::Tsify;

use crate::raster::Plane;

/// How a mask divides an image. Only `dice` and `iou` say whether it is right.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct MaskMeasures {
    /// U, from ½ to 1.
    pub uniformity: f64,
    /// S, from −1 to 1.
    pub shape: f64,
    /// C, from 0 to 1.
    pub contrast: f64,
    /// E, in bits, from 0 to 1.
    pub entropy: f64,
    /// U·S·C·E: an assumption, since the paper's eq. 17 is missing.
    pub compound: f64,
    /// Present with a true mask.
    #[tsify(optional)]
    pub dice: Option<f64>,
    #[tsify(optional)]
    pub iou: Option<f64>,
}

/// Eq. 15 for a binary image of which `share` is set.
pub fn entropy(share: f64) -> f64 {
    [share, 1.0 - share].into_iter().filter(|&p| p > 0.0).fold(0.0, |sum, p| sum - p * p.log2())
}

/// The moments of one class of pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Class {
    pub count: f64,
    sum: f64,
    squares: f64,
}

impl Class {
    /// Adds `count` pixels of one value. A negative count removes them.
    pub fn add(&mut self, value: f64, count: f64) {
        self.count += count;
        self.sum += count * value;
        self.squares += count * value * value;
    }

    pub fn mean(&self) -> f64 {
        if self.count > 0.0 { self.sum / self.count } else { 0.0 }
    }

    /// The sum of squared differences from the mean.
    pub fn scatter(&self) -> f64 {
        (self.squares - self.sum * self.mean()).max(0.0)
    }
}

/// U of two classes whose values together span `range`.
pub fn uniformity([a, b]: &[Class; 2], range: f64) -> f64 {
    1.0 - 2.0 * (a.scatter() + b.scatter()) / ((a.count + b.count) * range * range).max(f64::MIN_POSITIVE)
}

/// The sums behind [`MaskMeasures`], over any number of slices.
pub struct Tally {
    range: (f32, f32),
    /// Outside the mask and inside it, of values above the least.
    classes: [Class; 2],
    /// Σ sgn(f − f̄) Δ m, with m = 1 inside the mask, and Σ Δ.
    shape: (f64, f64),
    /// The pixels in both masks, and in either.
    overlap: Option<(f64, f64)>,
}

impl Tally {
    /// `range` is the least and the greatest value of all the slices.
    pub fn new(range: (f32, f32)) -> Self {
        Self { range, classes: Default::default(), shape: (0.0, 0.0), overlap: None }
    }

    /// Adds a slice, without the pixels where `known` is 0.
    pub fn add(&mut self, grey: &Plane, mask: &Plane<u8>, known: Option<&Plane<u8>>) {
        let counts = |index: usize| known.is_none_or(|known| known.data[index] != 0);
        let least = f64::from(self.range.0);
        for (index, (&value, &inside)) in grey.data.iter().zip(&mask.data).enumerate() {
            self.classes[usize::from(inside != 0)].add(f64::from(value) - least, f64::from(counts(index)));
        }
        let scale = 1.0 / (self.range.1 - self.range.0).max(f32::MIN_POSITIVE);
        for y in 1..grey.height - 1 {
            let rows = grey.row(y - 1).windows(3).zip(grey.row(y).windows(3)).zip(grey.row(y + 1).windows(3));
            for (index, ((up, own), down)) in
                (y * grey.width + 1..).zip(rows).filter(|(index, _)| counts(*index))
            {
                let [d1, d2, d3, d4] =
                    [own[2] - own[0], up[1] - down[1], down[2] - up[0], up[2] - down[0]].map(|d| d * scale);
                let squares =
                    d1 * d1 + d2 * d2 + d3 * d3 + d4 * d4 + SQRT_2 * (d1 * (d3 + d4) - d2 * (d3 - d4));
                let gradient = f64::from(squares.abs().sqrt());
                let excess: f32 = up.iter().chain(own).chain(down).map(|value| own[1] - value).sum();
                self.shape.0 += if (excess >= 0.0) == (mask.data[index] != 0) { gradient } else { -gradient };
                self.shape.1 += gradient;
            }
        }
    }

    /// Adds a slice's mask and its true mask. Any value but 0 is an object.
    pub fn compare(&mut self, mask: &Plane<u8>, truth: &Plane<u8>) {
        let (both, either) = self.overlap.get_or_insert_default();
        let pairs = || mask.data.iter().zip(&truth.data);
        *both += pairs().filter(|&(&own, &true_one)| own != 0 && true_one != 0).count() as f64;
        *either += pairs().filter(|&(&own, &true_one)| own | true_one != 0).count() as f64;
    }

    pub fn measures(&self) -> MaskMeasures {
        let [outside, inside] = self.classes;
        let (least, most) = (f64::from(self.range.0), f64::from(self.range.1));
        let uniformity = uniformity(&self.classes, most - least);
        let difference =
            if inside.count * outside.count > 0.0 { inside.mean() - outside.mean() } else { 0.0 };
        // Values below zero, as in CT, are measured from the least.
        let total = inside.mean() + outside.mean() + 2.0 * least.max(0.0);
        let contrast = difference.abs() / total.max(f64::MIN_POSITIVE);
        let shape = difference.signum() * self.shape.0 / self.shape.1.max(f64::MIN_POSITIVE);
        let entropy = entropy(inside.count / (inside.count + outside.count).max(1.0));
        let iou = self.overlap.map(|(both, either)| if either > 0.0 { both / either } else { 1.0 });
        let compound = uniformity * shape * contrast * entropy;
        MaskMeasures {
            uniformity,
            shape,
            contrast,
            entropy,
            compound,
            dice: iou.map(|iou| 2.0 * iou / (1.0 + iou)),
            iou,
        }
    }
}
