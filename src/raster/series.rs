//! The order and spacing of the slices of a DICOM series.

use serde::{Deserialize, Serialize};

use super::{Frame, SampleType};

/// Where a frame lies in a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    /// The same for every slice of one series.
    pub series: String,
    /// Along the slice's normal, in millimetres.
    pub position: Option<f64>,
    /// The scanner's own count, which orders slices that have no position, or the same one.
    pub number: i32,
}

/// Sorts each series within the places that it has in the list, and measures its slice spacing.
pub(super) fn arrange(frames: &mut [Frame]) {
    let is_slice = |place: &usize| frames[*place].slice.is_some();
    let mut waiting: Vec<usize> = (0..frames.len()).filter(is_slice).collect();
    while let Some(&first) = waiting.first() {
        let series = |place: usize| frames[place].slice.as_ref().map(|slice| &slice.series);
        let places: Vec<usize>;
        (places, waiting) = waiting.iter().partition(|&&place| series(place) == series(first));
        let key = |frame: &Frame| (position(frame), frame.slice.as_ref().map(|slice| slice.number));
        // Inserting keeps the order of equal slices, and is far less code to download than a sort.
        let mut slices: Vec<Frame> = Vec::new();
        for frame in places.iter().map(|&place| &frames[place]) {
            slices.insert(slices.partition_point(|other| key(other) <= key(frame)), frame.clone());
        }
        let positions: Option<Vec<f64>> = slices.iter().map(position).collect();
        let measured = positions.filter(|positions| positions.len() > 1).map(|positions| spacing(&positions));
        // Each PET slice has its own rescale, which may be a whole number in some.
        let is_mixed = slices.iter().any(|frame| frame.layout.sample_type != slices[0].layout.sample_type);
        let is_grey = slices.iter().all(|frame| frame.layout.channels == 1);
        for (mut frame, place) in slices.into_iter().zip(places) {
            if is_mixed && is_grey {
                frame.layout.sample_type = SampleType::F32;
            }
            if let (Some(size), Some(spacing)) = (&mut frame.pixel_size, measured) {
                size.z = spacing;
            }
            frames[place] = frame;
        }
    }
}

fn position(frame: &Frame) -> Option<f64> {
    frame.slice.as_ref()?.position
}

/// The mean gap between sorted positions. Slices that share a position are times or echoes, and
/// form no volume.
fn spacing(positions: &[f64]) -> Option<f64> {
    let mean = (positions[positions.len() - 1] - positions[0]) / (positions.len() - 1) as f64;
    let distinct = positions.windows(2).all(|pair| pair[1] - pair[0] > 1e-4);
    distinct.then(|| (mean * 1e6).round() / 1e6)
}
