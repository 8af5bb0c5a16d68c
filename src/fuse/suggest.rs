//! Telling what a set of images is, from a few of them.

use std::rc::Rc;

use futures_util::TryStreamExt;

use super::align::{self, Features};
use super::focus::survey::{Survey, Surveyor};
use super::input::{Input, unify};
use super::multimodal::same_shape;
use super::{Alignment, Suggestion};
use crate::Result;
use crate::raster::resample::{reduce, resize};
use crate::raster::{Frame, Plane};

/// The side of the copies that are compared.
const SIDE: usize = 96;
/// Unrelated images' edges agree by chance up to about this.
const SHARED_EDGES: f32 = 0.08;

pub async fn suggest(frames: &[Frame], surveyor: &Surveyor) -> Result<Suggestion> {
    let [first, _, ..] = frames else { return Ok(Suggestion::Single) };
    let series_of = |frame: &Frame| frame.slice.as_ref().map(|slice| slice.series.clone());
    if first.slice.is_some() && frames.iter().all(|frame| series_of(frame) == series_of(first)) {
        return Ok(Suggestion::Series);
    }
    let one_size = frames.iter().all(|frame| frame.layout.size() == first.layout.size());
    let is_pair = frames.len() == 2 && same_shape(first.layout.size(), frames[1].layout.size());
    if !one_size {
        return Ok(if is_pair { Suggestion::SensorPair } else { Suggestion::Unrelated });
    }

    let mut inputs: Vec<Input> =
        frames.iter().cloned().enumerate().map(|(index, frame)| Input::new(index, frame)).collect();
    unify(&mut inputs, first.layout.size(), false);
    let glance = |survey: Rc<Survey>| {
        let luma = &survey.luma;
        resize(&reduce(luma, luma.width.min(luma.height).div_ceil(4 * SIDE)), (SIDE, SIDE))
    };
    let middle = (frames.len() - 1) / 2;
    let glances: Vec<Plane> =
        surveyor.survey(&inputs, &[middle, middle + 1]).map_ok(glance).try_collect().await?;
    let [a, b] = [&glances[0], &glances[1]].map(Features::of);
    let alike = align::estimate(&a, &b, Alignment::Similarity)
        .likeness
        .is_some_and(|likeness| likeness >= align::ONE_SENSOR);
    Ok(match () {
        () if alike => Suggestion::Stack,
        // Images from one instrument have one layout, and much the same contrast.
        () if is_pair
            && (first.layout != frames[1].layout || differ_in_contrast(&glances[0], &glances[1])) =>
        {
            Suggestion::SensorPair
        }
        () if is_pair && shared_edges(&glances[0], &glances[1]) > SHARED_EDGES => Suggestion::SensorPair,
        () if frames.iter().all(|frame| frame.source_index == 0) => Suggestion::Series,
        () => Suggestion::Unrelated,
    })
}

fn differ_in_contrast(a: &Plane, b: &Plane) -> bool {
    let [a, b] = [a, b].map(|plane| {
        let mean = plane.mean();
        plane.map(|value| (value - mean).abs()).mean()
    });
    a.max(b) > 2.5 * a.min(b)
}

/// The correlation of the edges' directions, whichever side of each is the brighter.
fn shared_edges(a: &Plane, b: &Plane) -> f32 {
    let [a, b] = [a, b].map(|plane| {
        // Doubling the gradient's angle makes opposite ones equal.
        let doubled = Plane::from_fn(SIDE - 2, SIDE - 2, |x, y| {
            let (across, down) =
                (plane[(x + 2, y + 1)] - plane[(x, y + 1)], plane[(x + 1, y + 2)] - plane[(x + 1, y)]);
            let strength = across.hypot(down).max(f32::MIN_POSITIVE);
            [(across * across - down * down) / strength, 2.0 * across * down / strength]
        });
        // Horizons and walls are level and upright in any scene, so the mean direction does not count.
        let centred = |part: usize| {
            let (values, mean) = (doubled.map(|pair| pair[part]), doubled.map(|pair| pair[part]).mean());
            values.data.into_iter().map(move |value| f64::from(value - mean))
        };
        centred(0).chain(centred(1)).collect::<Vec<f64>>()
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    (dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt().max(f64::MIN_POSITIVE)) as f32
}
