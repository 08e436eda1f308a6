//! The binding for the SDK's worker. It converts values, and decides nothing.
//!
//! The worker makes one of each struct here. The SDK calls their methods, and the free functions, by their `js_name`s,
//! with the types that are generated from these.

#[cfg(feature = "full")]
mod actor;
#[cfg(feature = "full")]
mod classroom;
#[cfg(feature = "full")]
mod collection;
#[cfg(feature = "full")]
mod files;
#[cfg(feature = "full")]
mod lab;
#[cfg(feature = "full")]
mod menu;
#[cfg(feature = "full")]
mod pair;
mod recogniser;
mod records;
mod steps;
#[cfg(feature = "full")]
mod thermal;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use crate::frame::Frame;
use crate::{Error, Input, Sample, hand};

/// What a function throws: a plain `{ code, message }`, which can cross from the worker to the page.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    code: &'static str,
    message: String,
    /// With a clash, the names in question.
    names: Option<Vec<String>>,
    /// With a wait, its seconds.
    retry_after: Option<u32>,
}

type Answer<T> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        let mut letters = text.chars();
        let message = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect();
        let (code, retry_after) = (error.code(), if let Error::Wait(seconds) = error { Some(seconds) } else { None });
        Self { code, message, retry_after, names: if let Error::Clash(names) = error { Some(names) } else { None } }
    }
}

impl From<tsify::Error> for Failure {
    fn from(error: tsify::Error) -> Self {
        Error::Invalid(error.to_string()).into()
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        serde_wasm_bindgen::to_value(&failure).unwrap_or_default()
    }
}

fn typed<T: Tsify + Serialize>(value: T) -> Answer<Ts<T>> {
    Ok(value.into_ts()?)
}

fn frame_of(image: &ImageData) -> crate::Result<Frame> {
    Frame::from_rgba(image.width(), image.height(), &image.data())
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// The hand-finding networks, which the other structs share. They come later than the wasm, and only if they are needed.
#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct Networks(Rc<OnceCell<Arc<hand::Networks>>>);

#[wasm_bindgen]
impl Networks {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn load(&self, detector: &[u8], landmarker: &[u8]) -> Answer<()> {
        self.0.set(hand::Networks::load(detector, landmarker)?.into()).ok();
        Ok(())
    }
}

impl Networks {
    fn sample<'a>(&'a self, frame: &'a Frame, input: Input) -> Sample<'a> {
        Sample::new(frame, input, self.0.get().map(Arc::as_ref))
    }

    fn loaded(&self) -> crate::Result<&Arc<hand::Networks>> {
        self.0.get().ok_or_else(|| Error::Networks("they were not loaded".into()))
    }
}
