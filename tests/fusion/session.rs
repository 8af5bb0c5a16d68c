use pulselab::block_on;
use pulselab::fuse::{Fuser, FusionLayer, Suggestion, suggest};
use pulselab::raster::{Plane, Raster};
use serde_json::{Value, json};

use crate::scenes::*;

fn open(frames: &[Raster]) -> impl FnMut(Value, FusionLayer) -> Raster + use<> {
    let mut fuser = block_on(Fuser::open(&sources(frames))).unwrap();
    move |json, layer| {
        block_on(async { fuser.run(&options(json)).await.unwrap().layer(layer).await.unwrap().clone() })
    }
}

#[test]
fn the_depth_map_follows_the_order_of_the_chosen_frames() {
    let mut layer = open(&greys(&stack(&texture(180, 60, 1), 3)));
    let mut depths = |options| {
        let depth = layer(options, FusionLayer::Depth).luma();
        [30, 90, 150].map(|x| depth[(x, 30)])
    };
    assert_eq!(depths(json!({})), [0.0, 127.0, 255.0]);
    assert_eq!(depths(json!({"frames": [2, 1]})), [255.0, 255.0, 0.0]);
}

#[test]
fn retouching_paints_a_frame_and_undoes_exactly() {
    let frames = greys(&stack(&texture(300, 150, 2), 2));
    let mut layer = open(&frames);
    let stroke = |frame: usize, y: usize| json!({"frame": frame, "path": {"points": [[20, y], [140, y]], "radius": 20}});
    let plain = layer(json!({}), FusionLayer::Fused);
    let once = layer(json!({"retouch": [stroke(1, 120)]}), FusionLayer::Fused);
    assert_eq!(rms_in(&once.luma(), &frames[1].luma(), 20..140, 110..130), 0.0);
    assert_eq!(rms_in(&once.luma(), &plain.luma(), 0..300, 0..99), 0.0);

    let both = json!({"retouch": [stroke(1, 120), stroke(0, 125)]});
    assert_eq!(layer(both.clone(), FusionLayer::Fused), fuse(&frames, both).0);
    assert_eq!(layer(json!({"retouch": [stroke(1, 120)]}), FusionLayer::Fused), once);
    assert_eq!(layer(json!({}), FusionLayer::Fused), plain);
}

#[test]
fn a_session_gives_what_a_fresh_run_gives_after_any_change() {
    let frames = greys(&[texture(90, 60, 8), texture(90, 60, 9)]);
    let mut layer = open(&frames);
    let stroke = json!({"frame": 0, "path": {"points": [[30, 30]], "radius": 9}});
    for options in [
        json!({}),
        json!({"multimodal": {"balance": 0.4}, "retouch": [stroke]}),
        json!({"preset": "multimodal", "multimodal": {"balance": -0.7}, "retouch": [stroke]}),
        json!({"preset": "multimodal"}),
        json!({"preset": "focus", "focus": {"align": "off"}}),
        json!({"preset": "paper", "rule": "coef-max"}),
        json!({"preset": "paper", "rule": "sf-max"}),
        json!({}),
    ] {
        assert!(layer(options.clone(), FusionLayer::Fused) == fuse(&frames, options.clone()).0, "{options}");
    }
}

#[test]
fn a_subbands_layers_explain_its_decision() {
    let mut layer = open(&greys(&stack(&texture(80, 48, 3), 2)));
    let mut of = |kind| layer(json!({"preset": "paper"}), kind).luma();
    let subband = 9;
    let [first, second] = [0, 1].map(|frame| of(FusionLayer::FiringCounts { subband, frame }));
    assert_eq!(
        of(FusionLayer::Decision { subband }),
        first.zip_map(&second, |a, b| if a >= b { 255.0 } else { 0.0 })
    );
    let is_stronger_on_the_left = |plane: Plane| {
        plane.map(f32::abs).crop(0..30, 0..48).mean() > 1.5 * plane.map(f32::abs).crop(50..80, 0..48).mean()
    };
    assert!(is_stronger_on_the_left(of(FusionLayer::Subband { subband: 20, frame: 0 })));
    assert!(is_stronger_on_the_left(of(FusionLayer::SpatialFrequency { subband: 20, frame: 0 })));
    assert!(is_stronger_on_the_left(of(FusionLayer::Difference { frame: 1 }).map(|shade| shade - 128.0)));
    let origin = of(FusionLayer::Origin);
    assert_ne!(origin[(15, 24)], origin[(65, 24)]);
}

#[test]
fn a_results_recipe_makes_it_again() {
    let frames = greys(&stack(&texture(64, 48, 4), 2));
    let first = fuse(&frames, json!({"preset": "paper", "rule": "sf-max", "paper": {"levels": [1, 2]}})).0;
    let recipe: Value = serde_json::from_str(first.metadata.recipe.as_ref().unwrap()).unwrap();
    assert_eq!(fuse(&frames, recipe["options"].clone()).0, first);
}

#[test]
fn sets_of_images_are_told_apart() {
    let scene = texture(200, 150, 5);
    let suggestion = |planes: &[Plane]| block_on(suggest(&sources(&greys(planes)))).unwrap();
    assert_eq!(suggestion(std::slice::from_ref(&scene)), Suggestion::Single);
    assert_eq!(suggestion(&stack(&scene, 3)), Suggestion::Stack);
    assert_eq!(suggestion(&[scene.clone(), scene.map(|value| 255.0 - value)]), Suggestion::SensorPair);
    let faint = texture(200, 150, 6).map(|value| 90.0 + value / 5.0);
    assert_eq!(suggestion(&[scene.clone(), faint]), Suggestion::SensorPair, "as at night");
    assert_eq!(suggestion(&[scene, texture(200, 150, 6), texture(200, 150, 7)]), Suggestion::Unrelated);
}
