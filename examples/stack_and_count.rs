//! Fuses a focus stack, then counts the objects in the result.
//!
//! ```sh
//! cargo run --release --example stack_and_count                          # on two frames that it draws
//! cargo run --release --example stack_and_count -- a.jpg b.jpg fused.tif # the last file is written
//! ```

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;

use pulselab::block_on;
use pulselab::fuse::{FuseOptions, fuse};
use pulselab::raster::codec::{EncodeOptions, Format, encode};
use pulselab::raster::{Plane, Source};
use pulselab::segment::{SegmentOptions, Segmenter};

/// Sixteen discs, of which only those on one side are in focus.
fn draw_frame(name: &str, left_is_sharp: bool) -> Source {
    let discs = Plane::from_fn(256, 256, |x, y| {
        let distance = ((x % 64) as f32 - 32.0).hypot((y % 64) as f32 - 32.0);
        let blur = if (x < 128) == left_is_sharp { 1.0 } else { 10.0 };
        (30.0 + 180.0 * (0.5 + (16.0 - distance) / blur).clamp(0.0, 1.0)) as u8
    });
    Source::from_raster(name, &discs.into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths: Vec<String> = std::env::args().skip(1).collect();
    let output = paths.pop();
    let mut frames = Vec::new();
    for path in &paths {
        frames.push(Source::from_file(path, fs::read(path)?));
    }
    if output.is_none() {
        frames = vec![draw_frame("near", true), draw_frame("far", false)];
    }

    let (image, _) = block_on(fuse(&frames, &FuseOptions::default()))?;
    let mut segmenter = block_on(Segmenter::open(&[Source::from_raster("fused", &image)]))?;
    let summary = block_on(segmenter.run(&SegmentOptions::default()))?.summary();
    println!("{} objects cover {:.1} % of the fused image", summary.count, 100.0 * summary.coverage);

    if let Some(path) = output {
        // Never over an existing file: if the output's name is forgotten, this is the last frame.
        let tiff = encode(&[image], &EncodeOptions { format: Format::Tiff, quality: None })?;
        File::create_new(path)?.write_all(&tiff)?;
    }
    Ok(())
}
