//! When each pixel of a slice fires: what every method gives, and a level turns into a mask.

use crate::raster::{Plane, Rectangle};

/// The step of a neuron that does not fire.
pub const NEVER: u8 = u8::MAX;

pub enum Firing {
    /// The step, from 1 on, at which each neuron fires and stays on. The masks are nested.
    /// `field` is the part in which objects were sought.
    Once { order: Plane<u8>, field: Rectangle },
    /// One bit for each iteration, eight to a plane, from the lowest bit on.
    Repeated(Vec<Plane<u8>>),
}

impl Firing {
    /// An order over the whole slice.
    pub fn once(order: Plane<u8>) -> Self {
        Self::Once { field: Rectangle::whole(order.size()), order }
    }

    /// One mask, as a firing of a single step.
    pub fn single<T: Copy>(plane: &Plane<T>, is_object: impl Fn(T) -> bool) -> Self {
        Self::once(plane.map(|value| if is_object(value) { 1 } else { NEVER }))
    }

    /// The part of the slice at whose edge objects are cut off.
    pub fn field(&self) -> Rectangle {
        match self {
            Self::Once { field, .. } => *field,
            Self::Repeated(bits) => Rectangle::whole(bits[0].size()),
        }
    }

    /// The mask at a level, as 0 and 1.
    pub fn mask(&self, level: u8) -> Plane<u8> {
        match self {
            Self::Once { order, .. } => order.map(|step| u8::from(step <= level)),
            Self::Repeated(bits) => {
                bits[usize::from(level - 1) / 8].map(|byte| byte >> ((level - 1) % 8) & 1)
            }
        }
    }

    /// One pixel of [`Self::mask`].
    pub fn is_on(&self, pixel: (usize, usize), level: u8) -> bool {
        match self {
            Self::Once { order, .. } => order[pixel] <= level,
            Self::Repeated(bits) => bits[usize::from(level - 1) / 8][pixel] >> ((level - 1) % 8) & 1 == 1,
        }
    }

    /// The step at which a pixel first fires.
    pub fn first(&self, pixel: (usize, usize)) -> u8 {
        match self {
            Self::Once { order, .. } => order[pixel],
            Self::Repeated(bits) => match bits.iter().position(|plane| plane[pixel] != 0) {
                Some(index) => 8 * index as u8 + bits[index][pixel].trailing_zeros() as u8 + 1,
                None => NEVER,
            },
        }
    }
}
