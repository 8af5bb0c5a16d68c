//! The numbers that a TIFF image stores, whatever they mean. The `tiff` crate refuses palettes and
//! packed depths, and would add a twentieth to the page's download.

use super::Address;
use super::compression::Chunk;
use super::directory::{Container, Directory, little_endian, tag};
use super::form::{Form, Model};
use crate::Result;
use crate::raster::codec::{check_bytes, damaged, unsupported};
use crate::raster::{SampleType, Samples};

const HORIZONTAL_PREDICTOR: u64 = 2;
const FLOAT_PREDICTOR: u64 = 3;

/// Interleaved samples, of the form's sample type.
pub fn read(container: &mut Container, directory: &Directory, form: &Form, at: Address) -> Result<Samples> {
    let mut samples = Samples::zeros(form.sample_type, form.width * form.height * form.samples);
    let Some(start) = form.plain_start else {
        return read_chunks(container, directory, form, samples.bytes_mut()).map(|()| samples);
    };
    container.fill(start + u64::from(at.index) * form.stored_bytes(), samples.bytes_mut())?;
    if container.big_endian {
        swap_bytes(samples.bytes_mut(), form.sample_type.bytes());
    }
    Ok(samples)
}

fn read_chunks(
    container: &mut Container,
    directory: &Directory,
    form: &Form,
    image: &mut [u8],
) -> Result<()> {
    let predictor = container.number(directory, tag::PREDICTOR).unwrap_or(1);
    let reverses_bits = container.number(directory, tag::FILL_ORDER) == Some(2);
    let tables = container.value(directory, tag::JPEG_TABLES).map(|value| value.bytes).unwrap_or_default();
    let jpeg = (&tables[..], container.number(directory, tag::PHOTOMETRIC) == Some(6));

    let (planes, channels) = if form.is_planar { (form.samples, 1) } else { (1, form.samples) };
    let ((width, height), size) = (form.chunk_size, form.sample_type.bytes());
    let row_bytes = (width as u64 * (channels * form.bits) as u64).div_ceil(8);
    check_bytes(row_bytes * height as u64)?;
    let (across, down) = (form.width.div_ceil(width), form.height.div_ceil(height));
    let spans =
        form.chunks.get(..planes * across * down).ok_or_else(|| damaged("some of its pixels are missing"))?;

    let mut widened = Vec::new();
    for (index, &(offset, length)) in spans.iter().enumerate() {
        let (plane, top, left) =
            (index / (across * down), index / across % down * height, index % across * width);
        let chunk =
            Chunk { width, height, rows: height.min(form.height - top), row_bytes: row_bytes as usize, jpeg };
        check_bytes(length)?;
        let mut bytes = vec![0; length as usize];
        container.fill(offset, &mut bytes)?;
        if reverses_bits {
            bytes.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        let count = width.min(form.width - left) * channels;
        for (y, row) in (top..).zip(form.compression.expand(bytes, &chunk)?.chunks_exact_mut(chunk.row_bytes))
        {
            if form.bits.is_multiple_of(8) {
                restore(row, form.bits / 8, channels, predictor, container.big_endian);
            }
            let row = if form.bits == 8 * size {
                &row[..count * size]
            } else {
                widen(row, count, form, &mut widened)?
            };
            scatter(row, size, &mut image[((y * form.width + left) * form.samples + plane) * size..], planes);
        }
    }
    Ok(())
}

fn swap_bytes(bytes: &mut [u8], size: usize) {
    match size {
        1 => {}
        2 => bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|sample| sample.reverse()),
        _ => bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse),
    }
}

/// Undoes the predictor, and leaves little-endian samples of `size` bytes.
fn restore(row: &mut [u8], size: usize, channels: usize, predictor: u64, big_endian: bool) {
    fn accumulate<const SIZE: usize>(row: &mut [u8], channels: usize) {
        let samples = row.as_chunks_mut::<SIZE>().0;
        for index in channels..samples.len() {
            let sum = little_endian(&samples[index]).wrapping_add(little_endian(&samples[index - channels]));
            samples[index].copy_from_slice(&sum.to_le_bytes()[..SIZE]);
        }
    }
    if predictor == FLOAT_PREDICTOR {
        // The row holds every sample's highest byte, then every sample's next, and so on.
        accumulate::<1>(row, channels);
        let planes = row.to_vec();
        for (index, plane) in planes.rchunks_exact(planes.len() / size).enumerate() {
            scatter(plane, 1, &mut row[index..], size);
        }
        return;
    }
    if big_endian {
        swap_bytes(row, size);
    }
    if predictor == HORIZONTAL_PREDICTOR {
        [accumulate::<1>, accumulate::<2>, accumulate::<4>, accumulate::<8>][size.ilog2() as usize](
            row, channels,
        );
    }
}

/// Converts samples whose depth no raster has. Those of under 8 bits are scaled to 255, unless they
/// index a palette. Deeper ones keep their units.
fn widen<'a>(row: &[u8], count: usize, form: &Form, bytes: &'a mut Vec<u8>) -> Result<&'a [u8]> {
    let (bits, too_wide) = (form.bits, |_| unsupported("A TIFF with whole numbers past 32 bits"));
    bytes.clear();
    for index in 0..count {
        let stored = || little_endian(&row[index * bits / 8..][..bits / 8]);
        let value = match (form.sample_type, bits) {
            (SampleType::F32, 16) => half::f16::from_bits(stored() as u16).to_f32().to_bits(),
            (SampleType::F32, _) => (f64::from_bits(stored()) as f32).to_bits(),
            (SampleType::I16, _) => stored() as i8 as u32,
            (SampleType::I32, _) => i32::try_from(stored() as i64).map_err(too_wide)? as u32,
            (SampleType::U32, _) => u32::try_from(stored()).map_err(too_wide)?,
            _ => {
                let byte = |at: usize| u32::from(row.get(index * bits / 8 + at).copied().unwrap_or(0));
                let most = (1 << bits) - 1;
                let value = (byte(0) << 16 | byte(1) << 8 | byte(2)) >> (24 - bits - index * bits % 8) & most;
                if bits < 8 && form.model != Model::Palette { value * 255 / most } else { value }
            }
        };
        bytes.extend(value.to_le_bytes().into_iter().take(form.sample_type.bytes()));
    }
    Ok(bytes)
}

/// Copies a plane's samples, of `size` bytes each, to every `stride`th sample of `pixels`.
pub fn scatter(plane: &[u8], size: usize, pixels: &mut [u8], stride: usize) {
    fn copy<const SIZE: usize>(plane: &[u8], pixels: &mut [u8], stride: usize) {
        let targets = pixels.as_chunks_mut::<SIZE>().0.iter_mut().step_by(stride);
        targets.zip(plane.as_chunks().0).for_each(|(target, sample)| *target = *sample);
    }
    match size {
        _ if stride == 1 => pixels[..plane.len()].copy_from_slice(plane),
        1 => copy::<1>(plane, pixels, stride),
        2 => copy::<2>(plane, pixels, stride),
        _ => copy::<4>(plane, pixels, stride),
    }
}
