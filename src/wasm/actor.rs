//! The synthetic hand behind `palmaris/testing`.

use tsify::Ts;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::Answer;
use crate::Error;
use crate::capture::{Instruction, Pose};
use crate::hand::Side;
use crate::synth::{Hand, Person, Shot};

#[wasm_bindgen]
#[derive(Default)]
pub struct Actor(Option<(Hand, Shot)>);

#[wasm_bindgen]
impl Actor {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The person and the shot are those of `samplePhoto`.
    pub fn cast(&mut self, person: u32, left: bool, shot: u32) {
        let hand = Person::new(person.into()).hand(if left { Side::Left } else { Side::Right });
        self.0 = Some((hand, Shot::new(shot.into())));
    }

    /// The hand `share` of the way into a pose, held as an enrolment's instruction asks.
    pub fn frame(&self, pose: Ts<Pose>, share: f32, instruction: Ts<Instruction>) -> Answer<ImageData> {
        let (hand, shot) = self.0.as_ref().ok_or(Error::Invalid("nobody was cast".into()))?;
        let frame = hand.render(&shot.obeying(instruction.to_rust()?).moved_into(pose.to_rust()?, share)).frame;
        let rgba: Vec<u8> = frame.pixels().pixels().flat_map(|&image::Rgb([r, g, b])| [r, g, b, 255]).collect();
        let image = ImageData::new_with_u8_clamped_array(Clamped(&rgba), frame.width() as u32);
        Ok(image.map_err(|_| Error::Invalid("a fake camera needs a browser".into()))?)
    }
}
