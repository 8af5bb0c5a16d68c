//! Images in memory, and the files that they come from and go to.

pub mod brush;
pub mod codec;
pub mod display;
pub mod filter;
mod metadata;
pub mod periodic;
mod picture;
mod pixels;
mod plane;
mod profile;
mod rectangle;
pub mod resample;
mod samples;
mod series;
mod source;
mod taps;
mod window;

pub use metadata::{Metadata, PixelSize};
pub use picture::{Picture, Pictures};
pub use pixels::{LUMA_WEIGHTS, Layout, MAX_PIXELS, Raster};
pub use plane::{Plane, larger, mirror, smaller};
pub use rectangle::{Rectangle, Size};
pub(crate) use samples::with_samples;
pub use samples::{Sample, SampleType, Samples};
pub use series::Slice;
pub use source::{Frame, Source, frames};
pub use window::Window;
