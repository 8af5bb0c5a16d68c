//! Evening out flicker between frames.

use super::survey::Survey;
use crate::fuse::geometry::Map;
use crate::fuse::input::Input;
use crate::fuse::warp::bilinear;

/// Frames this near in exposure show no seam, so they keep their exact values.
const NEGLIGIBLE: f32 = 0.02;
/// A reference this near to the frames' mean exposure keeps its own.
const TYPICAL: f32 = 0.05;

/// The factor on each colour that takes the moving frame's exposure to the fixed one's. It is a
/// median over cells, since defocus moves light between some of them. `map` is in cells.
pub fn relative_gain(fixed: &Survey, moving: &Survey, map: &Map) -> [f32; 3] {
    // Cells near black or white tell little, since they are grainy or clipped.
    let usable = 0.04 * fixed.window.1..0.96 * fixed.window.1;
    std::array::from_fn(|colour| {
        let (own, other) = (&fixed.colours[colour], &moving.colours[colour]);
        let cells = (0..own.height).flat_map(|y| (0..own.width).map(move |x| (x, y)));
        let pairs =
            cells.map(|(x, y)| (own[(x, y)], bilinear(other, map.apply((x as f64 + 0.5, y as f64 + 0.5)))));
        let mut logs: Vec<f32> = pairs
            .filter(|(a, b)| usable.contains(a) && usable.contains(b))
            .map(|(a, b)| (a / b).ln())
            .collect();
        if logs.len() < 8 {
            return 1.0;
        }
        logs.sort_unstable_by(f32::total_cmp);
        let quartile = |k: usize| logs[k * (logs.len() - 1) / 4];
        // Flicker changes all the cells alike. If they disagree on the direction, it is defocus.
        if quartile(1) * quartile(3) > 0.0 { quartile(2).exp() } else { 1.0 }
    })
}

/// Turns gains to the reference's exposure into gains to about the frames' mean exposure.
pub fn centre_gains(inputs: &mut [Input]) {
    let mut used: Vec<&mut Input> = inputs.iter_mut().filter(|input| input.left_out.is_none()).collect();
    let count = used.len() as f64;
    let mean: [f32; 3] = std::array::from_fn(|colour| {
        (used.iter().map(|input| f64::from(input.gain[colour]).ln()).sum::<f64>() / count).exp() as f32
    });
    let is_within = |gains: &[f32; 3], limit: f32| gains.iter().all(|gain| gain.ln().abs() < limit);
    if used.iter().all(|input| is_within(&input.gain, NEGLIGIBLE)) {
        used.iter_mut().for_each(|input| input.gain = [1.0; 3]);
    } else if !is_within(&mean, TYPICAL) {
        used.iter_mut()
            .for_each(|input| input.gain = std::array::from_fn(|colour| input.gain[colour] / mean[colour]));
    }
}
