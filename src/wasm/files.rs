//! Image files, and synthetic hands as image files.

use std::io::Cursor;

use wasm_bindgen::prelude::*;

use super::Answer;
use crate::Error;
use crate::frame::Frame;
use crate::hand::Side;
use crate::synth::{Person, Shot};

#[wasm_bindgen(js_name = addFile)]
pub fn add_file(bytes: Vec<u8>) -> Answer<()> {
    let frame = Frame::decode(&bytes)?;
    drop(bytes);
    super::attempt::add_still(&frame)
}

/// A PNG file of a synthetic person's open palm.
#[wasm_bindgen(js_name = samplePhoto)]
pub fn sample_photo(person: u32, left: bool, shot: u32) -> Answer<Vec<u8>> {
    let hand = Person::new(person.into()).hand(if left { Side::Left } else { Side::Right });
    let mut file = Cursor::new(Vec::new());
    let written = hand.render(&Shot::new(shot.into())).frame.pixels().write_to(&mut file, image::ImageFormat::Png);
    written.map_err(|cause| Error::Invalid(cause.to_string()))?;
    Ok(file.into_inner())
}
