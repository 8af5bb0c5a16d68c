//! Linear filters. Borders are reflected, half-sample symmetrically, unless a filter says otherwise.

use wide::f32x8;

use super::resample::{enlarge, reduce};
use super::{Plane, mirror};

/// A weight, and the two rows whose sum or difference it multiplies.
type Tap<'a> = (f32, &'a [f32], &'a [f32]);

/// Sets `output` to the weighted sum of the taps. Up to three taps share one pass over it.
fn sum_taps<const SUBTRACT: bool>(output: &mut [f32], taps: &[Tap]) {
    #[inline(never)]
    fn pass<const TAPS: usize, const FIRST: bool, const SUBTRACT: bool>(output: &mut [f32], taps: &[Tap]) {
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
    for (index, group) in taps.chunks(3).enumerate() {
        match (group.len(), index == 0) {
            (1, true) => pass::<1, true, SUBTRACT>(output, group),
            (2, true) => pass::<2, true, SUBTRACT>(output, group),
            (_, true) => pass::<3, true, SUBTRACT>(output, group),
            (1, false) => pass::<1, false, SUBTRACT>(output, group),
            (2, false) => pass::<2, false, SUBTRACT>(output, group),
            (_, false) => pass::<3, false, SUBTRACT>(output, group),
        }
    }
}

/// A displacement, as (rows, columns).
pub type Offset = (isize, isize);

/// The sum over the pairs of weight × (x[n + first] ± x[n + second]), with the plane repeating
/// periodically. `SUBTRACT` chooses the sign.
pub fn sum_periodic<const SUBTRACT: bool>(plane: &Plane, pairs: &[(f32, Offset, Offset)]) -> Plane {
    let (width, height) = plane.size();
    let margin = pairs.iter().map(|(_, a, b)| a.1.abs().max(b.1.abs())).max().unwrap_or(0);
    let stride = width + 2 * margin as usize;
    let mut wrapped = Vec::with_capacity(stride * height);
    for row in plane.rows() {
        let mut start = (-margin).rem_euclid(width as isize) as usize;
        let end = wrapped.len() + stride;
        while wrapped.len() < end {
            wrapped.extend_from_slice(&row[start..width.min(start + end - wrapped.len())]);
            start = 0;
        }
    }
    let mut output = Plane::filled(width, height, 0.0);
    let mut taps = Vec::with_capacity(pairs.len());
    for (y, row) in (0..).zip(output.rows_mut()) {
        let from = |(down, right): Offset| {
            &wrapped[(y + down).rem_euclid(height as isize) as usize * stride + (margin + right) as usize..]
        };
        taps.clear();
        taps.extend(pairs.iter().map(|&(weight, first, second)| (weight, from(first), from(second))));
        sum_taps::<SUBTRACT>(row, &taps);
    }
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
    let (width, height) = plane.size();
    let margin = (half_kernel.len() - 1) * spacing;
    // The centre is its own partner, so it takes half its weight.
    let weights =
        half_kernel.iter().enumerate().map(|(k, &w)| (if k == 0 { w / 2.0 } else { w }, k * spacing));
    let weights: Vec<(f32, usize)> = weights.filter(|&(weight, _)| weight != 0.0).collect();
    let mut output = Plane::filled(width, height, 0.0);
    let mut padded = vec![0.0; width + 2 * margin];
    for (y, row) in output.rows_mut().enumerate() {
        let row_at = |offset: isize| plane.row(mirror(y as isize + offset, height));
        let down: Vec<Tap> =
            weights.iter().map(|&(w, d)| (w, row_at(-(d as isize)), row_at(d as isize))).collect();
        sum_taps::<false>(&mut padded[margin..][..width], &down);
        reflect_margins(&mut padded, margin);
        let across: Vec<Tap> =
            weights.iter().map(|&(w, d)| (w, &padded[margin - d..], &padded[margin + d..])).collect();
        sum_taps::<false>(row, &across);
    }
    output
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
