//! Thermal files for the thermal page: what they are, the hand in them, and synthetic ones.

use std::cell::RefCell;

use image::DynamicImage;
use serde::Serialize;
use serde_bytes::ByteBuf;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::classroom::Classroom;
use super::{Answer, typed};
use crate::frame::thermal::{Alignment, Role, Thermogram};
use crate::frame::{Frame, png};
use crate::hand::Side;
use crate::hand::thermal::Findings;
use crate::synth::{Person, Shot, Warmth};
use crate::{Error, Input, Observer};

/// The stages that the page shows.
const KEYS: [&str; 5] = ["visible-outline", "thermal", "thermal-threshold", "thermal-hand", "thermal-mask"];
/// Larger photos are shown no larger.
const LONGEST_SIDE: u32 = 960;

#[derive(Serialize, Tsify)]
pub struct Examined {
    findings: Findings,
    /// PNG files under their stages' keys.
    #[tsify(type = "[string, Uint8Array][]")]
    pictures: Vec<(&'static str, ByteBuf)>,
    /// The bytes of a `Float32Array` of the thermal image's rows.
    #[tsify(type = "Uint8Array")]
    values: ByteBuf,
    /// From cold to hot, over the findings' span.
    palette: Vec<[u8; 3]>,
}

#[derive(Default)]
struct Pictures(RefCell<Vec<(&'static str, ByteBuf)>>);

impl Observer for Pictures {
    fn picture(&self, key: &'static str, picture: DynamicImage) {
        if KEYS.contains(&key) {
            let is_large = key != "thermal-mask" && picture.width().max(picture.height()) > LONGEST_SIDE;
            let shown = if is_large { picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE) } else { picture };
            self.0.borrow_mut().push((key, png(shown).into()));
        }
    }
}

/// A thermal file, with the photo that was taken with it unless it holds its own or has none.
pub fn read(thermal: &[u8], photo: Option<Vec<u8>>, calibration: Option<Vec<u8>>) -> Answer<Frame> {
    let frame = match photo {
        Some(photo) => Frame::decode(&photo)?.paired(Thermogram::decode(thermal)?)?,
        None => match Frame::decode(thermal)? {
            frame if frame.thermal().is_some() => frame,
            _ => Thermogram::decode(thermal)?.into(),
        },
    };
    let calibration = calibration.map(|file| Alignment::from_json(&file)).transpose()?;
    Ok(calibration.into_iter().try_fold(frame, Frame::calibrated)?)
}

#[wasm_bindgen(js_name = thermalRole)]
pub fn thermal_role(file: &[u8]) -> Answer<Ts<Role>> {
    typed(Role::of(file)?)
}

#[wasm_bindgen]
impl Classroom {
    #[wasm_bindgen(js_name = examineThermal)]
    pub fn examine_thermal(
        &self,
        thermal: &[u8],
        photo: Option<Vec<u8>>,
        calibration: Option<Vec<u8>>,
    ) -> Answer<Ts<Examined>> {
        let (frame, pictures) = (read(thermal, photo, calibration)?, Pictures::default());
        let findings = Findings::of(&self.networks.sample(&frame, Input::Hand).observed_by(&pictures));
        let (findings, thermal) = findings.zip(frame.thermal()).ok_or_else(|| Thermogram::missing_from(&frame))?;
        if findings.registration.is_none() && !frame.is_thermal_alone() {
            pictures.picture("visible-outline", frame.pixels().clone().into());
        }
        let values = bytemuck::cast_slice::<_, u8>(thermal.image.values().values()).to_vec().into();
        typed(Examined { findings, pictures: pictures.0.take(), values, palette: Thermogram::PALETTE.into() })
    }
}

#[wasm_bindgen(js_name = thermalCsv)]
pub fn thermal_csv(thermal: &[u8]) -> Answer<String> {
    let unknown = || Error::Invalid("this file's values are in no known unit".into());
    Ok(Thermogram::decode(thermal)?.to_csv().ok_or_else(unknown)?)
}

#[derive(Serialize, Tsify)]
pub struct SamplePair {
    #[tsify(type = "Uint8Array")]
    photo: ByteBuf,
    #[tsify(type = "Uint8Array")]
    thermal: ByteBuf,
}

/// Two PNG files of the back of a synthetic person's hand. `chill` runs from 0 for warm fingers to 1 for the table's cold.
#[wasm_bindgen(js_name = samplePair)]
pub fn sample_pair(person: u32, day: u32, chill: f32) -> Answer<Ts<SamplePair>> {
    let shot = Shot::new(day.into()).on_table();
    // The little finger cools first, and the thumb last.
    let cold = [1.0, 1.05, 1.1, 1.15, 1.3].map(|pace| (pace * chill).clamp(0.0, 1.0));
    let warmth = Warmth { cold, ..Warmth::new(day.into(), 1, &shot) };
    let pair = Person::new(person.into()).hand(Side::Right).render_pair(&shot, &warmth);
    typed(SamplePair {
        thermal: png(pair.centikelvin()).into(),
        photo: png(pair.visible.frame.pixels().clone()).into(),
    })
}
