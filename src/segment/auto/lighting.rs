//! The broad slope of the light. An opening cannot follow it near the border, where its window is cut
//! short, and would leave its top to pass for an object.

use super::ground::Ground;
use crate::raster::Plane;
use crate::segment::kernels::{quantile, scattered};

/// Slopes are taken over this share of a side: far enough to pass the noise, and past few objects.
const SPAN: usize = 16;
const SAMPLES: usize = 4096;
/// A slope of the ground is surely no object, so only this share as much of it is left out.
const SURER: f32 = 0.3;

/// The tilt and the bowl of `plane`, such as vignetting makes behind dark objects, and the light that
/// they leave on the ground. Off the ground a dome could be an object, and so could a slope of no more
/// than `harmless` in all, which is left out.
pub fn lighting(plane: &Plane, ground: &Ground, harmless: f32) -> Plane {
    let (width, height) = plane.size();
    let across = profile(width, height, |x, y| plane[(x, y)]);
    let down = profile(height, width, |y, x| plane[(x, y)]);
    let tilt = beyond(&Plane::from_fn(width, height, |x, y| across[x] + down[y]), harmless);
    let rest = ground.light(ground.means.zip_map(&tilt, |mean, tilt| mean - tilt));
    beyond(&rest, SURER * harmless).zip_map(&tilt, |rest, tilt| rest + tilt)
}

/// The light above its least, scaled down so that its range is less by `harmless`.
fn beyond(light: &Plane, harmless: f32) -> Plane {
    let (least, most) = light.range();
    let share = if most - least > harmless { 1.0 - harmless / (most - least) } else { 0.0 };
    light.map(|light| share * (light - least))
}

/// A parabola with the median slope of each half of some lines. Objects rise as often as they fall.
fn profile(length: usize, lines: usize, value: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    let span = length.div_ceil(SPAN);
    let half = (length - span) / 2;
    if half == 0 {
        return vec![0.0; length];
    }
    let [first, second] = [0, half].map(|start| {
        let slopes = scattered(half * lines, SAMPLES).map(|index| {
            let (at, line) = (start + index % half, index / half);
            (value(at + span, line) - value(at, line)) / span as f32
        });
        quantile(&mut slopes.collect::<Vec<_>>(), 0.5)
    });
    let (tilt, bend) = ((first + second) / 2.0, (second - first).max(0.0) / length as f32);
    (0..length).map(|at| at as f32 - length as f32 / 2.0).map(|at| at * (tilt + bend * at)).collect()
}
