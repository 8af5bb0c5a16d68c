//! The only code that knows of JavaScript. Every export runs in a worker; `www/engine` calls them.

pub mod decoders;
mod files;
mod fuse;
pub mod host;
mod segment;
mod tasks;

use std::cell::Cell;
use std::thread::LocalKey;

use serde::{Serialize, de::DeserializeOwned};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Error, ErrorCode, Result};

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// A seed from the system's entropy.
#[wasm_bindgen(js_name = randomSeed)]
pub fn random_seed() -> u32 {
    getrandom::u32().expect("every supported host has crypto.getRandomValues")
}

/// Drops what a session kept, so that this worker can serve another.
#[wasm_bindgen]
pub fn forget() {
    drop((files::VIEWED.take(), fuse::FUSER.take(), segment::SEGMENTER.take()));
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        to_js(&error)
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("every type that crosses is plain data")
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| Error::new(ErrorCode::BadInput, format!("An argument is not valid: {error}")))
}

/// A typed argument.
fn take<T: Tsify + DeserializeOwned>(argument: Ts<T>) -> Result<T> {
    from_js(argument.into())
}

fn take_all<T: Tsify + DeserializeOwned>(arguments: Vec<Ts<T>>) -> Result<Vec<T>> {
    arguments.into_iter().map(take).collect()
}

/// A typed result.
fn give<T: Tsify + Serialize>(result: &T) -> Ts<T> {
    Ts::new_unchecked(to_js(result))
}

/// Options come as JSON, so that a misspelt or mistyped one is refused by name.
fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    let refuse =
        |cause: String| Error::new(ErrorCode::BadOption, format!("An option is not valid: {cause}."));
    let value: serde_json::Value = serde_json::from_str(json).map_err(|error| refuse(error.to_string()))?;
    serde_path_to_error::deserialize(value).map_err(|error| refuse(error.to_string()))
}

/// Where a session's worker keeps its state between calls.
type Kept<T> = LocalKey<Cell<Option<T>>>;

/// Runs `work` on the kept state, which `open` makes first if this worker has none. The state is
/// only a cache: a session whose worker was ended carries on in a new one.
async fn with_kept<T, R>(
    kept: &'static Kept<T>,
    open: impl AsyncFnOnce() -> Result<T>,
    work: impl AsyncFnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let mut state = match kept.take() {
        Some(state) => state,
        None => open().await?,
    };
    let result = work(&mut state).await;
    kept.set(Some(state));
    result
}
