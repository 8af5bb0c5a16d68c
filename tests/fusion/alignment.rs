use pulselab::fuse::{FusePreset, FusionSummary};
use pulselab::raster::{Plane, Raster};
use serde_json::json;

use crate::scenes::*;

const SIZE: (usize, usize) = (400, 300);

/// Takes a frame's points to the scene's.
#[derive(Clone, Copy, Default)]
struct Pose {
    zoom: f64,
    turn: f64,
    shift: (f64, f64),
    tilt: f64,
}

impl Pose {
    fn apply(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let (x, y) = (x - 200.0, y - 150.0);
        let (scale, (sin, cos)) = ((1.0 + self.zoom) / (1.0 + self.tilt * x), self.turn.sin_cos());
        (scale * (cos * x - sin * y) + self.shift.0, scale * (sin * x + cos * y) + self.shift.1)
    }
}

fn shoot(poses: &[Pose]) -> Vec<Raster> {
    let pattern = pattern(1);
    let frame = |(index, pose): (usize, &Pose)| {
        let seen = Plane::from_fn(SIZE.0, SIZE.1, |x, y| {
            let (u, v) = pose.apply((x as f64 + 0.5, y as f64 + 0.5));
            pattern(u as f32, v as f32)
        });
        grey(&with_grain(&focused(&seen, index, poses.len()), 1.0, index as u64))
    };
    poses.iter().enumerate().map(frame).collect()
}

/// From the result's points to the scene's.
fn to_scene(summary: &FusionSummary, poses: &[Pose]) -> impl Fn((f64, f64)) -> (f64, f64) + use<> {
    let (crop, pose) = (summary.frames[summary.reference].matrix, poses[summary.reference]);
    move |(x, y)| pose.apply((x - crop[2], y - crop[5]))
}

/// The furthest that the estimated maps put a point from where it belongs.
fn worst_error(summary: &FusionSummary, poses: &[Pose]) -> f64 {
    let to_scene = to_scene(summary, poses);
    let errors = summary.frames.iter().zip(poses).flat_map(|(frame, pose)| {
        [(60.0, 50.0), (340.0, 50.0), (60.0, 250.0), (340.0, 250.0)].map(|(x, y)| {
            let [u, v, w] = [0, 3, 6]
                .map(|row| frame.matrix[row] * x + frame.matrix[row + 1] * y + frame.matrix[row + 2]);
            let (found, truth) = (to_scene((u / w, v / w)), pose.apply((x, y)));
            (found.0 - truth.0).hypot(found.1 - truth.1)
        })
    });
    errors.fold(0.0, f64::max)
}

#[test]
fn a_breathing_stack_is_aligned_to_a_fraction_of_a_pixel_and_cropped() {
    let pose = |step: f64| Pose {
        zoom: 0.05 * step,
        turn: 0.01 * step,
        shift: (2.3 * step, -1.4 * step * step),
        tilt: 0.0,
    };
    let poses = [-2.0, -1.0, 0.0, 1.0, 2.0].map(pose);
    let (fused, summary) = fuse(&shoot(&poses), json!({}));
    assert!(summary.aligned && (320..SIZE.0).contains(&fused.width) && (230..SIZE.1).contains(&fused.height));
    assert!(worst_error(&summary, &poses) < 0.4, "{}", worst_error(&summary, &poses));

    let (pattern, to_scene) = (pattern(1), to_scene(&summary, &poses));
    let truth = Plane::from_fn(fused.width, fused.height, |x, y| {
        let (u, v) = to_scene((x as f64 + 0.5, y as f64 + 0.5));
        pattern(u as f32, v as f32)
    });
    assert!(rms(&fused.luma(), &truth) < 5.0, "{}", rms(&fused.luma(), &truth));
}

#[test]
fn pairs_shot_by_hand_are_aligned_by_default() {
    let moves = [
        Pose { shift: (3.4, -2.2), ..Pose::default() },
        Pose { shift: (-52.0, 31.0), turn: 0.06, ..Pose::default() },
        Pose { zoom: 0.2, ..Pose::default() },
    ];
    for poses in moves.map(|moved| [Pose::default(), moved]) {
        let summary = fuse(&shoot(&poses), json!({})).1;
        assert_eq!(summary.preset, FusePreset::Focus);
        assert!(worst_error(&summary, &poses) < 0.4, "{}", worst_error(&summary, &poses));
    }
}

#[test]
fn each_model_has_just_its_own_freedoms() {
    let poses = [Pose::default(), Pose { zoom: 0.01, turn: 0.01, shift: (3.0, 2.0), tilt: 6e-5 }];
    let frames = shoot(&poses);
    let with = |align: &str| fuse(&frames, json!({"focus": {"align": align}})).1;
    let moved = |align: &str| with(align).frames[1 - with(align).reference].matrix;
    assert!(!with("off").aligned && with("off").layout.size() == SIZE);
    let [a, b, _, c, d, ..] = moved("shift");
    assert!((a - 1.0).abs() + b.abs() + c.abs() + (d - 1.0).abs() < 1e-9);
    let [a, b, _, c, d, ..] = moved("similarity");
    assert!((a - d).abs() + (b + c).abs() < 1e-9 && b.abs() > 0.005);
    assert_eq!(moved("affine")[6..], [0.0, 0.0, 1.0]);
    assert!(worst_error(&with("affine"), &poses) > 0.6);
    assert!(worst_error(&with("homography"), &poses) < 0.4);
}

#[test]
fn a_frame_of_something_else_is_left_out_and_named() {
    let scene = texture(200, 150, 2);
    for place in [0, 1, 2, 4] {
        let mut frames = stack(&scene, 4);
        frames.insert(place, texture(200, 150, 3));
        let (fused, summary) = fuse(&greys(&frames), json!({}));
        let left_out: Vec<&str> = summary
            .frames
            .iter()
            .filter(|frame| frame.left_out.is_some())
            .map(|frame| &*frame.name)
            .collect();
        assert_eq!(left_out, [format!("frame{place}")]);
        assert!(rms(&fused.luma(), &scene) < 3.0);
    }
}
