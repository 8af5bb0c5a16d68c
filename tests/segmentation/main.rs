//! Segmentation, on images that the tests draw.

mod automatic;
mod compared;
mod guided;
mod networks;
mod objects;
mod optimizers;
mod support;
