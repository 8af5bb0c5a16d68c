//! Feret diameters, on the outline that scikit-image takes: that of the convex hull's pixels.

use std::ops::RangeInclusive;

/// A point as (y, x) in half pixels, with pixel centres at even numbers.
type Point = (i64, i64);

fn cross(origin: Point, a: Point, b: Point) -> i64 {
    (a.0 - origin.0) * (b.1 - origin.1) - (a.1 - origin.1) * (b.0 - origin.0)
}

/// The left and the right side of the hull of the midpoints of the pixels' sides, each from the
/// top down. `rows` holds the first and the last column of each row.
fn sides(rows: &[RangeInclusive<i64>]) -> [Vec<Point>; 2] {
    [-1, 1].map(|outward| {
        let mut side: Vec<Point> = Vec::new();
        for (y, row) in (0..).zip(rows) {
            let x = 2 * if outward < 0 { row.start() } else { row.end() };
            for point in [(2 * y - 1, x), (2 * y, x + outward), (2 * y + 1, x)] {
                // Two rows share the line between them, where only the outer point counts.
                if side.last().is_some_and(|last| last.0 == point.0 && outward * (last.1 - point.1) >= 0) {
                    continue;
                }
                while matches!(side[..], [.., a, b] if outward * cross(a, b, point) >= 0) {
                    side.pop();
                }
                side.push(point);
            }
        }
        side
    })
}

/// The outermost pixel centre of each row that a side of the hull includes.
fn columns(side: &[Point], outward: i64) -> impl Iterator<Item = i64> {
    side.windows(2).flat_map(move |edge| {
        let ((y0, x0), (y1, x1)) = (edge[0], edge[1]);
        (y0..y1).filter(|y| y % 2 == 0).map(move |y| {
            outward * (outward * (x0 * (y1 - y0) + (x1 - x0) * (y - y0))).div_euclid(2 * (y1 - y0))
        })
    })
}

/// The greatest and the least width between parallel lines, for pixels of the given size.
pub fn feret_diameters(rows: &[RangeInclusive<i64>], (width, height): (f64, f64)) -> (f64, f64) {
    let [left, right] = sides(rows);
    let filled: Vec<_> =
        columns(&left, -1).zip(columns(&right, 1)).map(|(first, last)| first..=last).collect();
    let [left, right] = sides(&filled);
    let scale = |&(y, x): &Point| (x as f64 * width / 2.0, y as f64 * height / 2.0);
    let hull: Vec<(f64, f64)> = left.iter().chain(right.iter().rev()).map(scale).collect();
    let (mut longest_squared, mut narrowest) = (0.0, f64::INFINITY);
    for (from, to) in hull.iter().zip(hull.iter().cycle().skip(1)).filter(|(from, to)| from != to) {
        let edge = (to.0 - from.0, to.1 - from.1);
        let mut farthest = 0.0;
        for (x, y) in hull.iter().map(|point| (point.0 - from.0, point.1 - from.1)) {
            let (length_squared, depth) = (x * x + y * y, (edge.0 * y - edge.1 * x).abs());
            longest_squared = if length_squared > longest_squared { length_squared } else { longest_squared };
            farthest = if depth > farthest { depth } else { farthest };
        }
        narrowest = narrowest.min(farthest / (edge.0 * edge.0 + edge.1 * edge.1).sqrt());
    }
    (f64::sqrt(longest_squared), narrowest)
}
