//! Lets a worker run the tasks that another one delegates.

use std::any::type_name;

use wasm_bindgen::prelude::*;

use super::host::consume;
use super::to_js;
use crate::Result;
use crate::fuse::{focus, input, multimodal, paper};
use crate::host::Task;

#[wasm_bindgen(js_name = runTask)]
pub async fn run_task(name: String, task: JsValue) -> Result<JsValue> {
    macro_rules! dispatch {
        ($($task:ty,)*) => {
            $(if name == type_name::<$task>() {
                return Ok(to_js(&consume::<$task>(task)?.run().await?));
            })*
        };
    }
    dispatch![
        input::Place,
        focus::survey::TakeSurvey,
        focus::blend::Cut,
        multimodal::sensor::ReadSensor,
        paper::Share,
    ];
    unreachable!("{name} is not in the list of tasks")
}
