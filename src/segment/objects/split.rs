//! Parting touching objects, by a watershed of the distance to the background.

use super::runs::root;
use crate::raster::Plane;

/// Distances are held in quarters of a pixel.
const UNIT: f32 = 4.0;
/// Two parts are separate objects if the smaller one's radius exceeds their neck's by this many
/// pixels, which the pixel grid alone cannot cause, and by this share.
const LEAST_DIP: f32 = 1.0;
const LEAST_SHARE: f32 = 0.1;

/// The Euclidean distance from each pixel to the nearest 0 of the mask, in quarters of a pixel.
/// What lies beyond the border is unknown, so it does not count as background.
pub fn distances(mask: &Plane<u8>) -> Plane<u16> {
    let mut plane = mask.map(|inside| if inside == 0 { 0 } else { u16::MAX });
    let (width, height) = mask.size();
    for (y, from) in (1..height).map(|y| (y, y - 1)).chain((1..height).rev().map(|y| (y - 1, y))) {
        let [row, other] =
            plane.data.get_disjoint_mut([y, from].map(|y| y * width..(y + 1) * width)).expect("two rows");
        row.iter_mut().zip(other).for_each(|(own, other)| *own = other.saturating_add(1).min(*own));
    }
    let mut envelope = Vec::new();
    for row in plane.rows_mut() {
        let mut start = 0;
        while let Some(offset) = row[start..].iter().position(|&distance| distance != 0) {
            let first = start + offset;
            start = first + row[first..].iter().take_while(|&&distance| distance != 0).count();
            nearest_in_row(&mut row[first.saturating_sub(1)..width.min(start + 1)], &mut envelope);
        }
    }
    plane
}

/// Turns distances along columns into Euclidean ones, by the lower envelope of their parabolas.
fn nearest_in_row(row: &mut [u16], envelope: &mut Vec<(f64, f64, f64)>) {
    envelope.clear();
    for (x, &distance) in row.iter().enumerate() {
        let (x, square) = (x as f64, f64::from(distance).powi(2));
        let mut from = f64::NEG_INFINITY;
        while let Some(&(other_from, other, other_square)) = envelope.last() {
            from = (square - other_square + x * x - other * other) / (2.0 * (x - other));
            if from > other_from {
                break;
            }
            envelope.pop();
        }
        envelope.push((from, x, square));
    }
    let mut lowest = 0;
    for (x, distance) in row.iter_mut().enumerate() {
        lowest += envelope[lowest + 1..].iter().take_while(|next| next.0 <= x as f64).count();
        let (_, nearest, square) = envelope[lowest];
        *distance = (f64::from(UNIT) * ((x as f64 - nearest).powi(2) + square).sqrt() + 0.5) as u16;
    }
}

/// The mask's pixels, from the deepest to the shallowest.
fn deepest_first(depths: &Plane<u16>) -> Vec<u32> {
    let mut starts = vec![0; usize::from(depths.data.iter().fold(0, |most, &depth| depth.max(most))) + 1];
    depths.data.iter().filter(|&&depth| depth != 0).for_each(|&depth| starts[usize::from(depth)] += 1);
    let mut total = 0;
    starts.iter_mut().rev().for_each(|count| total += std::mem::replace(count, total));
    let mut order = vec![0; total];
    for (index, &depth) in depths.data.iter().enumerate().filter(|pair| *pair.1 != 0) {
        order[starts[usize::from(depth)]] = index as u32;
        starts[usize::from(depth)] += 1;
    }
    order
}

/// Clears a line across each neck of a mask of 0 and 1.
pub fn cut_necks(mask: &mut Plane<u8>) {
    let (width, height) = mask.size();
    let depths = distances(mask);
    let around = |index: usize| {
        let (x, y) = (index % width, index / width);
        let columns = x.saturating_sub(1)..width.min(x + 2);
        (y.saturating_sub(1)..height.min(y + 2))
            .flat_map(move |y| columns.clone().map(move |x| y * width + x))
    };
    // Basins are numbered from 1 as they are found, so a lower number has a higher peak.
    let mut basins = vec![0u32; mask.data.len()];
    let (mut parents, mut peaks) = (vec![0], vec![0.0]);
    let mut contested = Vec::new();
    for index in deepest_first(&depths).into_iter().map(|index| index as usize) {
        let depth = f32::from(depths.data[index]) / UNIT;
        let uphill =
            around(index).filter(|&other| basins[other] != 0).max_by_key(|&other| depths.data[other]);
        let Some(uphill) = uphill else {
            basins[index] = parents.len() as u32;
            parents.push(basins[index]);
            peaks.push(depth);
            continue;
        };
        basins[index] = basins[uphill];
        for other in around(index).filter(|&other| basins[other] != 0 && basins[other] != basins[index]) {
            let (a, b) = (root(&mut parents, basins[index]), root(&mut parents, basins[other]));
            let lower = peaks[a.max(b) as usize];
            if a == b || lower - depth < LEAST_DIP.max(LEAST_SHARE * lower) {
                parents[a.max(b) as usize] = a.min(b);
            } else {
                contested.push((index, other));
            }
        }
    }
    for (index, other) in contested {
        let (a, b) = (root(&mut parents, basins[index]), root(&mut parents, basins[other]));
        if a != b {
            mask.data[if a < b { index } else { other }] = 0;
        }
    }
}
