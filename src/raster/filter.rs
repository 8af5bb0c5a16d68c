//! Linear filters. Borders are reflected, half-sample symmetrically, unless a filter says otherwise.

use wide::f32x8;

use super::resample::{enlarge, reduce};
use super::{Plane, Size, mirror};

/// A weight, and the two rows whose sum or difference it multiplies.
type Tap<'a> = (f32, &'a [f32], &'a [f32]);

/// Sets `output` to the weighted sum of the taps. Up to three taps share one pass over it.
#[inline]
fn sum_taps<'a, const SUBTRACT: bool>(output: &mut [f32], mut taps: impl Iterator<Item = Tap<'a>>) {
    #[inline(never)]
    fn pass<const TAPS: usize, const FIRST: bool, const SUBTRACT: bool>(
        output: &mut [f32],
        taps: &[Tap; TAPS],
    ) {
        let term = |a: f32x8, b: f32x8, weight: f32| (if SUBTRACT { a - b } else { a + b }) * weight;
        let (chunks, rest) = output.as_chunks_mut::<8>();
        let count = chunks.len();
        let whole: [_; TAPS] = std::array::from_fn(|k| {
            let (weight, a, b) = taps[k];
            (weight, &a.as_chunks::<8>().0[..count], &b.as_chunks::<8>().0[..count])
        });
        for index in 0..count {
            let mut sum = if FIRST { f32x8::splat(-0.0) } else { chunks[index].into() };
            for (weight, a, b) in whole {
                sum += term(a[index].into(), b[index].into(), weight);
            }
            chunks[index] = sum.to_array();
        }
        for (x, value) in (8 * count..).zip(rest) {
            let terms =
                taps.iter().map(|(weight, a, b)| (if SUBTRACT { a[x] - b[x] } else { a[x] + b[x] }) * weight);
            *value = terms.fold(if FIRST { -0.0 } else { *value }, |sum, term| sum + term);
        }
    }
    let mut is_first = true;
    while let Some(tap) = taps.next() {
        match (taps.next(), taps.next(), std::mem::take(&mut is_first)) {
            (Some(second), Some(third), true) => pass::<3, true, SUBTRACT>(output, &[tap, second, third]),
            (Some(second), Some(third), false) => pass::<3, false, SUBTRACT>(output, &[tap, second, third]),
            (Some(second), None, true) => pass::<2, true, SUBTRACT>(output, &[tap, second]),
            (Some(second), None, false) => pass::<2, false, SUBTRACT>(output, &[tap, second]),
            (None, _, true) => pass::<1, true, SUBTRACT>(output, &[tap]),
            (None, _, false) => pass::<1, false, SUBTRACT>(output, &[tap]),
        }
    }
}

/// A displacement, as (rows, columns).
pub type Offset = (isize, isize);

/// A weight, and the two displacements whose values' sum or difference it multiplies.
pub type Pair = (f32, Offset, Offset);

/// A plane whose rows run on periodically at both ends, as far as some filter reaches.
pub struct Periodic {
    padded: Plane,
    margin: usize,
}

impl Periodic {
    pub fn new((width, height): Size, pairs: &[Pair]) -> Self {
        let margin =
            pairs.iter().map(|(_, a, b)| a.1.unsigned_abs().max(b.1.unsigned_abs())).max().unwrap_or(0);
        Self { padded: Plane::filled(width + 2 * margin, height, 0.0), margin }
    }

    pub fn height(&self) -> usize {
        self.padded.height
    }

    /// Sets a row through `fill`.
    pub fn set_row(&mut self, y: usize, fill: impl FnOnce(&mut [f32])) {
        let (row, margin) = (self.padded.row_mut(y), self.margin);
        let width = row.len() - 2 * margin;
        fill(&mut row[margin..][..width]);
        for done in (0..margin).step_by(width) {
            let (count, end) = (width.min(margin - done), margin + width + done);
            row.copy_within(end - width..end - width + count, end);
            row.copy_within(margin + width - done - count..margin + width - done, margin - done - count);
        }
    }

    pub fn set(&mut self, plane: &Plane) {
        plane.rows().enumerate().for_each(|(y, row)| self.set_row(y, |own| own.copy_from_slice(row)));
    }

    /// One row of the sum over the pairs of weight × (x[n + first] ± x[n + second]).
    pub fn sum<const SUBTRACT: bool>(&self, pairs: &[Pair], y: usize, output: &mut [f32]) {
        sum_taps::<SUBTRACT>(
            output,
            pairs.iter().map(|&(weight, a, b)| (weight, self.moved(y, a), self.moved(y, b))),
        );
    }

    #[inline(always)]
    fn moved(&self, y: usize, (down, right): Offset) -> &[f32] {
        let (y, height) = (y as isize + down, self.padded.height as isize);
        let y = if (0..height).contains(&y) { y } else { y.rem_euclid(height) };
        &self.padded.data[y as usize * self.padded.width + self.margin.wrapping_add_signed(right)..]
    }
}

/// [`Periodic::sum`] of a whole plane, with each pair's values added.
pub fn sum_periodic(plane: &Plane, pairs: &[Pair]) -> Plane {
    let (mut periodic, mut output) = (Periodic::new(plane.size(), pairs), plane.map(|_| 0.0));
    periodic.set(plane);
    output.rows_mut().enumerate().for_each(|(y, row)| periodic.sum::<false>(pairs, y, row));
    output
}

/// Fills the `margin` values at each end of `padded` with the reflection of those between.
fn reflect_margins(padded: &mut [f32], margin: usize) {
    let width = padded.len() - 2 * margin;
    for step in 1..=margin {
        padded[margin - step] = padded[margin + mirror(-(step as isize), width)];
        padded[margin + width - 1 + step] = padded[margin + mirror((width - 1 + step) as isize, width)];
    }
}

/// Convolves along both axes with a symmetric kernel, given from its centre outwards, whose taps
/// are `spacing` pixels apart.
pub fn convolve(plane: &Plane, half_kernel: &[f32], spacing: usize) -> Plane {
    let mut data = Vec::with_capacity(plane.data.len());
    convolve_rows(plane, half_kernel, spacing, &mut |_, row| data.extend_from_slice(row));
    Plane::new(plane.width, plane.height, data)
}

/// Hands each row of [`convolve`] to `take` while it is still in the cache.
pub fn convolve_rows(
    plane: &Plane,
    half_kernel: &[f32],
    spacing: usize,
    take: &mut dyn FnMut(usize, &[f32]),
) {
    let (width, height) = plane.size();
    let margin = (half_kernel.len() - 1) * spacing;
    // The centre is its own partner, so it takes half its weight.
    let weights =
        half_kernel.iter().enumerate().map(|(k, &w)| (if k == 0 { w / 2.0 } else { w }, k * spacing));
    let weights: Vec<(f32, usize)> = weights.filter(|&(weight, _)| weight != 0.0).collect();
    let (mut padded, mut row) = (vec![0.0; width + 2 * margin], vec![0.0; width]);
    for y in 0..height {
        let row_at = |offset: isize| plane.row(mirror(y as isize + offset, height));
        let down = weights.iter().map(|&(w, d)| (w, row_at(-(d as isize)), row_at(d as isize)));
        sum_taps::<false>(&mut padded[margin..][..width], down);
        reflect_margins(&mut padded, margin);
        sum_taps::<false>(
            &mut row,
            weights.iter().map(|&(w, d)| (w, &padded[margin - d..], &padded[margin + d..])),
        );
        take(y, &row);
    }
}

/// A Gaussian blur, cut off at three deviations.
pub fn gaussian(plane: &Plane, sigma: f32) -> Plane {
    let radius = (3.0 * sigma + 0.5) as usize;
    if radius == 0 {
        return plane.clone();
    }
    let mut half_kernel: Vec<f32> = (0..=radius).map(|k| (-0.5 * (k as f32 / sigma).powi(2)).exp()).collect();
    let total = 2.0 * half_kernel.iter().sum::<f32>() - 1.0;
    half_kernel.iter_mut().for_each(|weight| *weight /= total);
    convolve(plane, &half_kernel, 1)
}

/// Nearly [`gaussian`], and far quicker for a large deviation, since it works on a reduced copy.
pub fn broad_gaussian(plane: &Plane, sigma: f32) -> Plane {
    let factor = (sigma / 1.5).max(1.0) as usize;
    enlarge(&gaussian(&reduce(plane, factor), sigma / factor as f32), factor, plane.size())
}

/// The mean over a square of side 2 × `radius` + 1, in a time that does not depend on the radius.
pub fn box_mean(plane: &Plane, radius: usize) -> Plane {
    let side = 2 * radius + 1;
    if radius <= 5 {
        return convolve(plane, &vec![1.0 / side as f32; radius + 1], 1);
    }
    let (width, height) = plane.size();
    let row_at = |y: isize| plane.row(mirror(y, height));
    let reach = radius as isize;
    // Running sums in single precision would drift, and leave a residue in flat areas.
    let mut columns = vec![0.0f64; width];
    for y in -reach - 1..reach {
        columns.iter_mut().zip(row_at(y)).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    let mut padded = vec![0.0; width + 2 * radius];
    let mut output = Plane::filled(width, height, 0.0);
    let scale = 1.0 / (side * side) as f64;
    for (y, row) in (0..).zip(output.rows_mut()) {
        let changes = row_at(y + reach).iter().zip(row_at(y - reach - 1));
        for ((sum, column), (&entering, &leaving)) in
            columns.iter_mut().zip(&mut padded[radius..]).zip(changes)
        {
            *sum += f64::from(entering) - f64::from(leaving);
            *column = (*sum * scale) as f32;
        }
        reflect_margins(&mut padded, radius);
        let mut sum: f64 = padded[..side - 1].iter().map(|&value| f64::from(value)).sum();
        for (mean, (&leaving, &entering)) in row.iter_mut().zip(padded.iter().zip(&padded[side - 1..])) {
            *mean = (sum + f64::from(entering)) as f32;
            sum += f64::from(entering) - f64::from(leaving);
        }
    }
    output
}
