//! The steps that transforms are built from. Each splits a plane, and merges the parts again.

use super::fan::Fan;
use super::pyramid::{self, PyramidFilters};
use super::wavelet;
use crate::raster::periodic::Offset;
use crate::raster::{Plane, Size, mirror};

pub(super) enum Bank {
    Pyramid {
        filters: PyramidFilters,
        scale: usize,
    },
    Atrous {
        scale: usize,
    },
    Laplacian,
    Fan(Fan),
    Wavelet {
        step: Offset,
    },
    /// Reflects the plane out to a multiple of this size, so that it can be subsampled.
    Pad(usize),
    /// Keeps the samples of one coset. With its siblings' cosets, nothing is lost.
    Sample(Coset),
}

/// Every `rows`-th row and `columns`-th column from `origin` on. If `staggered`, each row starts
/// a column further on, which gives the quincunx lattice.
#[derive(Clone, Copy)]
pub(super) struct Coset {
    pub rows: usize,
    pub columns: usize,
    pub origin: Offset,
    pub staggered: bool,
}

impl Coset {
    fn position(&self, x: usize, y: usize) -> (usize, usize) {
        let row = y * self.rows + self.origin.0.rem_euclid(self.rows as isize) as usize;
        let stagger = if self.staggered { row as isize - self.origin.0 } else { 0 };
        (x * self.columns + (self.origin.1 + stagger).rem_euclid(self.columns as isize) as usize, row)
    }
}

impl Bank {
    pub fn child_size(&self, (width, height): Size, child: usize) -> Size {
        match self {
            Self::Laplacian if child == 0 => (width.div_ceil(2), height.div_ceil(2)),
            Self::Pad(multiple) => (width.next_multiple_of(*multiple), height.next_multiple_of(*multiple)),
            Self::Sample(coset) => (width / coset.columns, height / coset.rows),
            _ => (width, height),
        }
    }

    pub fn split(&self, plane: Plane) -> Vec<Plane> {
        let (width, height) = self.child_size(plane.size(), 0);
        match *self {
            Self::Pyramid { filters, scale } => filters.split(plane, scale).into(),
            Self::Atrous { scale } => pyramid::split_atrous(plane, scale).into(),
            Self::Laplacian => pyramid::split_laplacian(plane).into(),
            Self::Fan(fan) => fan.split(plane).into(),
            Self::Wavelet { step } => wavelet::split(&plane, step).into(),
            Self::Pad(_) if plane.size() == (width, height) => vec![plane],
            Self::Pad(_) => {
                let reflected =
                    |x, y| plane[(mirror(x as isize, plane.width), mirror(y as isize, plane.height))];
                vec![Plane::from_fn(width, height, reflected)]
            }
            Self::Sample(coset) => vec![Plane::from_fn(width, height, |x, y| plane[coset.position(x, y)])],
        }
    }

    pub fn merge(&self, mut parts: Vec<Plane>, size: Size) -> Plane {
        let mut last = parts.pop().expect("every bank has a child");
        match *self {
            Self::Pyramid { filters, scale } => filters.merge([parts.remove(0), last], scale),
            Self::Atrous { .. } => last.zip_map(&parts[0], |band, low| band + low),
            Self::Laplacian => last.zip_map(&pyramid::expand(&parts[0], size), |band, low| band + low),
            Self::Fan(fan) => fan.merge([parts.remove(0), last]),
            Self::Wavelet { step } => wavelet::merge(&parts[0], &last, step),
            Self::Pad(_) => last.crop(0..size.0, 0..size.1),
            Self::Sample(coset) => {
                last.update(|value| value * (coset.rows * coset.columns) as f32);
                let mut stuffed = Plane::filled(size.0, size.1, 0.0);
                for (y, row) in last.rows().enumerate() {
                    row.iter().enumerate().for_each(|(x, &value)| stuffed[coset.position(x, y)] = value);
                }
                stuffed
            }
        }
    }
}
