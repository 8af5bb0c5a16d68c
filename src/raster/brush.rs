//! The pixels that a stroke of a round brush covers.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::Result;
use crate::error::check_range;

/// A line drawn with a round brush. Pixel (0, 0) spans 0 to 1 on both axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct BrushPath {
    pub points: Vec<(f32, f32)>,
    pub radius: f32,
}

impl BrushPath {
    pub fn validate(&self) -> Result<()> {
        check_range("A stroke's number of points", self.points.len(), 1..=100_000)?;
        let mut coordinates = self.points.iter().flat_map(|&(x, y)| [x, y]);
        coordinates.try_for_each(|value| check_range("A stroke's coordinate", value, -1e8..=1e8))?;
        check_range("A stroke's radius", self.radius, 0.5..=4096.0)
    }

    /// Calls `visit(x, y, distance)` for each pixel under the brush, with its distance from the
    /// line. Where segments overlap, a pixel is visited once for each.
    pub fn cover(&self, (width, height): (usize, usize), mut visit: impl FnMut(usize, usize, f32)) {
        // A dot between pixel centres must still mark one.
        let radius = self.radius.max(std::f32::consts::FRAC_1_SQRT_2);
        let span = |a: f32, b: f32, length: usize| {
            (a.min(b) - radius) as usize..((a.max(b) + radius).ceil() as usize).min(length)
        };
        for (index, &(x1, y1)) in self.points.iter().enumerate() {
            let (x0, y0) = self.points[index.saturating_sub(1)];
            let (dx, dy) = (x1 - x0, y1 - y0);
            let length_squared = (dx * dx + dy * dy).max(f32::MIN_POSITIVE);
            for y in span(y0, y1, height) {
                for x in span(x0, x1, width) {
                    let (px, py) = (x as f32 + 0.5 - x0, y as f32 + 0.5 - y0);
                    let along = ((px * dx + py * dy) / length_squared).clamp(0.0, 1.0);
                    let distance = ((px - along * dx).powi(2) + (py - along * dy).powi(2)).sqrt();
                    if distance <= radius {
                        visit(x, y, distance);
                    }
                }
            }
        }
    }
}
