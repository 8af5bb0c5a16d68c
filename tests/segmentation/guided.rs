//! Strokes, for all objects and for one.

use pulselab::raster::Plane;
use pulselab::segment::Polarity;
use serde_json::{Value, json};

use crate::support::*;

fn stroke(kind: &str, slice: usize, points: &[(usize, usize)]) -> Value {
    json!({ "kind": kind, "slice": slice, "path": { "points": points, "radius": 2 } })
}

#[test]
fn strokes_choose_between_a_nucleus_and_its_cell() {
    let (cell, nucleus) = (discs((160, 160), &[(80, 80, 50)]), discs((160, 160), &[(70, 80, 25)]));
    let image =
        || bytes(&photograph(&cell.zip_map(&nucleus, |a, b| a + b), 3.0, |_, value| 220.0 - 80.0 * value));
    let (inner, middle, outer) = ([(60, 80), (80, 80)], [(112, 70), (112, 90)], [(10, 10), (30, 10)]);
    let guided = |object: &[_], background: &[_]| {
        segment(
            image(),
            json!({ "strokes": [stroke("object", 0, object), stroke("background", 0, background)] }),
        )
    };
    guided(&inner, &middle).assert_finds(&nucleus, 1, 0.95);
    guided(&middle, &outer).assert_finds(&cell, 1, 0.95);
}

#[test]
fn a_stroke_strikes_out_one_object_among_its_like() {
    let all = sixteen_discs();
    let rest = all.zip_map(&discs((256, 256), &[(96, 96, 20)]), |all, struck| all * (1.0 - struck));
    let strokes = [stroke("background", 0, &[(92, 96), (100, 96)])];
    segment(bytes(&photograph(&all, 3.0, |_, value| 50.0 + 120.0 * value)), json!({ "strokes": strokes }))
        .assert_finds(&rest, 15, 0.95);
}

#[test]
fn a_stroke_brings_in_a_faint_object() {
    let (bright, faint) = (sixteen_discs(), discs((256, 256), &[(64, 64, 9)]));
    let image = || {
        photograph(&bright.zip_map(&faint, |bright, faint| bright + 0.05 * faint), 0.5, |_, value| {
            20.0 + 200.0 * value
        })
    };
    assert_eq!(segment(image(), json!({})).summary.count, 16);
    let outcome = segment(image(), json!({ "strokes": [stroke("object", 0, &[(61, 64), (67, 64)])] }));
    let added = outcome
        .objects
        .iter()
        .find(|object| (object.centroid_x - 64.0).hypot(object.centroid_y - 64.0) < 2.0);
    assert_eq!(outcome.summary.count, 17);
    assert_near(added.unwrap().equivalent_diameter, 18.0, 3.0);
}

/// A lesion of the given radius in a skull, beside another that looks the same.
fn head(radius: usize) -> (Plane, Plane<u8>) {
    let at = |disc| discs((300, 300), &[disc]);
    let lesion = at((110, 150, radius)).map(|value| value * radius.min(1) as f32);
    let parts = [
        (at((150, 150, 140)), 200.0),
        (at((150, 150, 130)), -120.0),
        (at((210, 150, 20)), 50.0),
        (lesion.clone(), 50.0),
    ];
    let scene = Plane::from_fn(300, 300, |x, y| parts.iter().map(|(part, value)| value * part[(x, y)]).sum());
    (lesion, bytes(&photograph(&scene, 6.0, |_, value| value + 10.0)))
}

#[test]
fn the_preset_object_outlines_only_what_is_marked() {
    let (lesion, image) = head(35);
    let (inside, outside) =
        (stroke("object", 0, &[(105, 150), (115, 150)]), stroke("background", 0, &[(160, 130), (160, 170)]));
    for strokes in [json!([inside, outside]), json!([inside]), json!([stroke("object", 0, &[(110, 150)])])] {
        segment(image.clone(), json!({ "preset": "object", "strokes": strokes }))
            .assert_finds(&lesion, 1, 0.95);
    }
    assert_eq!(segment(image, json!({ "preset": "object" })).summary.count, 0);
}

#[test]
fn the_preset_object_reports_the_polarity_of_what_is_marked() {
    let image = head(35).1;
    let options = json!({ "preset": "object", "strokes": [stroke("object", 0, &[(110, 150)])] });
    assert_eq!(segment(image.clone(), options.clone()).summary.polarity, Polarity::Bright);
    assert_eq!(segment(image.map(|value| 255 - value), options).summary.polarity, Polarity::Dark);
}

#[test]
fn the_preset_object_follows_a_lesion_through_a_stack() {
    let (lesions, images): (Vec<_>, Vec<_>) = [0, 0, 15, 26, 30, 26, 15, 0].into_iter().map(head).unzip();
    let strokes =
        [stroke("object", 4, &[(100, 150), (120, 150)]), stroke("background", 4, &[(160, 130), (160, 170)])];
    let outcome = segment_stack(
        &images.into_iter().map(source).collect::<Vec<_>>(),
        json!({ "preset": "object", "strokes": strokes }),
    );
    let counts: Vec<usize> = outcome.summary.slices.iter().map(|slice| slice.count).collect();
    assert_eq!(counts, [0, 0, 1, 1, 1, 1, 1, 0]);
    assert!((2..7).all(|slice| outcome.dice(slice, &lesions[slice]) > 0.9));
}
