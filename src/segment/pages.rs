//! The decoded frames, which no setting changes.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::Result;
use crate::raster::{Frame, Raster};

/// Reads frames, and keeps the first that fit a budget. Its clones share them.
#[derive(Clone, Default)]
pub struct Pages(Rc<[OnceCell<Rc<Raster>>]>);

impl Pages {
    pub fn new(frames: &[Frame], budget_bytes: usize) -> Self {
        let fitting = frames.iter().scan(budget_bytes, |left, frame| {
            *left = left.checked_sub(frame.layout.bytes())?;
            Some(OnceCell::new())
        });
        Self(fitting.collect())
    }

    pub async fn read(&self, frames: &[Frame], slice: usize) -> Result<Rc<Raster>> {
        let place = self.0.get(slice);
        if let Some(page) = place.and_then(OnceCell::get) {
            return Ok(page.clone());
        }
        let page = Rc::new(frames[slice].read().await?);
        Ok(match place {
            Some(place) => place.get_or_init(|| page).clone(),
            None => page,
        })
    }
}
