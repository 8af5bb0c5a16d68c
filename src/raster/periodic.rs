//! Filters whose taps lie anywhere, on a plane that repeats periodically.

use super::taps::{Tap, add_sum, set_sum};
use super::{Plane, Size};

/// A displacement, as (rows, columns).
pub type Offset = (isize, isize);

/// A weight, and the two displacements whose values it multiplies.
pub type Pair = (f32, Offset, Offset);

/// The sum over some pairs of weight × (x[n + first] ± x[n + second]). `SUBTRACT` chooses the sign.
pub struct Periodic<const SUBTRACT: bool> {
    pairs: Vec<Pair>,
    /// x, with its rows running on at both ends as far as the pairs reach.
    padded: Plane,
    margin: usize,
}

impl<const SUBTRACT: bool> Periodic<SUBTRACT> {
    pub fn new((width, height): Size, pairs: Vec<Pair>) -> Self {
        let margin =
            pairs.iter().map(|(_, a, b)| a.1.unsigned_abs().max(b.1.unsigned_abs())).max().unwrap_or(0);
        Self { pairs, padded: Plane::filled(width + 2 * margin, height, 0.0), margin }
    }

    /// Takes a plane as x.
    pub fn set(&mut self, plane: &Plane) -> &Self {
        self.fill(&|y, row| row.copy_from_slice(plane.row(y)))
    }

    /// Takes another filter's sum as x.
    pub fn set_from(&mut self, other: &Self) -> &Self {
        self.fill(&|y, row| set_sum::<SUBTRACT>(row, other.taps(y, 1.0)))
    }

    /// Adds a multiple of the sum to a plane.
    pub fn add_to(&self, target: &mut Plane, weight: f32) {
        target.rows_mut().enumerate().for_each(|(y, row)| add_sum::<SUBTRACT>(row, self.taps(y, weight)));
    }

    fn fill(&mut self, set_row: &dyn Fn(usize, &mut [f32])) -> &Self {
        let (margin, width) = (self.margin, self.padded.width - 2 * self.margin);
        for (y, row) in self.padded.rows_mut().enumerate() {
            set_row(y, &mut row[margin..][..width]);
            for done in (0..margin).step_by(width) {
                let (count, start, end) = (width.min(margin - done), margin - done, margin + width + done);
                row.copy_within(end - width..end - width + count, end);
                row.copy_within(start + width - count..start + width, start - count);
            }
        }
        self
    }

    #[inline]
    fn taps(&self, y: usize, factor: f32) -> impl Iterator<Item = Tap<'_>> {
        self.pairs.iter().map(move |&(weight, a, b)| (factor * weight, self.moved(y, a), self.moved(y, b)))
    }

    #[inline(always)]
    fn moved(&self, y: usize, (down, right): Offset) -> &[f32] {
        let (y, height) = (y as isize + down, self.padded.height as isize);
        let y = if (0..height).contains(&y) { y } else { y.rem_euclid(height) };
        &self.padded.data[y as usize * self.padded.width + self.margin.wrapping_add_signed(right)..]
    }
}
