//! Values that are kept for each slice, as far as memory allows.

use std::rc::Rc;

use crate::Result;

const BUDGET_BYTES: usize = 384 << 20;

/// Keeps the first values that fit, and the one made last. Work sweeps through a stack in order,
/// so dropping the oldest instead would miss every time.
pub struct SliceCache<T> {
    kept: Vec<(usize, Rc<T>)>,
    capacity: usize,
}

impl<T> SliceCache<T> {
    pub fn new(bytes_each: usize) -> Self {
        Self { kept: Vec::new(), capacity: (BUDGET_BYTES / bytes_each).max(1) }
    }

    pub async fn get(&mut self, slice: usize, make: impl AsyncFnOnce() -> Result<T>) -> Result<Rc<T>> {
        if let Some((_, value)) = self.kept.iter().find(|(kept, _)| *kept == slice) {
            return Ok(value.clone());
        }
        self.kept.truncate(self.capacity - 1);
        let value = Rc::new(make().await?);
        self.kept.push((slice, value.clone()));
        Ok(value)
    }
}
