use pulselab::ErrorCode;
use pulselab::fuse::FusePreset;
use pulselab::raster::filter::gaussian;
use pulselab::raster::resample::reduce;
use pulselab::raster::{Plane, Raster, SampleType};
use serde_json::json;

use crate::scenes::*;

const TINT: [f32; 3] = [1.0, 0.8, 0.5];

/// A dim, detailed street.
fn street(scale: usize) -> Plane {
    texture(320 * scale, 240 * scale, 1).map(|value| 0.5 * value)
}

/// A cool ground, and a warm body that is centred on (200, 120).
fn thermal() -> Plane {
    let body = |x: usize, y: usize| (194..206).contains(&x) && (100..140).contains(&y);
    with_grain(
        &gaussian(&Plane::from_fn(320, 240, |x, y| if body(x, y) { 200.0 } else { 70.0 }), 1.0),
        0.5,
        2,
    )
}

/// How much brighter the body is than the ground beside it.
fn body_contrast(image: &Raster, scale: usize) -> f32 {
    let luma =
        reduce(&image.luma(), scale).map(|value| value * 255.0 / image.data.sample_type().full_scale());
    luma.crop(197..203, 106..134).mean()
        - (luma.crop(176..186, 106..134).mean() + luma.crop(214..224, 106..134).mean()) / 2.0
}

fn detail(image: &Raster) -> Plane {
    image.luma().zip_map(&gaussian(&image.luma(), 2.0), |own, smooth| own - smooth).crop(0..150, 0..200)
}

#[test]
fn colour_detail_and_warmth_are_kept_in_either_order() {
    let (visible, warm) = (tinted(&street(1), TINT), grey(&thermal()));
    let (fused, summary) = fuse(&[visible.clone(), warm.clone()], json!({}));
    assert_eq!((summary.preset, summary.reference), (FusePreset::Multimodal, 0));
    assert_eq!(fuse(&[warm, visible.clone()], json!({})).0.data, fused.data);
    assert!(body_contrast(&fused, 1) > 100.0);
    assert!(rms(&detail(&fused), &detail(&visible)) < 1.0);
    let redness = |image: &Raster| image.channel(0).zip_map(&image.channel(2), |red, blue| red - blue);
    assert!(rms(&redness(&fused), &redness(&visible)) < 2.0);
}

#[test]
fn a_person_shows_through_headlight_glare() {
    let glare = Plane::from_fn(320, 240, |x, y| {
        600.0 * (-((x as f32 - 200.0).hypot(y as f32 - 120.0) / 50.0).powi(2)).exp()
    });
    let dazzled = grey(&street(1).zip_map(&glare, |street, glare| street + glare));
    assert!(body_contrast(&dazzled, 1) < 1.0);
    assert!(body_contrast(&fuse(&[dazzled, grey(&thermal())], json!({})).0, 1) > 60.0);
}

#[test]
fn the_balance_runs_from_one_source_to_the_other() {
    let pair = [grey(&street(1)), grey(&thermal())];
    let at = |balance: f32| fuse(&pair, json!({"multimodal": {"balance": balance}})).0;
    assert_eq!((at(-1.0).data, at(1.0).data), (pair[0].data.clone(), pair[1].data.clone()));
    assert!([-1.0, -0.5, 0.0].map(|balance| body_contrast(&at(balance), 1)).is_sorted());
}

#[test]
fn a_small_deep_thermal_image_is_enlarged_and_stretched() {
    // Large enough that luma is fused on a reduced copy.
    let visible = tinted(&street(3), TINT);
    let centikelvin = Raster::from_planes(&[thermal().map(|value| 29_000.0 + 10.0 * value)], SampleType::U16);
    let (fused, summary) = fuse(&[centikelvin, visible.clone()], json!({}));
    assert_eq!(
        (fused.width, fused.channels, fused.data.sample_type(), summary.reference),
        (960, 3, SampleType::U16, 1)
    );
    assert!(body_contrast(&fused, 3) > 140.0);
    assert!(rms(&detail(&fused).map(|value| value / 257.0), &detail(&visible)) < 1.0);
}

#[test]
fn another_field_of_view_needs_a_placement() {
    let pair = [grey(&street(1)), grey(&reduce(&thermal().crop(140..260, 40..220), 2))];
    let error = refusal(&pair, json!({}));
    assert!(
        error.code == ErrorCode::SizeMismatch
            && error.message.contains("320 x 240")
            && error.message.contains("60 x 90")
    );

    let placed = |placement| fuse(&pair, json!({"multimodal": {"placement": placement}})).0;
    let by_matrix = placed(json!({"frame": 1, "matrix": [2, 0, 0, 2, 140, 40]}));
    assert!(body_contrast(&by_matrix, 1) > 100.0);
    assert!(rms_in(&by_matrix.luma(), &pair[0].luma(), 0..100, 0..240) < 0.5, "beyond the inset");
    let points = [[0, 0, 140, 40], [60, 90, 260, 220], [60, 0, 260, 40]];
    for count in [2, 3] {
        assert!(rms(&placed(json!({"frame": 1, "points": points[..count]})).luma(), &by_matrix.luma()) < 0.5);
    }
    let in_line = json!({"multimodal": {"placement": {"frame": 1, "points": [[0, 0, 0, 0], [1, 1, 2, 2], [2, 2, 4, 4]]}}});
    assert_eq!(refusal(&pair, in_line).code, ErrorCode::BadOption);
}

#[test]
fn a_grey_image_can_be_shown_through_a_colour_map() {
    let options = json!({"multimodal": {"falseColour": {"frame": 1, "map": "inferno"}}});
    let fused = fuse(&[grey(&street(1)), grey(&thermal())], options).0;
    let ([red, _, blue], [_, green, cool_blue]) = (
        fused.pixel(200, 120).unwrap().try_into().unwrap(),
        fused.pixel(20, 20).unwrap().try_into().unwrap(),
    );
    assert!(red > blue + 100.0, "the body is orange");
    assert!(cool_blue > green + 40.0, "the ground is purple");
}
