//! Resampling through a map.

use std::f32::consts::PI;
use std::sync::LazyLock;

use super::geometry::{Map, corners};
use super::patch::{self, Patch, Pixel, opacity, with_opacity};
use crate::raster::{Plane, Raster, Rectangle, Size};

/// Lanczos-3 weights, for positions from one pixel centre to the next.
const PHASES: usize = 128;
static LANCZOS: LazyLock<[[f32; 6]; PHASES]> = LazyLock::new(|| {
    let sinc = |x: f32| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
    std::array::from_fn(|phase| {
        let distance = |tap: usize| tap as f32 - 2.0 - phase as f32 / PHASES as f32;
        let weights: [f32; 6] = std::array::from_fn(|tap| sinc(distance(tap)) * sinc(distance(tap) / 3.0));
        weights.map(|weight| weight / weights.iter().sum::<f32>())
    })
});

/// The area of an image whose points `to_raster` takes into the raster. Beyond the raster it is transparent.
pub fn sample(raster: &Raster, to_raster: &Map, area: Rectangle) -> Patch {
    let size = (raster.width, raster.height);
    if let Some(shifted) = as_crop(to_raster, area, size) {
        return patch::load(raster, shifted);
    }
    let to_raster = Map::shift(area.x as f64, area.y as f64).then(to_raster);
    let Some(read) = footprint(&to_raster, area.size(), size) else {
        return Plane::filled(area.width, area.height, Pixel::ZERO);
    };
    let mut source = patch::load(raster, read);
    let has_holes = patch::may_have_holes(raster) && source.data.iter().any(|&pixel| opacity(pixel) != 1.0);
    if has_holes {
        source.update(|pixel| with_opacity(pixel * opacity(pixel), opacity(pixel)));
    }
    let to_source = to_raster.then(&Map::shift(-(read.x as f64), -(read.y as f64)));
    let mut output = Plane::filled(area.width, area.height, Pixel::ZERO);
    if to_source.keeps_axes() {
        sample_by_axes(&source, &to_source, &mut output);
    } else {
        output.rows_mut().enumerate().for_each(|(y, row)| sample_row(&source, &to_source, y, row));
    }
    output.update(|pixel| match opacity(pixel) {
        // The filter's side lobes leave a faint fringe round a hole.
        ..0.05 => Pixel::ZERO,
        opacity if has_holes => with_opacity(pixel / opacity, opacity.min(1.0)),
        _ => with_opacity(pixel, 1.0),
    });
    output
}

/// Where the area lies in an image of the given size, if it needs no resampling.
pub fn as_crop(map: &Map, area: Rectangle, (width, height): Size) -> Option<Rectangle> {
    let (right, down) = map.whole_shift()?;
    let (x, y) = (area.x.checked_add_signed(right)?, area.y.checked_add_signed(down)?);
    (x + area.width <= width && y + area.height <= height).then_some(Rectangle { x, y, ..area })
}

/// The pixels of an image of size `within` that sampling an area reads, if any.
fn footprint(map: &Map, area: Size, within: Size) -> Option<Rectangle> {
    let corners = corners(area).map(|corner| map.apply(corner));
    let span = |positions: [f64; 4], length: usize| {
        let least = positions.into_iter().fold(f64::INFINITY, f64::min) - 4.0;
        let most = positions.into_iter().fold(f64::NEG_INFINITY, f64::max) + 5.0;
        Some(least as usize..(most as usize).min(length)).filter(|span| !span.is_empty())
    };
    let (columns, rows) = (span(corners.map(|c| c.0), within.0)?, span(corners.map(|c| c.1), within.1)?);
    Some(Rectangle { x: columns.start, y: rows.start, width: columns.len(), height: rows.len() })
}

/// The first of the six pixels that a position takes, and their weights. `None` beyond the length.
#[inline(always)]
fn locate(table: &[[f32; 6]; PHASES], position: f64, length: usize) -> Option<(isize, &[f32; 6])> {
    // Three pixels are added so that truncation rounds down.
    let phases = ((position + 2.5) * PHASES as f64 + 0.5) as u32 as usize;
    (0.0..=length as f64)
        .contains(&position)
        .then(|| ((phases / PHASES) as isize - 5, &table[phases % PHASES]))
}

/// Beyond its ends, a row or a column continues.
#[inline(always)]
fn clamp(index: isize, length: usize) -> usize {
    index.clamp(0, length as isize - 1) as usize
}

/// A scaling or a shift takes one pass along each axis, which is several times quicker.
#[inline(never)]
fn sample_by_axes(source: &Patch, map: &Map, output: &mut Patch) {
    let (table, (width, height)) = (&*LANCZOS, source.size());
    let mut widened = Plane::filled(output.width, height, Pixel::ZERO);
    for x in 0..output.width {
        let Some((left, across)) = locate(table, map.apply((x as f64 + 0.5, 0.0)).0, width) else { continue };
        let columns: [usize; 6] = std::array::from_fn(|k| clamp(left + k as isize, width));
        for (y, row) in source.rows().enumerate() {
            widened[(x, y)] = (0..6).fold(Pixel::ZERO, |sum, k| sum + row[columns[k]] * across[k]);
        }
    }
    for (y, row) in output.rows_mut().enumerate() {
        let Some((top, down)) = locate(table, map.apply((0.0, y as f64 + 0.5)).1, height) else { continue };
        let rows: [_; 6] =
            std::array::from_fn(|k| &widened.row(clamp(top + k as isize, height))[..row.len()]);
        for (x, output) in row.iter_mut().enumerate() {
            *output = (0..6).fold(Pixel::ZERO, |sum, k| sum + rows[k][x] * down[k]);
        }
    }
}

#[inline(never)]
fn sample_row(source: &Patch, map: &Map, y: usize, row: &mut [Pixel]) {
    let (table, (width, height)) = (&*LANCZOS, source.size());
    for (x, output) in row.iter_mut().enumerate() {
        let (u, v) = map.apply((x as f64 + 0.5, y as f64 + 0.5));
        let (Some((left, across)), Some((top, down))) = (locate(table, u, width), locate(table, v, height))
        else {
            continue;
        };
        let across = across.map(Pixel::splat);
        let weigh = |taps: &[Pixel; 6]| (1..6).fold(taps[0] * across[0], |sum, k| sum + taps[k] * across[k]);
        let mut sum = Pixel::ZERO;
        if left >= 0 && top >= 0 && left as usize + 6 <= width && top as usize + 6 <= height {
            let window = &source.data[top as usize * width + left as usize..][..5 * width + 6];
            for (k, &weight) in down.iter().enumerate() {
                sum += weigh(window[k * width..].first_chunk().expect("inside the window")) * weight;
            }
        } else {
            for (y, &weight) in (top..).zip(down) {
                let row = source.row(clamp(y, height));
                sum += weigh(&std::array::from_fn(|k| row[clamp(left + k as isize, width)])) * weight;
            }
        }
        *output = sum;
    }
}

/// A plane's bilinear value at a point. Beyond the plane, its edge continues.
#[inline(always)]
pub fn bilinear(plane: &Plane, (x, y): (f64, f64)) -> f32 {
    let between = |position: f64, length: usize| {
        let position =
            crate::raster::smaller(crate::raster::larger(0.0, position as f32 - 0.5), (length - 1) as f32);
        let before = position as usize;
        (before, (before + 1).min(length - 1), position - before as f32)
    };
    let ((left, right, s), (top, bottom, t)) = (between(x, plane.width), between(y, plane.height));
    let across = |y: usize| plane[(left, y)] + s * (plane[(right, y)] - plane[(left, y)]);
    let above = across(top);
    above + t * (across(bottom) - above)
}

/// The plane of the given size whose points `to_plane` takes into this one.
pub fn warp_plane(plane: &Plane, to_plane: &Map, (width, height): Size) -> Plane {
    if *to_plane == Map::IDENTITY && plane.size() == (width, height) {
        return plane.clone();
    }
    Plane::from_fn(width, height, |x, y| bilinear(plane, to_plane.apply((x as f64 + 0.5, y as f64 + 0.5))))
}
