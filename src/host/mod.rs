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

use futures_util::{Stream, StreamExt, stream};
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
    // One task waits in line, so that no worker idles while its last output is being used.
    stream::iter(tasks).map(delegate).buffered(helpers(bytes_each) + 1)
}
