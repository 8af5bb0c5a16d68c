//! What the algorithms need from the place where they run: file bytes, other cores, a clock and a
//! way to report progress. `native` and `wasm::host` each supply the same items.

mod progress;
mod reader;

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(not(target_arch = "wasm32"))]
pub use native::*;

#[cfg(target_arch = "wasm32")]
pub use crate::wasm::host::*;

use futures_util::{FutureExt, Stream, StreamExt, stream};
pub use progress::{Progress, Stage};
use serde::{Serialize, de::DeserializeOwned};

use crate::Result;

/// A piece of work that carries all it needs, so that any worker can do it.
/// Each one is listed in `wasm/tasks.rs`.
pub trait Task: Serialize + DeserializeOwned + 'static {
    type Output: Serialize + DeserializeOwned;

    fn run(self) -> impl Future<Output = Result<Self::Output>>;
}

/// Runs the tasks on every core and yields their outputs in task order, so that a result never
/// depends on the number of cores. A task is built only when a core is about to be free for it.
/// `bytes_each`, roughly the memory that one task needs, limits how many run at once.
pub fn in_order<T: Task>(
    tasks: impl IntoIterator<Item = T>,
    bytes_each: usize,
) -> impl Stream<Item = Result<T::Output>> + Unpin {
    overlapped(tasks.into_iter().map(delegate), bytes_each)
}

/// [`in_order`] for jobs that do their own delegating. The first ones start at once.
pub fn overlapped<Job: Future>(
    jobs: impl Iterator<Item = Job>,
    bytes_each: usize,
) -> impl Stream<Item = Job::Output> + Unpin {
    // One job waits in line, so that no worker idles while its last output is being used.
    let mut outputs = stream::iter(jobs).buffered(helpers(bytes_each) + 1).fuse();
    stream::iter(outputs.next().now_or_never().flatten()).chain(outputs)
}
