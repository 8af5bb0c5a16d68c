//! Changing a plane's size.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::F32;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::Plane;

/// The mean of each `factor` × `factor` block. Blocks at the right and bottom may be smaller.
pub fn reduce(plane: &Plane, factor: usize) -> Plane {
    if factor == 1 {
        return plane.clone();
    }
    let mut output = Plane::filled(plane.width.div_ceil(factor), plane.height.div_ceil(factor), 0.0);
    let mut columns = vec![0.0; plane.width];
    for (means, band) in output.rows_mut().zip(plane.data.chunks(factor * plane.width)) {
        columns.copy_from_slice(&band[..plane.width]);
        for row in band.chunks_exact(plane.width).skip(1) {
            columns.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        let rows = band.len() / plane.width;
        let whole = match factor {
            2 => mean_of_runs::<2>(means, &columns, rows),
            4 => mean_of_runs::<4>(means, &columns, rows),
            _ => 0,
        };
        for (mean, run) in means.iter_mut().zip(columns.chunks(factor)).skip(whole) {
            *mean = run.iter().sum::<f32>() / (rows * run.len()) as f32;
        }
    }
    output
}

/// The common factors, with a length that the compiler knows. Returns how many means it set.
fn mean_of_runs<const RUN: usize>(means: &mut [f32], columns: &[f32], rows: usize) -> usize {
    let runs = columns.as_chunks::<RUN>().0;
    means.iter_mut().zip(runs).for_each(|(mean, run)| *mean = run.iter().sum::<f32>() / (rows * RUN) as f32);
    runs.len()
}

/// Undoes [`reduce`] bilinearly, to a plane of the given size.
pub fn enlarge(plane: &Plane, factor: usize, (width, height): (usize, usize)) -> Plane {
    enlarge_window(plane, factor, 0..width, 0..height)
}

/// The given columns and rows of [`enlarge`]'s result.
pub fn enlarge_window(
    plane: &Plane,
    factor: usize,
    columns: std::ops::Range<usize>,
    rows: std::ops::Range<usize>,
) -> Plane {
    let between = |index: usize, length: usize| {
        let position = ((index as f32 + 0.5) / factor as f32 - 0.5).clamp(0.0, (length - 1) as f32);
        let before = position as usize;
        (before, (before + 1).min(length - 1), position - before as f32)
    };
    let across: Vec<_> = columns.map(|x| between(x, plane.width)).collect();
    let first = between(rows.start, plane.height).0;
    let mut widened = Vec::new();
    for y in first..=between(rows.end - 1, plane.height).1 {
        let row = plane.row(y);
        widened.extend(across.iter().map(|&(left, right, t)| row[left] + t * (row[right] - row[left])));
    }
    let widened = Plane::new(across.len(), widened.len() / across.len(), widened);
    let mut data = Vec::with_capacity(across.len() * rows.len());
    for (above, below, t) in rows.clone().map(|y| between(y, plane.height)) {
        let pairs = widened.row(above - first).iter().zip(widened.row(below - first));
        data.extend(pairs.map(|(above, below)| above + t * (below - above)));
    }
    Plane::new(across.len(), rows.len(), data)
}

/// Resizes to any size with a triangle filter, which is widened when reducing so as not to alias.
pub fn resize(plane: &Plane, (width, height): (usize, usize)) -> Plane {
    let pixels: Vec<F32> = plane.data.iter().map(|&value| F32::new(value)).collect();
    let source = TypedImageRef::new(plane.width as u32, plane.height as u32, &pixels).expect("a whole plane");
    let mut target = TypedImage::<F32>::new(width as u32, height as u32);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear));
    Resizer::new().resize_typed(&source, &mut target, &options).expect("planes are never empty");
    Plane::new(width, height, target.pixels().iter().map(|pixel| pixel.0).collect())
}
