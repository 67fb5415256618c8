//! A task of the engine, with the way to hand its result to JavaScript.

use wasm_bindgen::prelude::*;

use super::convert::to_js;
use super::jobs::run_slice;
use crate::base::error::Result;
use crate::base::task::{Pace, Standing, Task};

trait Erased: Send {
    fn step(&mut self) -> Result<()>;
    fn is_done(&self) -> bool;
    fn standing(&self) -> Standing;
    fn finish(self: Box<Self>) -> Result<Vec<JsValue>>;
}

impl<T: Send> Erased for (Task<T>, fn(T) -> Vec<JsValue>) {
    fn step(&mut self) -> Result<()> {
        self.0.step()
    }

    fn is_done(&self) -> bool {
        self.0.is_done()
    }

    fn standing(&self) -> Standing {
        self.0.standing()
    }

    fn finish(self: Box<Self>) -> Result<Vec<JsValue>> {
        self.0.finish().map(self.1)
    }
}

#[wasm_bindgen]
pub struct Working(Box<dyn Erased>);

impl Working {
    pub fn new<T: Send + 'static, Work: Future<Output = Result<T>> + Send + 'static>(
        start: impl FnOnce(Pace) -> Work,
        convert: fn(T) -> Vec<JsValue>,
    ) -> Self {
        Self(Box::new((Task::new(start), convert)))
    }
}

#[wasm_bindgen]
impl Working {
    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    /// Returns how far it has come.
    pub fn advance(&mut self, milliseconds: f64) -> Result<JsValue> {
        run_slice(milliseconds, || self.0.step().map(|()| self.0.is_done()))?;
        Ok(to_js(&Vec::from_iter(Some(self.0.standing()).filter(|it| !it.stage.is_empty()))))
    }

    pub fn finish(self) -> Result<Vec<JsValue>> {
        self.0.finish()
    }
}
