//! The pixels that the user has marked.

use super::firing::NEVER;
use super::slices::{Slices, crop};
use super::{Stroke, StrokeKind};
use crate::error::check_range;
use crate::raster::{Plane, Raster};
use crate::{Error, ErrorCode, Result};

pub const OBJECT: u8 = 255;
pub const BACKGROUND: u8 = 128;

/// A marked pixel, within the region of interest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub x: usize,
    pub y: usize,
    pub object: bool,
}

impl Mark {
    /// The mark on a copy that is reduced by `scale`.
    pub fn reduced(self, scale: usize) -> Self {
        Self { x: self.x / scale, y: self.y / scale, ..self }
    }
}

/// Makes the marked pixels what they are marked as, at every level.
pub fn impose(order: &mut Plane<u8>, marks: &[Mark]) {
    marks.iter().for_each(|mark| order[(mark.x, mark.y)] = if mark.object { 1 } else { NEVER });
}

/// Reads strokes that were painted into an image.
pub fn read_painted(raster: &Raster) -> Result<Plane<u8>> {
    let mut values = raster.luma();
    if let Some(known) = raster.known_pixels() {
        values.zip_update(&known, |value, known| if known == 0 { 0.0 } else { value });
    }
    if let Some(other) =
        values.data.iter().find(|value| ![0, BACKGROUND, OBJECT].map(f32::from).contains(value))
    {
        let message = format!(
            "The strokes hold the value {other}. Use 255 for object, 128 for background and 0 elsewhere."
        );
        return Err(Error::new(ErrorCode::BadInput, message));
    }
    Ok(values.map(|value| value as u8))
}

/// Each slice's marks. `painted` has a plane for each slice, or none.
pub fn marks(slices: &Slices, strokes: &[Stroke], painted: &[Plane<u8>]) -> Result<Vec<Vec<Mark>>> {
    strokes
        .iter()
        .try_for_each(|stroke| check_range("A stroke's slice", stroke.slice, 0..=slices.len() - 1))?;
    let of_slice = |slice: usize| {
        let (width, height) = slices.frames[slice].layout.size();
        let mut canvas = painted.get(slice).cloned();
        for stroke in strokes.iter().filter(|stroke| stroke.slice == slice) {
            let canvas = canvas.get_or_insert_with(|| Plane::filled(width, height, 0));
            let value = if stroke.kind == StrokeKind::Object { OBJECT } else { BACKGROUND };
            stroke.path.cover((width, height), |x, y, _| canvas[(x, y)] = value);
        }
        let Some(canvas) = canvas else { return Vec::new() };
        let mut marks = Vec::new();
        for (y, row) in crop(canvas, slices.windows[slice]).rows().enumerate() {
            if row.iter().fold(0, |any, value| any | value) != 0 {
                let marked = row.iter().enumerate().filter(|(_, value)| **value != 0);
                marks.extend(marked.map(|(x, &value)| Mark { x, y, object: value == OBJECT }));
            }
        }
        marks
    };
    Ok((0..slices.len()).map(of_slice).collect())
}
