//! Files that the engine makes: synthetic hands, and the networks.

use wasm_bindgen::prelude::*;

use super::Answer;
use crate::Error;
use crate::frame::png;
use crate::hand::landmarks::package::{SOURCES, Source};
use crate::hand::{Networks, Side};
use crate::synth::{Person, Shot};

/// A PNG file of a synthetic person's open palm.
#[wasm_bindgen(js_name = samplePhoto)]
pub fn sample_photo(person: u32, left: bool, shot: u32) -> Vec<u8> {
    let hand = Person::new(person.into()).hand(if left { Side::Left } else { Side::Right });
    png(hand.render(&Shot::new(shot.into())).frame.pixels().clone())
}

/// Each network's file name, and that of the file in `@mediapipe/hands` that it is made from.
#[wasm_bindgen(js_name = networkSources, unchecked_return_type = "[string, string][]")]
pub fn network_sources() -> Vec<js_sys::Array> {
    let pair = |(name, source): (&&str, &Source)| js_sys::Array::of2(&(*name).into(), &source.file.into());
    Networks::FILES.iter().zip(&SOURCES).map(pair).collect()
}

/// Makes the network at this place in `networkSources` from its source's bytes.
#[wasm_bindgen(js_name = convertNetwork)]
pub fn convert_network(place: usize, source: &[u8]) -> Answer<Vec<u8>> {
    Ok(SOURCES.get(place).ok_or(Error::Invalid("there is no such network".into()))?.convert(source)?)
}
