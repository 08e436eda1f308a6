//! A class's hands, for the Lab.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Answer, Networks, typed};
use crate::eval::Manifest;
use crate::frame::Frame;
use crate::lab::Participant;
use crate::{Input, lab};

#[wasm_bindgen]
pub struct Collection(lab::Collection, Networks);

#[wasm_bindgen]
impl Collection {
    #[wasm_bindgen(constructor)]
    pub fn new(networks: &Networks) -> Self {
        Self(lab::Collection::default(), networks.clone())
    }

    pub fn add(&mut self, participant: Ts<Participant>, file: &[u8]) -> Answer<()> {
        Ok(self.0.add(participant.to_rust()?, &self.1.sample(&Frame::decode(file)?, Input::Hand))?)
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn manifest(&self) -> Answer<Ts<Manifest>> {
        typed(self.0.manifest())
    }

    pub fn features(&self, entry: usize) -> Answer<Vec<u8>> {
        Ok(self.0.features(entry)?.into())
    }

    pub fn file(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    pub fn merge(&mut self, file: &[u8]) -> Answer<Vec<String>> {
        Ok(self.0.merge(file)?)
    }
}
