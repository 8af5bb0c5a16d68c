//! The numbers that a TIFF image stores, whatever they mean.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::{TiffError, TiffResult};

use super::Address;
use super::directory::{Container, Directory, Patch, tag};
use super::form::{Form, Model};
use crate::host::Blob;
use crate::raster::codec::{MAX_BYTES, cut_short, damaged, unsupported};
use crate::raster::{SampleType, Samples};
use crate::{Error, Result};

/// A file as the `tiff` crate is shown it: its first page is the wanted one, and is plain grey
/// bands. The crate then also decompresses the palettes and the packed depths that it would refuse.
struct Patched<R> {
    stream: R,
    position: u64,
    patches: Vec<Patch>,
    /// For the fill order of fax machines and some scanners.
    reverses_bits: bool,
}

impl<R: Read> Read for Patched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let span = self.position..self.position + count as u64;
        for (start, bytes) in &self.patches {
            for (at, &byte) in (*start..).zip(bytes).filter(|(at, _)| span.contains(at)) {
                buffer[(at - span.start) as usize] = byte;
            }
        }
        if self.reverses_bits {
            buffer[..count].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        self.position = span.end;
        Ok(count)
    }
}

impl<R: Seek> Seek for Patched<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match to {
            // A relative seek keeps the stream's buffer, from one small strip to the next.
            SeekFrom::Start(at) => self.stream.seek_relative(at.wrapping_sub(self.position) as i64)?,
            _ => drop(self.stream.seek(to)?),
        }
        self.position = self.stream.stream_position()?;
        Ok(self.position)
    }
}

fn refuse(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => cut_short(),
        TiffError::UnsupportedError(error) => unsupported(format!("This form of TIFF ({error})")),
        _ => damaged(error),
    }
}

/// Interleaved samples, of the form's sample type.
pub fn read(
    blob: &Blob,
    container: &mut Container,
    directory: &Directory,
    form: &Form,
    at: Address,
) -> Result<Samples> {
    let count = form.width * form.height * form.samples;
    if let Some(start) = form.plain_start {
        let mut samples = Samples::zeros(form.sample_type, count);
        let start = start + u64::from(at.index) * form.stored_bytes();
        blob.read_at(start, samples.bytes_mut()).map_err(|_| cut_short())?;
        if container.big_endian {
            samples.bytes_mut().chunks_exact_mut(form.sample_type.bytes()).for_each(<[u8]>::reverse);
        }
        return Ok(samples);
    }

    let mut patches = vec![container.patch_first(at.directory)];
    patches.extend(container.patch(directory, tag::PHOTOMETRIC, 1));
    let is_packed = !form.bits.is_multiple_of(8);
    if is_packed {
        patches.extend(container.patch(directory, tag::BITS, 1));
        for tag in [tag::WIDTH, tag::TILE_WIDTH] {
            let bits = container.number(directory, tag).unwrap_or(0) * form.bits as u64;
            patches.extend(container.patch(directory, tag, bits));
        }
    }
    // The crate misjudges the bottom tiles of every plane but the first, unless they are whole.
    let tile_height = container.number(directory, tag::TILE_HEIGHT).filter(|_| form.is_planar);
    let height = form.height.next_multiple_of(tile_height.unwrap_or(1) as usize);
    patches.extend(container.patch(directory, tag::HEIGHT, height as u64));
    let stream = Patched { stream: blob.reader(), position: 0, patches, reverses_bits: false };
    let reverses_bits = container.number(directory, tag::FILL_ORDER) == Some(2);
    let samples = narrow(decompress(stream, reverses_bits).map_err(refuse)?)?;
    let samples = if is_packed { unpack(samples.bytes(), form) } else { samples };
    if samples.sample_type() != form.sample_type
        || samples.bytes().len() != count / form.height * height * form.sample_type.bytes()
    {
        return Err(damaged("its pixels do not match its header"));
    }
    Ok(if form.is_planar { interleave(&samples, form) } else { samples })
}

fn decompress(stream: Patched<impl Read + Seek>, reverses_bits: bool) -> TiffResult<DecodingResult> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (MAX_BYTES as usize, MAX_BYTES as usize);
    let mut decoder = Decoder::new(stream)?.with_limits(limits);
    decoder.inner().reverses_bits = reverses_bits;
    let mut result = DecodingResult::U8(Vec::new());
    decoder.read_image_to_buffer(&mut result)?;
    Ok(result)
}

fn narrow(result: DecodingResult) -> Result<Samples> {
    fn exactly<A, B: TryFrom<A>>(values: Vec<A>) -> Result<Vec<B>> {
        let values: Option<Vec<B>> = values.into_iter().map(|value| value.try_into().ok()).collect();
        values.ok_or_else(|| unsupported("A TIFF with whole numbers past 32 bits"))
    }
    Ok(match result {
        DecodingResult::U8(values) => values.into(),
        DecodingResult::U16(values) => values.into(),
        DecodingResult::U32(values) => values.into(),
        DecodingResult::I16(values) => values.into(),
        DecodingResult::I32(values) => values.into(),
        DecodingResult::F32(values) => values.into(),
        DecodingResult::I8(values) => Samples::I16(exactly(values)?),
        DecodingResult::U64(values) => Samples::U32(exactly(values)?),
        DecodingResult::I64(values) => Samples::I32(exactly(values)?),
        DecodingResult::F16(values) => Samples::F32(values.iter().map(|value| value.to_f32()).collect()),
        DecodingResult::F64(values) => Samples::F32(values.iter().map(|&value| value as f32).collect()),
    })
}

/// Samples of under 8 bits are scaled to 255, unless they index a palette. Deeper ones keep their units.
fn unpack(bytes: &[u8], form: &Form) -> Samples {
    let (bits, most) = (form.bits, (1_u32 << form.bits) - 1);
    let values = bytes.chunks_exact((form.width * bits).div_ceil(8)).flat_map(|row| {
        (0..form.width).map(move |x| {
            let byte = |index: usize| u32::from(row.get(x * bits / 8 + index).copied().unwrap_or(0));
            (byte(0) << 16 | byte(1) << 8 | byte(2)) >> (24 - bits - x * bits % 8) & most
        })
    });
    match form.sample_type {
        SampleType::U8 if form.model == Model::Palette => {
            Samples::U8(values.map(|value| value as u8).collect())
        }
        SampleType::U8 => Samples::U8(values.map(|value| (value * 255 / most) as u8).collect()),
        _ => Samples::U16(values.map(|value| value as u16).collect()),
    }
}

fn interleave(planes: &Samples, form: &Form) -> Samples {
    let (bytes, size, count) = (planes.bytes(), form.sample_type.bytes(), form.samples);
    let mut samples = Samples::zeros(form.sample_type, form.width * form.height * count);
    for (index, plane) in bytes.chunks_exact(bytes.len() / count).enumerate() {
        scatter(plane, size, &mut samples.bytes_mut()[index * size..], count);
    }
    samples
}

/// Copies a plane's samples, of `size` bytes each, to every `stride`th sample of `pixels`.
pub fn scatter(plane: &[u8], size: usize, pixels: &mut [u8], stride: usize) {
    fn copy<const SIZE: usize>(plane: &[u8], pixels: &mut [u8], stride: usize) {
        let targets = pixels.as_chunks_mut::<SIZE>().0.iter_mut().step_by(stride);
        targets.zip(plane.as_chunks().0).for_each(|(target, sample)| *target = *sample);
    }
    match size {
        1 => copy::<1>(plane, pixels, stride),
        2 => copy::<2>(plane, pixels, stride),
        _ => copy::<4>(plane, pixels, stride),
    }
}
