//! One channel: the type that every algorithm works on.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut, Range};
use std::slice::{ChunksExact, ChunksExactMut};

use serde::{Deserialize, Serialize};
use wide::{f32x4, f32x8};

use super::Sample;
use crate::host::bulk;

/// Values row by row, indexed by `(x, y)`. A plane is never empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "T: Sample")]
pub struct Plane<T = f32> {
    pub width: usize,
    pub height: usize,
    #[serde(with = "bulk")]
    pub data: Vec<T>,
}

impl<T: Copy> Plane<T> {
    pub fn new(width: usize, height: usize, data: Vec<T>) -> Self {
        assert!(!data.is_empty() && data.len() == width * height, "not a {width} x {height} plane");
        Self { width, height, data }
    }

    pub fn filled(width: usize, height: usize, value: T) -> Self {
        Self::new(width, height, vec![value; width * height])
    }

    pub fn from_fn(width: usize, height: usize, mut value_at: impl FnMut(usize, usize) -> T) -> Self {
        let mut data = Vec::with_capacity(width * height);
        for y in 0..height {
            data.extend((0..width).map(|x| value_at(x, y)));
        }
        Self::new(width, height, data)
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.data[y * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.data[y * self.width..][..self.width]
    }

    pub fn rows(&self) -> ChunksExact<'_, T> {
        self.data.chunks_exact(self.width)
    }

    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, T> {
        self.data.chunks_exact_mut(self.width)
    }

    pub fn map<U: Copy>(&self, mut change: impl FnMut(T) -> U) -> Plane<U> {
        Plane::new(self.width, self.height, self.data.iter().map(|&value| change(value)).collect())
    }

    pub fn zip_map<U: Copy, V: Copy>(
        &self,
        other: &Plane<U>,
        mut combine: impl FnMut(T, U) -> V,
    ) -> Plane<V> {
        assert_eq!(self.size(), other.size());
        let data = self.data.iter().zip(&other.data).map(|(&own, &others)| combine(own, others)).collect();
        Plane::new(self.width, self.height, data)
    }

    /// [`Self::map`], in place.
    pub fn update(&mut self, mut change: impl FnMut(T) -> T) {
        self.data.iter_mut().for_each(|value| *value = change(*value));
    }

    /// [`Self::zip_map`], in place.
    pub fn zip_update<U: Copy>(&mut self, other: &Plane<U>, mut combine: impl FnMut(T, U) -> T) {
        assert_eq!(self.size(), other.size());
        self.data.iter_mut().zip(&other.data).for_each(|(own, &others)| *own = combine(*own, others));
    }

    /// Copies another plane in, with its top left at (x, y).
    pub fn paste(&mut self, other: &Self, (x, y): (usize, usize)) {
        (y..).zip(other.rows()).for_each(|(y, row)| self.row_mut(y)[x..][..row.len()].copy_from_slice(row));
    }

    pub fn crop(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let mut data = Vec::with_capacity(columns.len() * rows.len());
        rows.clone().for_each(|y| data.extend_from_slice(&self.row(y)[columns.clone()]));
        Self::new(columns.len(), rows.len(), data)
    }
}

impl Plane<u8> {
    /// One round of a running maximum: where `scores` beats `best`, it becomes the best, and this
    /// plane of winners gets `label`.
    pub fn challenge<T: Copy + PartialOrd>(&mut self, best: &mut Plane<T>, scores: &Plane<T>, label: u8) {
        for ((winner, best), &score) in self.data.iter_mut().zip(&mut best.data).zip(&scores.data) {
            let wins = score > *best;
            *winner = select_unpredictable(wins, label, *winner);
            *best = select_unpredictable(wins, score, *best);
        }
    }
}

impl Plane {
    /// [`Self::update`], for functions such as `ln` that the compiler cannot vectorise.
    pub fn update_by_fours(&mut self, change: impl Fn(f32x4) -> f32x4) {
        let (fours, rest) = self.data.as_chunks_mut::<4>();
        fours.iter_mut().for_each(|four| *four = change((*four).into()).to_array());
        rest.iter_mut().for_each(|value| *value = change(f32x4::splat(*value)).to_array()[0]);
    }

    pub fn mean(&self) -> f32 {
        let sum: f64 = self.data.iter().map(|&value| f64::from(value)).sum();
        (sum / self.data.len() as f64) as f32
    }

    /// The least and the greatest value, NaN aside.
    pub fn range(&self) -> (f32, f32) {
        let (mut least, mut most) = (f32x8::INFINITY, f32x8::NEG_INFINITY);
        let (chunks, rest) = self.data.as_chunks::<8>();
        let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(f32::NAN));
        let mut take = |values: f32x8| {
            (least, most) =
                (values.simd_lt(least).select(values, least), most.simd_lt(values).select(values, most));
        };
        chunks.iter().for_each(|&chunk| take(chunk.into()));
        take(last.into());
        (least.fast_reduce_min(), most.fast_reduce_max())
    }

    /// Replaces each pixel where `known` is 0 by a smooth continuation of the known ones, so that
    /// it adds no edge and no extreme value. With no known pixel, the plane becomes 0.
    pub fn fill_unknown(&mut self, known: &Plane<u8>) {
        self.zip_update(known, |value, known| if known == 0 { 0.0 } else { value });
        if self.data.len() == 1 || !known.data.contains(&0) {
            return;
        }
        let share = super::resample::reduce(&known.map(|known| f32::from(known != 0)), 2);
        let mut coarse = super::resample::reduce(self, 2).zip_map(&share, |sum, share| sum / share);
        coarse.fill_unknown(&share.map(|share| u8::from(share > 0.0)));
        let guess = super::resample::enlarge(&coarse, 2, self.size());
        for ((value, &guess), &known) in self.data.iter_mut().zip(&guess.data).zip(&known.data) {
            *value = if known == 0 { guess } else { *value };
        }
    }
}

impl<T> Index<(usize, usize)> for Plane<T> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.data[y * self.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Plane<T> {
    #[inline]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.data[y * self.width + x]
    }
}

/// Reflects an index into `0..length`, half-sample symmetrically: … 1 0 | 0 1 … n−1 | n−1 n−2 …
#[inline]
pub fn mirror(index: isize, length: usize) -> usize {
    if (index as usize) < length {
        return index as usize;
    }
    let folded = index.rem_euclid(2 * length as isize) as usize;
    folded.min(2 * length - 1 - folded)
}

/// One instruction in WebAssembly, where `f32::max` is a call. Gives `a` if either is NaN.
#[inline]
pub fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

/// The counterpart of [`larger`].
#[inline]
pub fn smaller(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}
