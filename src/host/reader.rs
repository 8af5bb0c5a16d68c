//! A [`Blob`] as a seekable stream, so that one page of a large file is read without the rest.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use super::Blob;

/// Each read crosses to another thread, so small ones are batched.
const BUFFER_BYTES: usize = 1 << 16;

impl Blob {
    pub fn reader(&self) -> impl BufRead + Seek + use<> {
        BufReader::with_capacity(BUFFER_BYTES, Cursor { blob: self.clone(), position: 0 })
    }
}

struct Cursor {
    blob: Blob,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.blob.size().saturating_sub(self.position).min(buffer.len() as u64);
        if count > 0 {
            self.blob.read_at(self.position, &mut buffer[..count as usize])?;
        }
        self.position += count;
        Ok(count as usize)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.blob.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
