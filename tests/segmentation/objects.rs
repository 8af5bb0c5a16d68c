//! Labelling, clean-up and measurement. The figures for `blobs` are those of scikit-image 0.26.

use pulselab::raster::Plane;
use pulselab::segment::{CsvCell, MeasuredObject, to_csv};
use rand::RngExt;
use serde_json::{Value, json};

use crate::support::*;

fn clean(mask: &Plane, cleanup: Value) -> Outcome {
    segment(bytes(mask), json!({ "preset": "otsu", "polarity": "bright", "cleanup": cleanup }))
}

#[test]
fn measurements_agree_with_regionprops() {
    let objects = segment(blobs(), json!({ "preset": "otsu", "polarity": "bright" })).objects;
    let sum = |column: fn(&MeasuredObject) -> f64| objects.iter().map(column).sum();
    assert_eq!(objects.len(), 219);
    assert_near(sum(|object| object.area), 3735.0, 0.0);
    assert_near(sum(|object| object.perimeter), 2438.682466, 1e-6);
    assert_near(sum(|object| object.equivalent_diameter), 637.171028, 1e-6);
    assert_near(sum(|object| object.feret_diameter), 987.961775, 1e-6);
    assert_near(sum(|object| object.mean_intensity), 33350.112750, 1e-6);
    assert_near(sum(|object| object.centroid_x), 15128.262000, 1e-6);
    assert_near(sum(|object| object.centroid_y), 9949.405685, 1e-6);

    let size = json!({ "x": 0.5, "y": 2, "unit": "µm" });
    let objects =
        segment(blobs(), json!({ "preset": "otsu", "polarity": "bright", "pixelSize": size })).objects;
    assert_near(objects.iter().map(|object| object.feret_diameter).sum(), 1571.548550, 1e-6);
}

#[test]
fn a_rectangle_is_measured_in_real_units() {
    let image =
        Plane::from_fn(
            40,
            30,
            |x, y| if (5..25).contains(&x) && (10..16).contains(&y) { 900u16 } else { 100 },
        );
    let size = json!({ "x": 2, "y": 3, "z": 5, "unit": "mm" });
    let outcome =
        segment(image, json!({ "pixelSize": size, "roi": { "x": 2, "y": 3, "width": 99, "height": 99 } }));
    let [object] = &outcome.objects[..] else { panic!("{:?}", outcome.objects) };
    assert_eq!(
        (object.area, object.perimeter, object.min_feret_diameter),
        (720.0, 2.0 * (19.0 * 2.0 + 5.0 * 3.0), 18.0)
    );
    assert_eq!((object.centroid_x, object.centroid_y, object.mean_intensity), (29.0, 37.5, 900.0));
    assert_eq!(outcome.summary.volume, Some(3600.0));
}

/// Flood fills from each unvisited pixel in turn.
fn plain_areas(mask: &Plane) -> Vec<f64> {
    let (mut left, mut areas) = (mask.clone(), Vec::new());
    while let Some(first) = left.data.iter().position(|&value| value > 0.0) {
        let (mut open, mut area) = (vec![(first % mask.width, first / mask.width)], 0.0);
        while let Some((x, y)) = open.pop() {
            if x < mask.width && y < mask.height && std::mem::take(&mut left[(x, y)]) > 0.0 {
                area += 1.0;
                open.extend((0..9).map(|k| ((x + k % 3).wrapping_sub(1), (y + k / 3).wrapping_sub(1))));
            }
        }
        areas.push(area);
    }
    areas
}

#[test]
fn labelling_matches_a_flood_fill() {
    let mut random = random(3);
    for density in [0.1, 0.4, 0.9].repeat(15) {
        let mask = Plane::from_fn(random.random_range(9..50), random.random_range(1..20), |x, _| {
            f32::from(x > 0 && random.random_bool(density))
        });
        let areas: Vec<f64> = clean(&mask, json!({})).objects.iter().map(|object| object.area).collect();
        assert_eq!(areas, plain_areas(&mask));
    }
}

#[test]
fn holes_are_filled_and_objects_dropped() {
    let solid = discs((100, 60), &[(30, 30, 20), (70, 15, 3), (70, 40, 8), (99, 30, 6)]);
    let mask = solid.zip_map(&discs((100, 60), &[(30, 30, 9), (99, 30, 2)]), |solid, hole| solid - hole);
    let areas =
        |cleanup| clean(&mask, cleanup).objects.iter().map(|object| object.area as u32).collect::<Vec<_>>();
    assert_eq!(areas(json!({})), [1004, 29, 54, 197]);
    assert_eq!(areas(json!({ "fillHoles": true })), [1257, 29, 54, 197]);
    assert_eq!(areas(json!({ "minArea": 54, "maxArea": 197 })), [54, 197]);
    assert_eq!(areas(json!({ "dropEdge": true })), [1004, 29, 197]);
    assert_eq!(areas(json!({ "dropped": [{ "x": 70, "y": 40 }, { "x": 0, "y": 0 }] })), [1004, 29, 54]);
}

#[test]
fn touching_discs_are_split_and_an_ellipse_is_not() {
    let touching =
        discs((200, 100), &[(30, 30, 15), (55, 35, 14), (45, 58, 13), (120, 50, 30), (157, 50, 10)]);
    assert_eq!(clean(&touching, json!({})).summary.count, 2);
    clean(&touching, json!({ "split": true })).assert_finds(&touching, 5, 0.99);

    let ellipse = Plane::from_fn(200, 100, |x, y| {
        let (x, y) = (x as f32 - 100.0, y as f32 - 50.0);
        f32::from(((0.94 * x + 0.34 * y) / 80.0).hypot((0.94 * y - 0.34 * x) / 12.0) < 1.0)
    });
    clean(&ellipse, json!({ "split": true })).assert_finds(&ellipse, 1, 1.0);
}

#[test]
fn text_in_a_csv_cannot_run_as_a_formula() {
    let text = |text: &str| CsvCell::Text(text.into());
    let row = vec![text("=1+1"), text("a;@b"), text("c, \"d\""), text("x-ray"), CsvCell::Number(-1.5)];
    assert_eq!(to_csv([row]), "'=1+1,a;'@b,\"c, \"\"d\"\"\",x-ray,-1.5\n");
}
