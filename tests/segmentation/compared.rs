//! The paper's method, those that it is compared with, and its measures.
//! The figures for `blobs` are those of scikit-image 0.26.

use pulselab::block_on;
use pulselab::metrics::segmentation::entropy;
use pulselab::raster::Plane;
use pulselab::segment::Segmenter;
use serde_json::json;

use crate::support::*;

#[test]
fn thresholds_agree_with_scikit_image() {
    let threshold = |preset: &str| segment(blobs(), json!({ "preset": preset })).parameter("threshold");
    assert_eq!(threshold("otsu"), 121.0);
    assert_eq!(threshold("region-consistency"), 121.0);
    assert_near(threshold("cross-entropy"), 109.475034, 1e-5);
    // scikit-image lacks Kapur's: this is from a direct sum over every threshold.
    assert_eq!(threshold("max-entropy"), 118.0);

    let fractions = || blobs().map(|value| f32::from(value) * 0.37 - 5.0);
    assert_near(segment(fractions(), json!({ "preset": "otsu" })).parameter("threshold"), 39.41879, 1e-4);
    assert_near(
        segment(fractions(), json!({ "preset": "cross-entropy" })).parameter("threshold"),
        35.505768,
        0.19,
    );
}

#[test]
fn sauvola_and_the_watershed_agree_with_scikit_image() {
    let sauvola =
        segment(blobs(), json!({ "preset": "sauvola", "polarity": "dark", "sauvola": { "radius": 7 } }));
    assert_eq!(sauvola.summary.area, 4685.0);
    // Markers of equal height may be taken in another order.
    assert_near(
        segment(blobs(), json!({ "preset": "watershed", "polarity": "bright" })).summary.area,
        3616.0,
        18.0,
    );
}

#[test]
fn the_papers_affinity_halves_the_image() {
    let image = photograph(&sixteen_discs(), 4.0, |_, value| 60.0 + 100.0 * value);
    for preset in ["paper", "pso-pcnn"] {
        let outcome = segment(bytes(&image), json!({ "preset": preset }));
        assert!(entropy(outcome.summary.coverage) > 0.999, "{:?}", outcome.summary);
    }
}

#[test]
fn a_hand_set_network_fires_the_brightest_first() {
    let image = || Plane::new(5, 1, vec![0u8, 60, 0, 255, 0]);
    let at = |level: u8| {
        segment(image(), json!({ "preset": "pcnn", "polarity": "bright", "level": level })).masks.remove(0)
    };
    assert_eq!(at(1), [0; 5]);
    assert_eq!(at(2), [0, 0, 0, 255, 0]);
    // The threshold passes 60 / 255 after seven decays of 0.22.
    assert_eq!(at(8), [0, 255, 0, 0, 0]);
}

#[test]
fn a_summarys_parameters_give_its_mask_again() {
    for preset in ["auto", "paper", "otsu", "watershed"] {
        let first = segment(blobs(), json!({ "preset": preset }));
        let again =
            segment(blobs(), json!({ "preset": preset, "seed": 99, "parameters": first.summary.parameters }));
        assert!(first.masks == again.masks && again.summary.affinity.is_empty(), "{preset}");
    }
}

#[test]
fn the_measures_of_a_step_are_as_worked_by_hand() {
    let row = [10u8, 10, 20, 20, 80, 80, 90, 90];
    let truth = source(Plane::from_fn(8, 3, |x, _| u8::from(x >= 6)));
    let mut segmenter = block_on(Segmenter::open(&[source(Plane::from_fn(8, 3, |x, _| row[x]))])).unwrap();
    let options = options(json!({ "preset": "otsu", "polarity": "bright" }));
    let measures = block_on(async { segmenter.run(&options).await?.measures(&[truth]).await }).unwrap();
    assert_near(measures.uniformity, 1.0 - 2.0 * 25.0 / 6400.0, 1e-9);
    assert_near(measures.contrast, 0.7, 1e-9);
    assert_near(measures.entropy, 1.0, 1e-9);
    // The gradients are as 1, 1, 6, 6, 1, 1, and the second and the fifth are on the wrong side.
    assert_near(measures.shape, 12.0 / 16.0, 1e-6);
    assert_near(measures.compound, measures.uniformity * 0.7 * 0.75, 1e-6);
    assert_near(measures.dice.unwrap(), 2.0 / 3.0, 1e-9);
    assert_near(measures.iou.unwrap(), 0.5, 1e-9);
}
