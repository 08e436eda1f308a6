//! The attempt that is under way. There is one at a time.

use std::cell::RefCell;

use js_sys::Uint8Array;
use rand::SeedableRng;
use rand_pcg::Pcg64;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::records::{Packed, readable};
use super::{Answer, typed, with_networks};
use crate::Error;
use crate::capture::{self, Attempt, Capture, Guidance, Outcome, Pose, VideoFrame};
use crate::frame::Frame;
use crate::gallery::{Enrolment, Id, Index, Name};
use crate::score::Score;

thread_local! {
    static ATTEMPT: RefCell<Option<Attempt>> = RefCell::default();
    static INDEX: RefCell<Index> = RefCell::default();
}

pub fn with_attempt<T>(work: impl FnOnce(&mut Attempt) -> Answer<T>) -> Answer<T> {
    ATTEMPT.with_borrow_mut(|attempt| work(attempt.as_mut().ok_or(Error::Invalid("no attempt is under way".into()))?))
}

pub fn sixteen(random: &[u8]) -> Answer<[u8; 16]> {
    Ok(random.try_into().map_err(|_| Error::Invalid("16 random bytes are needed".into()))?)
}

#[wasm_bindgen(js_name = beginAttempt)]
pub fn begin_attempt(camera: bool, enrolling: bool, false_match_rate: Option<f64>) -> Answer<()> {
    let threshold = false_match_rate.map_or(Ok(Score::DEFAULT_THRESHOLD), Score::for_false_match_rate)?;
    let capture = camera.then(if enrolling { Capture::for_enrolment } else { Capture::for_recognition });
    end_attempt();
    ATTEMPT.set(Some(Attempt::new(capture, threshold)));
    Ok(())
}

/// Drops the attempt and the palm that it holds.
#[wasm_bindgen(js_name = endAttempt)]
pub fn end_attempt() {
    ATTEMPT.set(None);
    #[cfg(feature = "full")]
    super::methods::forget();
}

#[wasm_bindgen(js_name = frameSize)]
pub fn frame_size() -> Answer<u32> {
    with_attempt(|attempt| Ok(attempt.capture()?.frame_size()))
}

#[wasm_bindgen]
pub fn step(width: u32, height: u32, rgba: &[u8], scale: f32, time: f64) -> Answer<Ts<Guidance>> {
    let video = VideoFrame { frame: &Frame::from_rgba(width, height, rgba)?, scale, time };
    with_networks(|networks| with_attempt(|attempt| typed(attempt.capture()?.step(networks, &video)?)))
}

pub fn add_still(frame: &Frame) -> Answer<()> {
    #[cfg(feature = "full")]
    if let Some(added) = super::methods::add_still(frame) {
        return added;
    }
    with_networks(|networks| with_attempt(|attempt| Ok(attempt.add_still(networks, frame)?)))
}

#[wasm_bindgen(js_name = addPixels)]
pub fn add_pixels(width: u32, height: u32, rgba: &[u8]) -> Answer<()> {
    add_still(&Frame::from_rgba(width, height, rgba)?)
}

/// Checks that enough poses are left for a movement check, and gives the names of those left out.
#[wasm_bindgen(js_name = skipPoses)]
pub fn skip_poses(poses: Vec<Ts<Pose>>) -> Answer<Vec<String>> {
    let poses = poses.iter().map(Ts::to_rust).collect::<Result<Vec<_>, _>>()?;
    capture::allowed_poses(|pose| poses.contains(&pose))?;
    Ok(poses.into_iter().map(Pose::name).collect())
}

#[wasm_bindgen]
pub fn enrol(name: &str, random: &[u8], now: f64, skipped_poses: Vec<String>) -> Answer<Ts<Packed>> {
    with_attempt(|attempt| {
        let id = Id::from_random(sixteen(random)?);
        let mut enrolment = Enrolment::new(id, Name::new(name)?, now as u64, attempt.probe()?)?;
        enrolment.skipped_poses = skipped_poses;
        typed(Packed::from(&enrolment))
    })
}

#[wasm_bindgen]
pub fn verify(claimed: Vec<Uint8Array>) -> Answer<()> {
    with_attempt(|attempt| Ok(attempt.verify(readable(&claimed)?)?))
}

/// Starts the index anew, as `extendIndex` would an empty one.
#[wasm_bindgen(js_name = setIndex)]
pub fn set_index(ids: Vec<String>, sketches: Vec<Uint8Array>) -> Vec<String> {
    INDEX.take();
    extend_index(ids, sketches)
}

/// Gives back the ids whose sketches cannot be read. The search goes on without them.
#[wasm_bindgen(js_name = extendIndex)]
pub fn extend_index(ids: Vec<String>, sketches: Vec<Uint8Array>) -> Vec<String> {
    INDEX.with_borrow_mut(|index| {
        let mut insert = |id: &str, sketch: &Uint8Array| index.insert(id.to_owned().try_into()?, &sketch.to_vec());
        ids.into_iter().zip(sketches).filter(|(id, sketch)| insert(id, sketch).is_err()).map(|(id, _)| id).collect()
    })
}

fn as_text(ids: Vec<Id>) -> Vec<String> {
    ids.into_iter().map(String::from).collect()
}

#[wasm_bindgen]
pub fn search() -> Answer<Vec<String>> {
    INDEX.with_borrow(|index| with_attempt(|attempt| Ok(as_text(attempt.search(index)?))))
}

#[wasm_bindgen]
pub fn offer(records: Vec<Uint8Array>) -> Answer<Vec<String>> {
    with_attempt(|attempt| Ok(as_text(attempt.offer(readable(&records).unwrap_or_default())?)))
}

#[wasm_bindgen(js_name = checkMovement)]
pub fn check_movement(random: &[u8]) -> Answer<bool> {
    let mut seed = [0; 32];
    seed[..16].copy_from_slice(&sixteen(random)?);
    with_attempt(|attempt| Ok(attempt.check_movement(&mut Pcg64::from_seed(seed))?))
}

#[wasm_bindgen]
pub fn outcome() -> Answer<Ts<Outcome>> {
    with_attempt(|attempt| typed(attempt.outcome()?))
}

#[wasm_bindgen(js_name = clearsGuesses)]
pub fn clears_guesses() -> Answer<bool> {
    with_attempt(|attempt| Ok(attempt.clears_guesses()))
}

#[wasm_bindgen]
pub fn renewed() -> Answer<Option<Ts<Packed>>> {
    with_attempt(|attempt| attempt.renewed().map(|enrolment| typed(Packed::from(&enrolment))).transpose())
}

#[wasm_bindgen(js_name = addRoom)]
pub fn add_room(record: &[u8]) -> Answer<Ts<Packed>> {
    let mut enrolment = Enrolment::from_bytes(record)?;
    with_attempt(|attempt| Ok(attempt.add_room(&mut enrolment)?))?;
    typed(Packed::from(&enrolment))
}
