//! Linear filters. Borders are reflected, half-sample symmetrically.

use wide::f32x4;

use super::resample::{enlarge, reduce};
use super::taps::{combine_rows, set_sum};
use super::{Plane, mirror};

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
        set_sum::<false>(&mut padded[margin..][..width], down);
        reflect_margins(&mut padded, margin);
        set_sum::<false>(
            &mut row,
            weights.iter().map(|&(w, d)| (w, &padded[margin - d..], &padded[margin + d..])),
        );
        take(y, &row);
    }
}

/// Adds to `target` a weight times (2 P − 1) `source`, where P is the 3 x 3 binomial filter with taps
/// `spacing` pixels apart. It is most of the work of a focus stack, so it has loops of its own.
pub fn add_binomial_mapping(target: &mut Plane, source: &Plane, spacing: usize, weight: f32) {
    #[inline(never)]
    fn sum_columns(sums: &mut [f32], rows: [&[f32]; 3]) {
        combine_rows(sums, rows, |_, [above, own, below]| above + below + (own + own));
    }
    #[inline(never)]
    fn add_row(target: &mut [f32], rows: [&[f32]; 4], weight: f32) {
        let [weight, eighth] = std::hint::black_box([weight, weight / 8.0].map(f32x4::splat));
        combine_rows(target, rows, |sum, [left, middle, right, own]| {
            sum + ((left + right + (middle + middle)) * eighth - own * weight)
        });
    }
    let (width, height) = source.size();
    let mut sums = vec![0.0; width + 2 * spacing];
    for (y, row) in (0..).zip(target.rows_mut()) {
        let rows = [-1, 0, 1].map(|down| source.row(mirror(y + down * spacing as isize, height)));
        sum_columns(&mut sums[spacing..][..width], rows);
        reflect_margins(&mut sums, spacing);
        add_row(row, [&sums, &sums[spacing..], &sums[2 * spacing..], rows[1]], weight);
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
