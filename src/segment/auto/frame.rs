//! A thin frame along an image's sides, such as a scanner, a video grabber or a crop from a figure
//! leaves. Its long, sharp edge would outweigh those of the objects.

use crate::raster::{Plane, Rectangle, mirror};
use crate::segment::kernels::{is_binary, quantile, scattered};
use crate::segment::slices::Tones;

/// A frame is at most one part in so many of the image's width or height.
const THINNESS: usize = 32;
/// Along this share of a side, the step from a frame passes a share of the range, and is so many
/// times the typical step just inside it.
const LENGTH: f32 = 0.8;
const LEAST_STEP: f32 = 0.05;
const ABRUPTNESS: f32 = 3.0;
const SAMPLES: usize = 64;

/// What lies within the frame, or the whole plane. A mask has no frame.
pub fn interior(plane: &Plane, tones: Tones) -> Rectangle {
    if is_binary(plane) {
        return Rectangle::whole(plane.size());
    }
    let (width, height) = plane.size();
    let tone = |x, y| tones.of(plane[(x, y)]);
    let left = thickness(width, height, tone);
    let right = thickness(width, height, |x, y| tone(width - 1 - x, y));
    let top = thickness(height, width, |y, x| tone(x, y));
    let bottom = thickness(height, width, |y, x| tone(x, height - 1 - y));
    Rectangle { x: left, y: top, width: width - left - right, height: height - top - bottom }
}

/// How many lines along one side belong to a frame. `tone` takes a depth and a place along the side.
fn thickness(extent: usize, length: usize, tone: impl Fn(usize, usize) -> f32) -> usize {
    let tone = &tone;
    let steps = |from, to| scattered(length, SAMPLES).map(move |at| tone(to, at) - tone(from, at));
    // The step may take two lines, as in a resampled image. A line beside the border is no frame.
    let ends_at = |&depth: &usize| {
        let mut inner: Vec<f32> = steps(depth + 1, depth + 3).map(f32::abs).collect();
        let least = LEAST_STEP.max(ABRUPTNESS * quantile(&mut inner, 0.5));
        [1.0, -1.0].into_iter().any(|sign| {
            [depth - 1, 0].into_iter().all(|from| {
                let passes = steps(from, depth + 1).filter(|step| sign * step > least).count();
                passes as f32 >= LENGTH * inner.len() as f32
            })
        })
    };
    (1..=extent / THINNESS).rev().find(ends_at).unwrap_or(0)
}

/// Sets each pixel of the frame from its mirror image in the interior.
pub fn cover<T: Copy>(plane: &mut Plane<T>, interior: Rectangle, from_mirror: impl Fn(T) -> T) {
    let reflect = |at: usize, start: usize, length| start + mirror(at as isize - start as isize, length);
    for y in 0..plane.height {
        let inside = if interior.rows().contains(&y) { interior.columns() } else { 0..0 };
        for x in (0..inside.start).chain(inside.end..plane.width) {
            let source = (reflect(x, interior.x, interior.width), reflect(y, interior.y, interior.height));
            plane[(x, y)] = from_mirror(plane[source]);
        }
    }
}
