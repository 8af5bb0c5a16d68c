//! Neighbourhood filters and statistics that several methods share.

use crate::raster::{Plane, larger, smaller};

/// Sets each row from that row of a plane and those above and below, all with their end values
/// repeated, so that they are two values longer.
fn map_neighbourhoods<T: Copy, U: Copy + Default>(
    plane: &Plane<T>,
    mut fill: impl FnMut(&mut [U], [&[T]; 3]),
) -> Plane<U> {
    let (width, height) = plane.size();
    let pad = |padded: &mut Vec<T>, y: usize| {
        let row = plane.row(y.min(height - 1));
        padded.clear();
        padded.push(row[0]);
        padded.extend_from_slice(row);
        padded.push(row[width - 1]);
    };
    let mut rows = [Vec::new(), Vec::new(), Vec::new()];
    rows.iter_mut().for_each(|row| pad(row, 0));
    let mut output = Plane::filled(width, height, U::default());
    for (y, row) in output.rows_mut().enumerate() {
        rows.rotate_left(1);
        pad(&mut rows[2], y + 1);
        fill(row, [&rows[0], &rows[1], &rows[2]]);
    }
    output
}

/// Maps each pixel's 3 x 3 neighbourhood, given row by row. Beyond the border, pixels repeat.
pub fn map_3x3<T: Copy, U: Copy + Default>(plane: &Plane<T>, value: impl Fn([[T; 3]; 3]) -> U) -> Plane<U> {
    #[inline(never)]
    fn map_row<T: Copy, U>(
        output: &mut [U],
        up: &[T],
        own: &[T],
        down: &[T],
        value: impl Fn([[T; 3]; 3]) -> U,
    ) {
        for (((output, up), own), down) in
            output.iter_mut().zip(up.windows(3)).zip(own.windows(3)).zip(down.windows(3))
        {
            *output = value([[up[0], up[1], up[2]], [own[0], own[1], own[2]], [down[0], down[1], down[2]]]);
        }
    }
    map_neighbourhoods(plane, |output, [up, own, down]| map_row(output, up, own, down, &value))
}

/// The magnitude of Sobel's gradient, in units of the values per pixel.
pub fn sobel(plane: &Plane) -> Plane {
    map_3x3(plane, |[[a, b, c], [d, _, f], [g, h, i]]| {
        let (across, down) = (c - a + 2.0 * (f - d) + (i - g), g - a + 2.0 * (h - b) + (i - c));
        0.125 * (across * across + down * down).sqrt()
    })
}

/// Brings each pixel within the range of its eight neighbours, which removes hot and dead pixels.
pub fn despeckle(plane: &Plane) -> Plane {
    map_3x3(plane, |[[a, b, c], [d, own, f], [g, h, i]]| {
        let (least, most) = (
            [b, c, d, f, g, h, i].into_iter().fold(a, smaller),
            [b, c, d, f, g, h, i].into_iter().fold(a, larger),
        );
        smaller(larger(own, least), most)
    })
}

/// Combines the values of each `side` x `side` block. Blocks at the right and bottom may be smaller.
pub fn fold_blocks(plane: &Plane, side: usize, combine: impl Fn(f32, f32) -> f32) -> Plane {
    let mut data = Vec::new();
    for band in plane.data.chunks(side * plane.width) {
        let mut columns = band[..plane.width].to_vec();
        for row in band.chunks_exact(plane.width).skip(1) {
            columns.iter_mut().zip(row).for_each(|(own, &value)| *own = combine(*own, value));
        }
        data.extend(columns.chunks(side).map(|run| run[1..].iter().copied().fold(run[0], &combine)));
    }
    Plane::new(plane.width.div_ceil(side), plane.height.div_ceil(side), data)
}

/// The least or the greatest value, as `pick` chooses, within a square of side 2 x `radius` + 1.
/// The window doubles with each pass.
pub fn extreme(plane: &Plane, radius: usize, pick: impl Fn(f32, f32) -> f32) -> Plane {
    let (width, height) = plane.size();
    let combine = |own: &mut [f32], others: &[f32]| {
        own.iter_mut().zip(others).for_each(|(own, &other)| *own = pick(*own, other))
    };
    let (mut plane, mut covered) = (plane.clone(), 0);
    while covered < radius {
        // No further than leaves no gap beside the border, where one of the windows is missing.
        let shift = (covered + 1).min(radius - covered);
        let before = plane.clone();
        for (row, others) in plane.rows_mut().zip(before.rows()).filter(|_| shift < width) {
            combine(row, &others[shift..]);
            combine(&mut row[shift..], others);
        }
        if shift < height {
            let before = plane.clone();
            combine(&mut plane.data, &before.data[shift * width..]);
            combine(&mut plane.data[shift * width..], &before.data);
        }
        covered += shift;
    }
    plane
}

/// Whether a plane has just two values.
pub fn is_binary(plane: &Plane) -> bool {
    let first = plane.data[0];
    let second = plane.data.iter().find(|&&value| value != first);
    second.is_some_and(|&second| plane.data.iter().all(|&value| value == first || value == second))
}

/// The value that `share` of the values lie below, or 0 if there is none.
pub fn quantile(values: &mut [f32], share: f32) -> f32 {
    match values.len() {
        0 => 0.0,
        count => *values.select_nth_unstable_by(((count - 1) as f32 * share) as usize, f32::total_cmp).1,
    }
}

/// About `count` indices spread over a plane, in no pattern that rows or columns could share.
pub fn scattered(length: usize, count: usize) -> impl Iterator<Item = usize> + Clone {
    let stride = length.div_ceil(count);
    (0..length / stride)
        .map(move |k| k * stride + ((k as u32).wrapping_mul(0x9e37_79b9) >> 12) as usize % stride)
}

/// The outermost pixels of a plane.
pub fn border((width, height): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..width)
        .flat_map(move |x| [(x, 0), (x, height - 1)])
        .chain((0..height).flat_map(move |y| [(0, y), (width - 1, y)]))
}
