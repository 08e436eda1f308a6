//! The methods other than `palm` that the attempt under way uses.

use std::cell::RefCell;

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::attempt::{sixteen, with_attempt};
use super::records::{Packed, readable};
use super::{Answer, typed, with_networks};
use crate::capture::{Attempt, Capture};
use crate::frame::Frame;
use crate::gallery::{Id, Name};
use crate::hand::Networks;
use crate::methods::{Matcher, Models};
use crate::panel::{Panel, Reading};
use crate::{Error, Input, Sample};

thread_local! {
    static CHOSEN: RefCell<Option<(Panel, Vec<Reading>)>> = RefCell::default();
}

pub fn forget() {
    CHOSEN.set(None);
}

/// A method, or the choice of several, as a settings control describes it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MethodInfo {
    name: String,
    summary: &'static str,
    /// Of the first, which decides.
    calibrated: bool,
    reveals_picture: bool,
}

fn panel(methods: &str, model: Option<Vec<u8>>) -> crate::Result<Panel> {
    Panel::new(methods, model.as_deref().map(Models::from_bytes).transpose()?)
}

fn describe(panel: &Panel, summary: &'static str) -> Answer<Ts<MethodInfo>> {
    let (name, calibrated) = (panel.name().into(), panel.calibrated().next() == Some(true));
    typed(MethodInfo { name, summary, calibrated, reveals_picture: panel.reveals_picture() })
}

#[wasm_bindgen(js_name = listMethods)]
pub fn list_methods() -> Answer<Vec<Ts<MethodInfo>>> {
    Matcher::all().iter().map(|matcher| describe(&panel(&matcher.name(), None)?, matcher.about().summary)).collect()
}

/// Checks a choice of methods, and that the model is for them.
#[wasm_bindgen(js_name = describeMethods)]
pub fn describe_methods(methods: &str, model: Option<Vec<u8>>) -> Answer<Ts<MethodInfo>> {
    describe(&panel(methods, model)?, "")
}

/// Call it after `beginAttempt`. It says whether the choice is anything other than `palm`.
#[wasm_bindgen(js_name = useMethods)]
pub fn use_methods(methods: &str, model: Option<Vec<u8>>) -> Answer<bool> {
    let panel = panel(methods, model)?;
    if panel.is_plain() {
        return Ok(false);
    }
    with_attempt(|attempt| Ok(attempt.capture().map(Capture::keep_stills).ok()))?;
    CHOSEN.set(Some((panel, Vec::new())));
    Ok(true)
}

/// None if no methods were chosen.
pub fn add_still(frame: &Frame) -> Option<Answer<()>> {
    CHOSEN.with_borrow_mut(|chosen| {
        let (panel, readings) = chosen.as_mut()?;
        Some(with_networks(|networks| {
            readings.push(panel.read(&Sample::new(frame, Input::Hand, Some(networks)))?);
            if !panel.takes_palm(frame) {
                return Ok(());
            }
            let palm = with_attempt(|attempt| Ok(attempt.add_still(networks, frame)?));
            if panel.needs_palm() { palm } else { Ok(()) }
        }))
    })
}

fn with_readings<T>(work: impl FnOnce(&Panel, &[Reading], &mut Attempt, &Networks) -> Answer<T>) -> Answer<T> {
    let (panel, mut readings) = CHOSEN.take().ok_or(Error::Invalid("no methods were chosen".into()))?;
    with_networks(|networks| {
        with_attempt(|attempt| {
            if let Ok(capture) = attempt.capture() {
                readings = panel.read_stills(capture.take_stills(), networks)?;
            }
            work(&panel, &readings, attempt, networks)
        })
    })
}

#[wasm_bindgen(js_name = enrolWithMethods)]
pub fn enrol_with_methods(name: &str, random: &[u8], now: f64, skipped_poses: Vec<String>) -> Answer<Ts<Packed>> {
    with_readings(|panel, readings, attempt, _| {
        let id = Id::from_random(sixteen(random)?);
        let mut enrolment = panel.enrol(id, Name::new(name)?, now as u64, readings, attempt.probe().ok())?;
        enrolment.skipped_poses = skipped_poses;
        typed(Packed::from(&enrolment))
    })
}

/// Decides between the `candidates`. A method with no model may train on the `gallery`.
#[wasm_bindgen(js_name = compareWithMethods)]
pub fn compare_with_methods(candidates: Vec<Uint8Array>, gallery: Vec<Uint8Array>) -> Answer<()> {
    let (candidates, gallery) = (readable(&candidates)?, readable(&gallery).unwrap_or_default());
    with_readings(|panel, readings, attempt, networks| {
        let judge = panel.judge(&Vec::from_iter(&gallery), Some(networks))?;
        let ruling = judge.decide(readings, attempt.probe().ok(), &Vec::from_iter(&candidates), attempt.threshold())?;
        attempt.accept(ruling, candidates);
        Ok(())
    })
}
