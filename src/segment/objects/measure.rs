//! Each object's measurements, as scikit-image's `regionprops` defines them.

use std::f64::consts::PI;

use serde::Serialize;
use tsify::Tsify;

use super::Objects;
use super::hull::feret_diameters;
use crate::raster::{Plane, Rectangle};
use crate::segment::SlicePixel;

/// One row of the table. Lengths are in the summary's `unit`, and areas in its square.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MeasuredObject {
    /// From 1, through all the slices. It is the object's value in the label image.
    pub id: usize,
    /// Counted from 0.
    pub slice: usize,
    pub area: f64,
    pub perimeter: f64,
    /// From the centre of the image's top left pixel.
    pub centroid_x: f64,
    pub centroid_y: f64,
    /// The diameter of a circle of the same area.
    pub equivalent_diameter: f64,
    /// The greatest and the least width between parallel lines.
    pub feret_diameter: f64,
    pub min_feret_diameter: f64,
    /// 4π area / perimeter², up to 1.
    pub circularity: f64,
    /// Of the chosen channel, in the file's own units.
    pub mean_intensity: f64,
    /// In pixels.
    pub bounds: Rectangle,
    /// One of the object's pixels, which `cleanup.dropped` takes.
    pub pixel: SlicePixel,
}

const INSIDE: u8 = 1;
const BORDER: u8 = 3;

/// The mask with a margin of one pixel, in which pixels with background at a side are `BORDER`.
fn borders(objects: &Objects, window: Rectangle) -> Plane<u8> {
    let mut mask = Plane::filled(window.width + 2, window.height + 2, 0);
    objects.paint(&mut mask, (1, 1), |_| INSIDE);
    let mut borders = mask.clone();
    for y in 1..=window.height {
        let columns = mask.row(y - 1)[1..].iter().zip(&mask.row(y + 1)[1..]);
        for ((pixel, row), (up, down)) in
            borders.row_mut(y)[1..].iter_mut().zip(mask.row(y).windows(3)).zip(columns)
        {
            *pixel |= (row[1] & !(row[0] & row[2] & up & down)) << 1;
        }
    }
    borders
}

/// A border pixel's share of the perimeter, from how it joins other border pixels.
fn border_length(borders: &Plane<u8>, x: usize, y: usize, (width, height): (f64, f64)) -> f64 {
    let count =
        |pixels: &[(usize, usize)]| pixels.iter().filter(|&&pixel| borders[pixel] == BORDER).count() as f64;
    let (across, down) = (count(&[(x - 1, y), (x + 1, y)]), count(&[(x, y - 1), (x, y + 1)]));
    let corners = count(&[(x - 1, y - 1), (x + 1, y - 1), (x - 1, y + 1), (x + 1, y + 1)]);
    let side = || (across * width + down * height) / (across + down);
    let diagonal = || (width * width + height * height).sqrt();
    match ((across + down) as u8, corners as u8) {
        (2 | 3, 0..=2) => side(),
        (0, 2) | (1, 3) => diagonal(),
        (1, 1 | 2) => (side() + diagonal()) / 2.0,
        _ => 0.0,
    }
}

#[derive(Clone, Copy, Default)]
struct Sums {
    x: f64,
    y: f64,
    intensity: f64,
    perimeter: f64,
    /// Where the object's rows start in the list of all objects' rows.
    first_row: usize,
}

/// Appends a slice's objects to the table. `pixel` is a pixel's width and height.
pub fn measure(
    table: &mut Vec<MeasuredObject>,
    objects: &Objects,
    grey: &Plane,
    slice: usize,
    window: Rectangle,
    pixel: (f64, f64),
) {
    let borders = borders(objects, window);
    let mut rows = Vec::new();
    let mut sums = vec![Sums::default(); objects.extents.len()];
    for (sums, extent) in sums.iter_mut().zip(&objects.extents) {
        sums.first_row = rows.len();
        rows.extend((extent.top..extent.bottom).map(|_| i64::from(extent.right)..=0));
    }
    for (y, run) in objects.runs() {
        let (sums, columns) = (&mut sums[run.object()], run.columns());
        sums.x += columns.len() as f64 * (columns.start + columns.end - 1) as f64 / 2.0;
        sums.y += columns.len() as f64 * y as f64;
        sums.intensity += grey.row(y)[columns.clone()].iter().map(|&value| f64::from(value)).sum::<f64>();
        let on_border = columns.clone().filter(|&x| borders[(x + 1, y + 1)] == BORDER);
        sums.perimeter += on_border.map(|x| border_length(&borders, x + 1, y + 1, pixel)).sum::<f64>();
        let row = &mut rows[sums.first_row + y - objects.extents[run.object()].top as usize];
        *row = (columns.start as i64).min(*row.start())..=columns.end as i64 - 1;
    }
    table.reserve(sums.len());
    for (sums, extent) in sums.iter().zip(&objects.extents) {
        let [left, top, right, bottom, first] =
            [extent.left, extent.top, extent.right, extent.bottom, extent.first].map(|value| value as usize);
        let count = f64::from(extent.area);
        let area = count * pixel.0 * pixel.1;
        let (feret_diameter, min_feret_diameter) =
            feret_diameters(&rows[sums.first_row..][..bottom - top], pixel);
        table.push(MeasuredObject {
            id: table.len() + 1,
            slice,
            area,
            perimeter: sums.perimeter,
            centroid_x: (window.x as f64 + sums.x / count) * pixel.0,
            centroid_y: (window.y as f64 + sums.y / count) * pixel.1,
            equivalent_diameter: (4.0 * area / PI).sqrt(),
            feret_diameter,
            min_feret_diameter,
            circularity: (4.0 * PI * area / sums.perimeter.powi(2)).min(1.0),
            mean_intensity: sums.intensity / count,
            bounds: Rectangle {
                x: window.x + left,
                y: window.y + top,
                width: right - left,
                height: bottom - top,
            },
            pixel: SlicePixel { slice, x: window.x + first, y: window.y + top },
        });
    }
}
