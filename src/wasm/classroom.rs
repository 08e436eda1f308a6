//! The figures of the lessons.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Answer, Networks, typed};
use crate::frame::Frame;
use crate::lessons::{self, Controls, Scene};

#[wasm_bindgen]
pub struct Classroom {
    room: lessons::Classroom,
    pub(super) networks: Networks,
}

#[wasm_bindgen]
impl Classroom {
    #[wasm_bindgen(constructor)]
    pub fn new(networks: &Networks) -> Self {
        Self { room: lessons::Classroom::default(), networks: networks.clone() }
    }

    pub fn person(&mut self, seed: u32) {
        self.room.choose_person(seed.into());
    }

    pub fn photo(&mut self, file: &[u8]) -> Answer<()> {
        Ok(self.room.choose_photo(&Frame::decode(file)?, self.networks.loaded()?)?)
    }

    pub fn scene(&mut self, figure: &str, controls: Ts<Controls>) -> Answer<Ts<Scene>> {
        typed(self.room.show(figure, &controls.to_rust()?, self.networks.loaded()?)?)
    }
}
