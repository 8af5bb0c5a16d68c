//! Areas of an image.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A width and a height.
pub type Size = (usize, usize);

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Rectangle {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Rectangle {
    pub fn whole((width, height): Size) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub fn size(&self) -> Size {
        (self.width, self.height)
    }

    pub fn columns(&self) -> Range<usize> {
        self.x..self.x + self.width
    }

    pub fn rows(&self) -> Range<usize> {
        self.y..self.y + self.height
    }

    /// With a margin on each side, as far as an image of the size reaches.
    pub fn grown(&self, margin: usize, (width, height): Size) -> Self {
        let (x, y) = (self.x.saturating_sub(margin), self.y.saturating_sub(margin));
        let (right, bottom) = (self.columns().end + margin, self.rows().end + margin);
        Self { x, y, width: right.min(width) - x, height: bottom.min(height) - y }
    }

    /// A pixel's place within the rectangle, if it is inside.
    #[inline]
    pub fn locate(&self, x: usize, y: usize) -> Option<(usize, usize)> {
        let (x, y) = (x.wrapping_sub(self.x), y.wrapping_sub(self.y));
        (x < self.width && y < self.height).then_some((x, y))
    }

    /// Where this lies within a rectangle that holds it.
    pub fn within(&self, outer: &Self) -> Self {
        Self { x: self.x - outer.x, y: self.y - outer.y, ..*self }
    }

    /// Covers it with tiles of at most the given size, row by row.
    pub fn tiles(self, (width, height): Size) -> impl Iterator<Item = Self> {
        let (right, bottom) = (self.columns().end, self.rows().end);
        self.rows().step_by(height).flat_map(move |y| {
            let tile =
                move |x: usize| Self { x, y, width: width.min(right - x), height: height.min(bottom - y) };
            self.columns().step_by(width).map(tile)
        })
    }
}
