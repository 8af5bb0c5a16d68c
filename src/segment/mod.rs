//! Segmentation: from files to masks and measured objects.
//!
//! A method looks at all the slices and makes one plan. The plan turns each slice into a firing
//! order, a level cuts that into a mask, and the mask's objects are cleaned up and measured.
//! [`Segmenter`] keeps each of these, and redoes only those that a changed option affects.
//!
//! ```
//! use pulselab::raster::{Plane, Source};
//! use pulselab::segment::{SegmentOptions, Segmenter};
//!
//! let disc = Plane::from_fn(64, 64, |x, y| if x.abs_diff(30).pow(2) + y.abs_diff(30).pow(2) < 99 { 200u8 } else { 9 });
//! let count = pulselab::block_on(async {
//!     let mut segmenter = Segmenter::open(&[Source::from_raster("disc", &disc.into())]).await?;
//!     Ok::<_, pulselab::Error>(segmenter.run(&SegmentOptions::default()).await?.summary().count)
//! })?;
//! assert_eq!(count, 1);
//! # Ok::<_, pulselab::Error>(())
//! ```

mod auto;
mod cache;
mod classic;
mod firing;
mod kernels;
mod layers;
mod objects;
mod one_object;
mod options;
mod pages;
mod paper;
mod plan;
mod result;
mod segmenter;
mod slices;
mod strokes;
mod table;

pub use layers::{ExportLayer, MaskLayer, MaskView};
pub use objects::MeasuredObject;
pub use options::*;

pub use result::{SegmentSummary, Segmentation, SliceSummary};
pub use segmenter::Segmenter;
pub use table::{CsvCell, ObjectColumn, ObjectQuery, SizeHistogram, to_csv};
