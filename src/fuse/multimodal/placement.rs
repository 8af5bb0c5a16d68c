//! Where each sensor's image lies on the result.

use crate::fuse::Placement;
use crate::fuse::geometry::Map;
use crate::fuse::input::{Input, position, size_mismatch};
use crate::raster::Size;
use crate::{Error, ErrorCode, Result};

/// Whether one size is the other scaled, to within a pixel of the smaller.
pub fn same_shape(a: Size, b: Size) -> bool {
    let skew = (a.0 as u64 * b.1 as u64).abs_diff(a.1 as u64 * b.0 as u64);
    skew < a.0.max(a.1).max(b.0).max(b.1) as u64
}

/// Sets each input's map, and returns the position of the one whose geometry the result takes: the
/// largest of those not placed by hand, and of equals the one in colour.
pub fn place(inputs: &mut [Input], placement: Option<&Placement>) -> Result<usize> {
    let by_hand = placement.map(|placement| resolve(inputs, placement)).transpose()?;
    let free = (0..inputs.len()).rev().filter(|&index| by_hand.is_none_or(|(placed, _)| placed != index));
    let reference = free.max_by_key(|&index| {
        let layout = inputs[index].frame.layout;
        (layout.width * layout.height, layout.colours())
    });
    let reference = reference.expect("at least two inputs");
    let frame = inputs[reference].frame.clone();
    for (index, input) in inputs.iter_mut().enumerate() {
        input.to_frame = match by_hand {
            Some((placed, to_frame)) if placed == index => to_frame,
            _ if same_shape(frame.layout.size(), input.frame.layout.size()) => {
                Map::stretching(frame.layout.size(), input.frame.layout.size())
            }
            _ => {
                return Err(size_mismatch(
                    &frame,
                    &input.frame,
                    "Their shapes differ too, so place one on the other (multimodal.placement).",
                ));
            }
        };
    }
    Ok(reference)
}

fn resolve(inputs: &[Input], placement: &Placement) -> Result<(usize, Map)> {
    let (frame, map) = match *placement {
        Placement::Matrix { frame, matrix: [a, b, c, d, e, f] } => {
            (frame, Some(Map([a, c, e, b, d, f, 0.0, 0.0, 1.0])))
        }
        Placement::Points { frame, ref points } => (frame, Map::through(points)),
    };
    let to_frame =
        map.filter(|map| (1e-2..=1e3).contains(&map.magnification())).and_then(|map| map.inverse());
    let message = "multimodal.placement flattens the image or scales it out of reach. Matching points must be apart, and three must not be in line.";
    Ok((position(inputs, frame)?, to_frame.ok_or_else(|| Error::new(ErrorCode::BadOption, message))?))
}
