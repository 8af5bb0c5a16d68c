use pulselab::ErrorCode;
use pulselab::fuse::activity::spatial_frequency;
use pulselab::pcnn::counts::{NetworkConstants, firing_counts};
use pulselab::raster::{Layout, Plane, Raster, SampleType};
use pulselab::transform::{TransformKind, TransformSpec};
use serde_json::json;

use crate::scenes::*;

#[test]
fn the_tasks_give_what_the_papers_five_steps_give() {
    let frames = greys(&stack(&texture(61, 47, 1), 2));
    let kind = TransformKind::Nsct;
    let nsct = TransformSpec {
        kind,
        levels: kind.default_levels(),
        pyramid: Default::default(),
        directional: Default::default(),
    }
    .build();
    let (a, b) = (nsct.forward(frames[0].luma()), nsct.forward(frames[1].luma()));
    let chosen = a.iter().zip(&b).map(|(a, b)| {
        let frequencies = [a, b].map(|subband| spatial_frequency(subband, 5));
        let [(least_a, most_a), (least_b, most_b)] = frequencies.each_ref().map(Plane::range);
        let (least, most) = (least_a.min(least_b), most_a.max(most_b));
        let counts = frequencies.map(|plane| {
            firing_counts(&plane.map(|value| (value - least) / (most - least)), &NetworkConstants::REFERENCE)
        });
        Plane::from_fn(
            61,
            47,
            |x, y| if counts[0][(x, y)] >= counts[1][(x, y)] { a[(x, y)] } else { b[(x, y)] },
        )
    });
    let expected = nsct.inverse(chosen.collect(), (61, 47)).map(|value| value.clamp(0.0, 255.0));
    assert!(furthest(&fuse(&frames, json!({"preset": "paper"})).0.luma(), &expected) < 0.501);
}

#[test]
fn every_transform_and_rule_is_nearer_the_truth_than_either_frame() {
    let scene = texture(96, 64, 2);
    let frames = stack(&scene, 2);
    let better_frame = rms(&frames[0], &scene).min(rms(&frames[1], &scene));
    let mut results = Vec::new();
    for transform in ["nsct", "dwt", "atrous", "sidwt", "contourlet"] {
        for rule in ["sf-pcnn", "coef-pcnn", "sf-max", "coef-max"] {
            let fused =
                fuse(&greys(&frames), json!({"preset": "paper", "transform": transform, "rule": rule}))
                    .0
                    .luma();
            assert!(rms(&fused, &scene) < better_frame, "{transform} with {rule}");
            assert!(!results.contains(&fused), "{transform} with {rule} repeats another method");
            results.push(fused);
        }
    }
}

#[test]
fn each_constant_changes_the_result() {
    let frames = greys(&stack(&texture(48, 40, 3), 2));
    let with = |paper| fuse(&frames, json!({"preset": "paper", "paper": paper})).0.data;
    let reference = with(json!({}));
    assert_eq!(with(json!({"network": {"linkStrength": 3}})), reference);
    let networks =
        ["linkDecay", "linkStrength", "linkGain", "cornerWeight", "thresholdDecay", "thresholdGain"]
            .map(|name| json!({"network": {name: 0.4}}));
    let others = [
        json!({"network": "printed"}),
        json!({"network": {"steps": 150}}),
        json!({"levels": [1, 2]}),
        json!({"pyramid": "maxflat"}),
        json!({"directional": "dmaxflat7"}),
        json!({"window": 3}),
        json!({"literal": true}),
    ];
    for paper in networks.into_iter().chain(others) {
        assert_ne!(with(paper.clone()), reference, "{paper}");
    }
}

#[test]
fn three_colour_frames_give_a_sharp_colour_image() {
    let (scene, tint) = (texture(90, 40, 4), [1.0, 0.7, 0.4]);
    let frames: Vec<Raster> = stack(&scene, 3).iter().map(|frame| tinted(frame, tint)).collect();
    let (fused, truth) = (fuse(&frames, json!({"preset": "paper"})).0, tinted(&scene, tint));
    for channel in 0..3 {
        let error = |raster: &Raster| rms(&raster.channel(channel), &truth.channel(channel));
        assert!(frames.iter().all(|frame| error(&fused) < 0.6 * error(frame)));
    }
}

#[test]
fn constant_images_of_any_size_stay_constant() {
    for preset in ["paper", "focus", "multimodal", "auto"] {
        for (width, height) in [(1, 1), (1, 23), (29, 1), (37, 31)] {
            let flat = Plane::filled(width, height, 90.0);
            let fused = fuse(&[grey(&flat), grey(&flat)], json!({"preset": preset})).0;
            assert_eq!(fused.luma(), flat, "{preset} at {width} x {height}");
        }
    }
}

#[test]
fn bad_requests_name_their_cause() {
    let (small, wide) = (grey(&noise(8, 6, 0)), grey(&noise(20, 6, 0)));
    let huge = Raster::zeros(Layout { width: 5000, height: 4000, channels: 1, sample_type: SampleType::U8 });
    let pair = [small.clone(), small.clone()];
    let cases = [
        (
            refusal(&[small.clone(), wide], json!({"preset": "paper"})),
            ErrorCode::SizeMismatch,
            "frame1 is 20 x 6",
        ),
        (refusal(&pair[..1], json!({})), ErrorCode::BadInput, "at least two"),
        (refusal(&vec![small; 251], json!({})), ErrorCode::TooLarge, "251 frames"),
        (refusal(&[huge.clone(), huge], json!({"preset": "paper"})), ErrorCode::TooLarge, "5000 x 4000"),
        (refusal(&pair, json!({"rule": "coef-max"})), ErrorCode::BadOption, "\"paper\""),
        (refusal(&pair, json!({"paper": {"levels": [5]}})), ErrorCode::BadOption, "levels is 5"),
        (refusal(&pair, json!({"paper": {"network": {"steps": 0}}})), ErrorCode::BadOption, "steps is 0"),
        (refusal(&pair, json!({"frames": [0, 2]})), ErrorCode::BadOption, "frames is 2"),
    ];
    for (error, code, words) in cases {
        assert!(error.code == code && error.message.contains(words), "{error:?}");
    }
}
