//! The default preset, with no setting touched.

use pulselab::block_on;
use pulselab::raster::filter::gaussian;
use pulselab::raster::{Plane, Raster, SampleType, Source};
use pulselab::segment::Segmenter;
use serde_json::json;

use crate::support::*;

fn plain(_: usize, value: f32) -> f32 {
    60.0 + 100.0 * value
}

#[test]
fn finds_bright_and_dark_objects_under_uneven_light() {
    let truth = sixteen_discs();
    for (ground, contrast) in [(50.0, 100.0), (160.0, -100.0)] {
        let image =
            photograph(&truth, 3.0, |x, value| (ground + contrast * value) * (0.4 + x as f32 / 256.0));
        segment(bytes(&image), json!({})).assert_finds(&truth, 16, 0.93);
    }
}

fn twenty_spots() -> Plane {
    discs((700, 600), &(0..20).map(|k| (70 + k % 5 * 140, 75 + k / 5 * 150, 5 + k % 3)).collect::<Vec<_>>())
}

/// The two polarities, each as its ground and its objects' difference from that.
const POLARITIES: [(f32, f32); 2] = [(220.0, -70.0), (130.0, 90.0)];

#[test]
fn a_slope_of_light_behind_a_few_small_objects_is_no_object() {
    let truth = twenty_spots();
    let tilt = |x: f32, _: f32| 0.7 + 0.3 * x;
    let vignette = |x: f32, y: f32| 1.0 - 0.3 * (x * x + y * y);
    let lamp = |x: f32, y: f32| 0.6 + 0.4 * (-2.0 * ((x + 1.0).powi(2) + (y + 1.0).powi(2))).exp();
    for light in [tilt, vignette, lamp] {
        for (ground, contrast) in POLARITIES {
            let lit = Plane::from_fn(700, 600, |x, y| {
                (ground + contrast * truth[(x, y)]) * light(x as f32 / 350.0 - 1.0, y as f32 / 300.0 - 1.0)
            });
            let image = photograph(&lit, 4.0, |_, value| value);
            segment(bytes(&image), json!({})).assert_finds(&truth, 20, 0.9);
        }
    }
}

#[test]
fn a_thin_frame_is_no_object_and_hides_none() {
    let truth = twenty_spots();
    for (ground, contrast) in POLARITIES {
        let image = photograph(&truth, 3.0, |_, value| ground + contrast * value);
        for (frame, columns, rows) in [(0.0, 1..699, 1..599), (255.0, 12..695, 3..600), (0.0, 0..700, 0..590)]
        {
            let is_inside = |x, y| columns.contains(&x) && rows.contains(&y);
            let framed = Plane::from_fn(700, 600, |x, y| if is_inside(x, y) { image[(x, y)] } else { frame });
            segment(bytes(&framed), json!({})).assert_finds(&truth, 20, 0.9);
        }
    }
}

#[test]
fn an_object_that_a_frame_cuts_is_at_the_edge() {
    let whole = discs((256, 256), &[(128, 128, 20)]);
    let image = photograph(&discs((256, 256), &[(128, 128, 20), (8, 60, 20)]), 3.0, plain);
    let framed = Plane::from_fn(256, 256, |x, y| if x < 4 { 0.0 } else { image[(x, y)] });
    segment(bytes(&framed), json!({ "cleanup": { "dropEdge": true } })).assert_finds(&whole, 1, 0.95);
}

#[test]
fn a_line_beside_the_border_is_no_frame() {
    let truth = sixteen_discs()
        .zip_map(&Plane::from_fn(256, 256, |_, y| y), |disc, y| if (3..6).contains(&y) { 1.0 } else { disc });
    segment(bytes(&photograph(&truth, 3.0, plain)), json!({})).assert_finds(&truth, 17, 0.93);
}

#[test]
fn the_ground_beside_a_dark_corner_is_no_object() {
    let coins = Source::from_file("coins.png", include_bytes!("../../www/samples/coins.png").to_vec());
    assert_eq!(segment_stack(&[coins], json!({})).summary.count, 24);
}

#[test]
fn one_large_blurred_object_is_no_lighting() {
    let truth = discs((256, 256), &[(120, 140, 70)]);
    segment(bytes(&photograph(&gaussian(&truth, 14.0), 2.0, plain)), json!({})).assert_finds(&truth, 1, 0.85);
}

#[test]
fn finds_dim_objects_beside_bright_ones() {
    let truth = sixteen_discs();
    let image = photograph(&truth, 1.5, |x, value| 10.0 + value * [35.0, 220.0, 70.0, 140.0][x / 64]);
    segment(bytes(&image), json!({})).assert_finds(&truth, 16, 0.92);
}

#[test]
fn one_sharp_bright_object_does_not_outweigh_many_soft_ones() {
    let places: Vec<_> = (0..9).map(|k| (100 + k % 3 * 200, 100 + k / 3 * 200, 55)).collect();
    let (sharp, soft) = (discs((600, 600), &places[..1]), gaussian(&discs((600, 600), &places[1..]), 2.0));
    let image = photograph(&sharp.zip_map(&soft, |sharp, soft| 2.0 * sharp + 0.5 * soft), 1.0, |_, value| {
        25.0 + 100.0 * value
    });
    segment(bytes(&image), json!({})).assert_finds(&discs((600, 600), &places), 9, 0.9);
}

#[test]
fn finds_pale_objects_beside_dark_ones() {
    let truth = sixteen_discs();
    let image = photograph(&truth, 1.5, |x, value| 240.0 - value * [45.0, 200.0, 70.0, 140.0][x / 64]);
    segment(bytes(&image), json!({})).assert_finds(&truth, 16, 0.92);
}

#[test]
fn faint_debris_is_not_counted_but_a_tiny_bright_object_is() {
    let cells = discs((256, 256), &[(60, 60, 24), (190, 70, 24), (70, 190, 24), (190, 190, 3)]);
    let debris: Vec<_> = (0..9).map(|index| (20 + 26 * index, 128, 2)).collect();
    let scene = cells.zip_map(&discs((256, 256), &debris), |cell, speck| cell + 0.25 * speck);
    segment(bytes(&photograph(&scene, 1.0, plain)), json!({})).assert_finds(&cells, 4, 0.95);
}

#[test]
fn grains_of_noise_are_not_counted_among_small_objects() {
    let truth = twenty_spots();
    let light = |x: usize| 1.0 - 0.6 * (x as f32 / 350.0 - 1.0).powi(2);
    let image = photograph(&truth, 9.0, |x, value| (220.0 - 70.0 * value) * light(x));
    segment(bytes(&image), json!({})).assert_finds(&truth, 20, 0.9);
}

#[test]
fn a_mask_is_given_back_as_it_is() {
    let truth = discs((90, 60), &[(20, 30, 1), (40, 30, 2), (65, 30, 12)]);
    segment(bytes(&truth), json!({})).assert_finds(&truth, 3, 1.0);
    let with_band = Plane::from_fn(90, 60, |x, y| if x < 2 { 1.0 } else { truth[(x, y)] });
    segment(bytes(&with_band), json!({})).assert_finds(&with_band, 4, 1.0);
}

#[test]
fn finds_objects_that_are_hardly_above_the_noise() {
    let truth = sixteen_discs();
    segment(photograph(&truth, 60.0, plain), json!({})).assert_finds(&truth, 16, 0.88);
}

#[test]
fn a_large_object_is_not_hollow() {
    let truth = discs((640, 600), &[(320, 300, 250)]);
    for contrast in [100.0, -100.0] {
        segment(bytes(&photograph(&truth, 5.0, |_, value| 128.0 + contrast * value)), json!({}))
            .assert_finds(&truth, 1, 0.99);
    }
}

#[test]
fn a_dark_cell_is_not_mistaken_for_its_halo() {
    let truth = sixteen_discs();
    let phase_contrast = truth.zip_map(&gaussian(&truth, 6.0), |cell, halo| 1.5 * halo - 1.8 * cell);
    segment(bytes(&photograph(&phase_contrast, 2.0, |_, value| 110.0 + 100.0 * value)), json!({}))
        .assert_finds(&truth, 16, 0.93);
}

#[test]
fn an_image_without_objects_gives_an_empty_mask() {
    let nothing = Plane::filled(400, 300, 0.0);
    let noise = |deviation: f32| photograph(&nothing, deviation, plain);
    let lit =
        |deviation: f32| photograph(&nothing, deviation, |x, _| 200.0 - (x as f32 - 150.0).powi(2) / 500.0);
    let mut hot_pixel = noise(3.0);
    hot_pixel[(70, 90)] = 255.0;
    for (index, image) in
        [noise(0.0), noise(0.4), noise(9.0), gaussian(&noise(30.0), 1.5), lit(0.0), lit(3.0), hot_pixel]
            .iter()
            .enumerate()
    {
        assert_eq!(segment(bytes(image), json!({})).summary.count, 0, "image {index}");
    }
}

#[test]
fn tiny_objects_and_thin_lines_survive_on_a_large_field() {
    let mut truth = discs((2400, 1600), &[(300, 200, 2), (2000, 900, 3), (1100, 1400, 3)]);
    segment(bytes(&photograph(&truth, 4.0, plain)), json!({})).assert_finds(&truth, 3, 0.75);
    // Blurred, the line is two pixels wide at half its height, so it may come out as three.
    (0..2400).for_each(|x| truth[(x, 500 + x / 20)] = 1.0);
    segment(bytes(&photograph(&truth, 3.0, plain)), json!({})).assert_finds(&truth, 4, 0.5);
}

#[test]
fn depth_offset_and_units_do_not_change_the_mask() {
    let image = bytes(&photograph(&sixteen_discs(), 4.0, plain));
    let expected = segment(image.clone(), json!({})).masks[0].iter().map(|&value| f32::from(value)).collect();
    let expected = Plane::new(256, 256, expected);
    segment(image.map(|value| 30_000 + 4 * u16::from(value)), json!({})).assert_finds(&expected, 16, 0.999);
    segment(image.map(|value| 1e-9 * (f32::from(value) - 500.0)), json!({}))
        .assert_finds(&expected, 16, 0.999);
}

#[test]
fn what_is_unknown_or_outside_the_region_stays_out() {
    let all = sixteen_discs();
    let image = photograph(&all, 4.0, plain);
    let truth = Plane::from_fn(256, 256, |x, y| if y < 128 { all[(x, y)] } else { 0.0 });
    let covered = |value: f32| Plane::from_fn(256, 256, |x, y| if y < 128 { image[(x, y)] } else { value });
    segment(covered(f32::NAN), json!({})).assert_finds(&truth, 8, 0.95);
    let alpha = Plane::from_fn(256, 256, |_, y| if y < 128 { 255.0 } else { 0.0 });
    segment(Raster::from_planes(&[covered(255.0), alpha], SampleType::U8), json!({}))
        .assert_finds(&truth, 8, 0.95);
    let roi = json!({ "x": 0, "y": 0, "width": 256, "height": 128 });
    segment(covered(9000.0), json!({ "roi": roi })).assert_finds(&truth, 8, 0.95);
}

#[test]
fn a_channel_can_be_chosen() {
    let (left, right) = (discs((90, 60), &[(20, 30, 9)]), discs((90, 60), &[(65, 30, 12)]));
    let planes = [&left, &left, &right].map(|truth| photograph(truth, 2.0, plain));
    segment(Raster::from_planes(&planes, SampleType::U8), json!({ "channel": "blue" }))
        .assert_finds(&right, 1, 0.95);
}

#[test]
fn the_empty_slices_of_a_stack_stay_empty() {
    let scenes = [0, 0, 8, 20, 0, 0, 0].map(|radius| discs((128, 128), &[(64, 64, radius)][..radius.min(1)]));
    let outcome = segment_stack(
        &scenes.each_ref().map(|scene| source(bytes(&photograph(scene, 6.0, plain)))),
        json!({}),
    );
    let counts: Vec<usize> = outcome.summary.slices.iter().map(|slice| slice.count).collect();
    assert_eq!(counts, [0, 0, 1, 1, 0, 0, 0]);
    assert!(outcome.dice(2, &scenes[2]) > 0.9);
}

#[test]
fn a_reused_segmenter_gives_what_a_new_one_does() {
    let image = source(blobs());
    let mut kept = block_on(Segmenter::open(std::slice::from_ref(&image))).unwrap();
    let stroke = json!([{ "kind": "background", "path": { "points": [[20, 20], [60, 30]], "radius": 3 } }]);
    for json in [
        json!({}),
        json!({ "level": 30 }),
        json!({ "cleanup": { "minArea": 9 } }),
        json!({ "cleanup": { "minArea": 9 }, "pixelSize": { "x": 2, "y": 2, "unit": "nm" } }),
        json!({ "polarity": "dark" }),
        json!({ "strokes": stroke }),
        json!({ "roi": { "x": 9, "y": 9, "width": 50, "height": 50 } }),
        json!({ "preset": "otsu" }),
        json!({}),
    ] {
        let (reused, new) =
            (Outcome::of(&mut kept, &options(json.clone())).unwrap(), segment(blobs(), json.clone()));
        assert!(reused.masks == new.masks && reused.objects == new.objects, "{json}");
    }
}
