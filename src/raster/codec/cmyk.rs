//! Printers' inks as RGB.

use super::decoders::inks_to_srgb;
use crate::Result;
use crate::raster::{Layout, Raster, Sample, Samples, profile};

/// Converts pixels of four inks, and perhaps alpha, to the samples of `layout`. Without a sound
/// profile, each ink simply absorbs its share of light.
pub async fn to_rgb(inks: &Samples, layout: Layout, icc: &[u8]) -> Result<Samples> {
    let (full, channels) = (layout.sample_type.full_scale(), layout.channels);
    let mut rgb = Raster::zeros(layout);
    let mut stored = vec![0.0; layout.width * (channels + 1)];
    let mut managed = Vec::new();
    if profile::colours(icc) == Some(4) {
        let mut bytes = Vec::with_capacity(layout.width * layout.height * 4);
        for y in 0..layout.height {
            inks.read(y * stored.len(), &mut stored);
            let inks = stored.chunks_exact(channels + 1).flat_map(|pixel| &pixel[..4]);
            bytes.extend(inks.map(|ink| u8::from_f32(ink * (255.0 / full))));
        }
        managed = inks_to_srgb(&bytes, icc).await?.unwrap_or_default();
    }
    let (mut managed, mut row) = (managed.as_chunks::<3>().0.iter(), Vec::new());
    for y in 0..layout.height {
        inks.read(y * stored.len(), &mut stored);
        row.clear();
        for pixel in stored.chunks_exact(channels + 1) {
            row.extend(match managed.next() {
                Some(colour) => colour.map(|value| f32::from(value) * (full / 255.0)),
                None => [pixel[0], pixel[1], pixel[2]].map(|ink| (full - ink) * (1.0 - pixel[3] / full)),
            });
            row.extend(pixel.get(4));
        }
        rgb.write(0, y, &row);
    }
    Ok(rgb.data)
}
