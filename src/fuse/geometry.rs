//! Maps between images. Coordinates are continuous: pixel (0, 0) spans 0 to 1 on both axes.

use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

use crate::raster::Size;

pub type Point = (f64, f64);

/// A homography, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map(pub [f64; 9]);

impl From<Matrix3<f64>> for Map {
    fn from(matrix: Matrix3<f64>) -> Self {
        Self(std::array::from_fn(|index| matrix[(index / 3, index % 3)] / matrix[(2, 2)]))
    }
}

impl Map {
    pub const IDENTITY: Self = Self::scaling(1.0, 1.0);

    pub const fn scaling(x: f64, y: f64) -> Self {
        Self([x, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, 1.0])
    }

    pub const fn shift(x: f64, y: f64) -> Self {
        Self([1.0, 0.0, x, 0.0, 1.0, y, 0.0, 0.0, 1.0])
    }

    /// Takes an image of one size onto the whole of another.
    pub fn stretching(from: Size, to: Size) -> Self {
        Self::scaling(to.0 as f64 / from.0 as f64, to.1 as f64 / from.1 as f64)
    }

    fn matrix(&self) -> Matrix3<f64> {
        Matrix3::from_row_slice(&self.0)
    }

    /// This map, and then the next.
    pub fn then(&self, next: &Self) -> Self {
        (next.matrix() * self.matrix()).into()
    }

    pub fn inverse(&self) -> Option<Self> {
        let inverse = Self::from(self.matrix().try_inverse()?);
        inverse.0.iter().all(|entry| entry.is_finite()).then_some(inverse)
    }

    /// The same motion, between copies of both images that are reduced by the factor.
    pub fn reduced(&self, factor: f64) -> Self {
        Self::scaling(factor, factor).then(self).then(&Self::scaling(1.0 / factor, 1.0 / factor))
    }

    #[inline]
    pub fn apply(&self, (x, y): Point) -> Point {
        let m = &self.0;
        let w = m[6] * x + m[7] * y + m[8];
        ((m[0] * x + m[1] * y + m[2]) / w, (m[3] * x + m[4] * y + m[5]) / w)
    }

    /// How much it enlarges lengths near the origin.
    pub fn magnification(&self) -> f64 {
        (self.0[0] * self.0[4] - self.0[1] * self.0[3]).abs().sqrt()
    }

    /// Whether it only scales and shifts.
    pub fn keeps_axes(&self) -> bool {
        [1, 3, 6, 7].iter().all(|&entry| self.0[entry] == 0.0)
    }

    /// The shift, if that is all it does and it is by whole pixels.
    pub fn whole_shift(&self) -> Option<(isize, isize)> {
        let (x, y) = (self.0[2].round(), self.0[5].round());
        (*self == Self::shift(x, y)).then_some((x as isize, y as isize))
    }

    /// How far it moves a point.
    pub fn travel(&self, point: Point) -> f64 {
        let (x, y) = self.apply(point);
        (x - point.0).hypot(y - point.1)
    }

    /// How far it moves the corner of an image that it moves most.
    pub fn reach(&self, size: Size) -> f64 {
        corners(size).into_iter().map(|corner| self.travel(corner)).fold(0.0, f64::max)
    }

    /// The least-squares map that takes each `[x, y, _, _]` to its `[_, _, x, y]`: a shift for one
    /// match, a similarity for two, an affine map for more. `None` if they do not determine it.
    pub fn through(matches: &[[f64; 4]]) -> Option<Self> {
        match *matches {
            [] => None,
            [[x, y, u, v]] => Some(Self::shift(u - x, v - y)),
            // A third match, a quarter turn from the second, leaves only scale and rotation free.
            [a, b] => {
                let turned = [a[0] + a[1] - b[1], a[1] + b[0] - a[0], a[2] + a[3] - b[3], a[3] + b[2] - a[2]];
                Self::through(&[a, b, turned])
            }
            _ => {
                let (mut normal, mut cross) = (Matrix3::zeros(), Matrix3::zeros());
                for &[x, y, u, v] in matches {
                    let from = Vector3::new(x, y, 1.0);
                    normal += from * from.transpose();
                    cross += Vector3::new(u, v, 1.0) * from.transpose();
                }
                let in_line = normal.determinant() <= 1e-12 * normal.diagonal().product();
                let mut map = Self::from(cross * normal.try_inverse().filter(|_| !in_line)?);
                map.0[6..8].fill(0.0);
                Some(map)
            }
        }
    }
}

/// Clockwise from the top left.
pub fn corners((width, height): Size) -> [Point; 4] {
    let (width, height) = (width as f64, height as f64);
    [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]
}
