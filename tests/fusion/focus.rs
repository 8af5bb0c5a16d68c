use pulselab::fuse::FusePreset;
use pulselab::raster::filter::gaussian;
use pulselab::raster::{Plane, Raster, SampleType};
use serde_json::json;

use crate::scenes::*;

fn grainy(frames: &[Plane], deviation: f32) -> Vec<Raster> {
    frames.iter().zip(100..).map(|(frame, seed)| grey(&with_grain(frame, deviation, seed))).collect()
}

#[test]
fn a_registered_stack_is_sharp_and_neither_resampled_nor_cropped() {
    // Wider than several tiles of both passes.
    let scene = texture(840, 220, 1);
    let frames = greys(&stack(&scene, 5));
    let (fused, summary) = fuse(&frames, json!({}));
    assert_eq!((summary.preset, summary.aligned), (FusePreset::Focus, false));
    assert!(rms(&fused.luma(), &scene) < 2.0);
    for (band, frame) in frames.iter().enumerate() {
        assert_eq!(rms_in(&fused.luma(), &frame.luma(), 168 * band + 12..168 * band + 156, 0..220), 0.0);
    }
}

#[test]
fn reversing_the_frames_changes_nothing() {
    for count in 2..=5 {
        let mut frames = grainy(&stack(&texture(150, 90, 2), count), 2.0);
        let forwards = fuse(&frames, json!({})).0.data;
        frames.reverse();
        assert_eq!(fuse(&frames, json!({})).0.data, forwards, "{count} frames");
    }
}

#[test]
fn a_bright_object_on_a_dark_ground_has_no_halo() {
    let distance = |x: usize, y: usize| (x as f32 - 160.0).hypot(y as f32 - 120.0);
    let detail = texture(320, 240, 3);
    let scene =
        Plane::from_fn(
            320,
            240,
            |x, y| if distance(x, y) < 50.0 { 150.0 + detail[(x, y)] / 2.0 } else { 12.0 },
        );
    // A microscope records light as it is, and a camera through a gamma curve, which spreads the glow further.
    let defocused = |sigma, gamma: f32| {
        gaussian(&scene.map(|value| value.powf(gamma)), sigma).map(|light| light.powf(1.0 / gamma))
    };
    for (skipped, gamma) in [(0, 1.0), (2, 1.0), (0, 2.2), (2, 2.2)] {
        let frames = [6.0, 3.0, 0.0, 3.0, 6.0, 9.0].map(|sigma| defocused(sigma, gamma));
        let fused = gaussian(&fuse(&grainy(&frames[skipped..], 1.5), json!({})).0.luma(), 1.5);
        assert_eq!(fused.size(), scene.size(), "the glow was taken for a change of scale");
        let glow =
            Plane::from_fn(320, 240, |x, y| if distance(x, y) > 56.0 { fused[(x, y)] - 12.0 } else { 0.0 });
        assert!(glow.range().1 < 2.0, "a halo of {} levels", glow.range().1);
    }
}

#[test]
fn where_no_frame_is_sharp_there_is_no_mottling_and_no_added_noise() {
    let (subject, ground) = (texture(360, 240, 4), texture(360, 240, 5).map(|value| 3.0 * value - 256.0));
    // The ground is far behind, so each frame blurs it by another amount.
    let frame = |index: usize| {
        let (near, far) = (focused(&subject, index, 4), gaussian(&ground, 10.0 + 2.0 * index as f32));
        Plane::from_fn(360, 240, |x, y| if y < 60 { near[(x, y)] } else { far[(x, y)] })
    };
    let frames = grainy(&[0, 1, 2, 3].map(frame), 3.0);
    let band = |raster: &Raster, fine: f32, coarse: f32| {
        let detail = gaussian(&raster.luma(), fine).zip_map(&gaussian(&raster.luma(), coarse), |a, b| a - b);
        rms_in(&detail, &detail.map(|_| 0.0), 0..360, 90..240)
    };
    let fused = fuse(&frames, json!({})).0;
    assert!(band(&fused, 0.0, 1.5) < 1.02 * band(&frames[0], 0.0, 1.5), "noise");
    assert!(band(&fused, 1.5, 4.0) < 1.05 * band(&frames[0], 1.5, 4.0), "mottling");
}

#[test]
fn thin_hairs_that_cross_both_stay_sharp() {
    let hair = |slope: f32| {
        Plane::from_fn(240, 240, move |x, y| {
            (1.3 - (y as f32 - 120.0 - slope * (x as f32 - 120.0)).abs() / slope.hypot(1.0)).clamp(0.0, 1.0)
        })
    };
    let scene = |near: f32, far: f32| {
        gaussian(&hair(0.6), near)
            .zip_map(&gaussian(&hair(-0.9), far), |a, b| 200.0 * (1.0 - 0.8 * a) * (1.0 - 0.8 * b))
    };
    let (fused, truth) =
        (fuse(&grainy(&[scene(0.0, 4.0), scene(4.0, 0.0)], 1.0), json!({})).0.luma(), scene(0.0, 0.0));
    for slope in [0.6, -0.9] {
        // Along each hair's whole length, the crossing included, most of its darkness is kept.
        for (x, y) in (20..220).map(|x| (x, (120.5 + slope * (x as f32 - 120.0)) as usize)) {
            assert!(
                200.0 - fused[(x, y)] > 0.7 * (200.0 - truth[(x, y)]),
                "at ({x}, {y}): {}",
                fused[(x, y)]
            );
        }
    }
}

#[test]
fn flicker_is_evened_out() {
    let scene = texture(300, 200, 6).map(|value| 0.8 * value);
    let flickering: Vec<Plane> = stack(&scene, 3)
        .iter()
        .zip([1.15, 1.0, 1.0 / 1.15])
        .map(|(frame, gain)| frame.map(|value| value * gain))
        .collect();
    let error = |options| rms(&fuse(&greys(&flickering), options).0.luma(), &scene);
    assert!(error(json!({})) < 2.5);
    assert!(error(json!({"focus": {"matchExposure": false}})) > 8.0);
}

#[test]
fn deep_frames_keep_their_depth_units_and_metadata() {
    for (sample_type, gain, offset) in
        [(SampleType::U16, 16.0, 100.0), (SampleType::I16, 8.0, -1000.0), (SampleType::F32, 1e-4, 0.0)]
    {
        let scene = texture(120, 80, 7).map(|value| gain * value + offset);
        let mut frames: Vec<Raster> =
            stack(&scene, 3).into_iter().map(|frame| Raster::from_planes(&[frame], sample_type)).collect();
        frames[1].metadata.exif = vec![1, 2, 3];
        let (fused, summary) = fuse(&frames, json!({}));
        assert_eq!((fused.data.sample_type(), summary.reference), (sample_type, 1));
        assert_eq!(fused.metadata.exif, [1, 2, 3]);
        assert!(rms(&fused.luma(), &scene) < 3.0 * gain, "{sample_type:?}");
    }
}

#[test]
fn transparent_and_nan_pixels_do_not_sway_the_result() {
    let scene = texture(128, 96, 8);
    let frames = stack(&scene, 2);
    let in_hole = |x: usize, y: usize| (20..40).contains(&x) && (30..50).contains(&y);
    let holed =
        |filler: f32| Plane::from_fn(128, 96, |x, y| if in_hole(x, y) { filler } else { frames[0][(x, y)] });
    let alpha = Plane::from_fn(128, 96, |x, y| if in_hole(x, y) { 0.0 } else { 255.0 });
    for preset in ["focus", "multimodal", "paper"] {
        let under = |filler| {
            fuse(
                &[Raster::from_planes(&[holed(filler), alpha.clone()], SampleType::U8), grey(&frames[1])],
                json!({"preset": preset}),
            )
            .0
        };
        assert_eq!(under(0.0).data, under(255.0).data, "{preset}");
        assert!(rms_in(&under(0.0).luma(), &frames[1], 24..36, 34..46) < 8.0, "{preset}");
        let floats = fuse(&[holed(f32::NAN).into(), frames[1].clone().into()], json!({"preset": preset})).0;
        assert!(floats.luma().data.iter().all(|value| value.is_finite()), "{preset}");
    }
}
