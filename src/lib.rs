//! Image segmentation and fusion with pulse-coupled neural networks.

pub mod error;
pub mod host;
pub mod raster;

pub mod fuse;
pub mod metrics;
pub mod optimize;
pub mod pcnn;
pub mod segment;
pub mod transform;

#[cfg(target_arch = "wasm32")]
mod wasm;

pub use error::{Error, ErrorCode, Result};
/// Waits for one of the crate's `async` functions. Natively they run on the calling thread.
pub use pollster::block_on;
