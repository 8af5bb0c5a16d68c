//! The host of a native build: bytes in memory, and tasks on the calling thread.

use std::sync::{Arc, LazyLock};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Progress, Task};
use crate::Result;

/// Bytes that are cheap to clone, and are read piece by piece. Clones are equal to each other.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<u8>", into = "Vec<u8>")]
pub struct Blob(Arc<Vec<u8>>);

impl Blob {
    pub fn size(&self) -> u64 {
        self.0.len() as u64
    }

    /// Fills the buffer with the bytes from `offset` on.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        std::io::Read::read_exact(&mut self.0.get(offset as usize..).unwrap_or_default(), buffer)
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl From<Blob> for Vec<u8> {
    fn from(blob: Blob) -> Self {
        Arc::unwrap_or_clone(blob.0)
    }
}

/// For `#[serde(with)]` on a vector of samples.
pub mod bulk {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::raster::Sample;

    pub fn serialize<T: Sample, S: Serializer>(samples: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        samples.serialize(serializer)
    }

    pub fn deserialize<'de, T: Sample, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        Vec::deserialize(deserializer)
    }
}

/// Runs a task wherever a core is free.
pub async fn delegate<T: Task>(task: T) -> Result<T::Output> {
    task.run().await
}

/// How many tasks that each need so many bytes of memory can run beside the caller.
pub fn helpers(_: usize) -> usize {
    0
}

pub fn report(_: &Progress) {}

/// Milliseconds since some fixed moment.
pub fn now() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64() * 1000.0
}
