//! Measures of a fusion or a segmentation.

pub mod fusion;
pub mod segmentation;
