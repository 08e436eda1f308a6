//! The lessons' figures.

use std::cell::RefCell;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Answer, typed, with_networks};
use crate::frame::Frame;
use crate::lessons::{Classroom, Controls, Scene};

thread_local! {
    static ROOM: RefCell<Classroom> = RefCell::default();
}

#[wasm_bindgen(js_name = lessonPerson)]
pub fn lesson_person(seed: u32) {
    ROOM.with_borrow_mut(|room| room.choose_person(seed.into()));
}

#[wasm_bindgen(js_name = lessonPhoto)]
pub fn lesson_photo(file: &[u8]) -> Answer<()> {
    with_networks(|networks| Ok(ROOM.with_borrow_mut(|room| room.choose_photo(&Frame::decode(file)?, networks))?))
}

#[wasm_bindgen(js_name = lessonScene)]
pub fn lesson_scene(figure: &str, controls: Ts<Controls>) -> Answer<Ts<Scene>> {
    let controls = controls.to_rust()?;
    with_networks(|networks| typed(ROOM.with_borrow_mut(|room| room.show(figure, &controls, networks))?))
}
