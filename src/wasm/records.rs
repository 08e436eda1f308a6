//! Enrolments on their way to and from the browser's store.

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Answer, typed};
use crate::capture::RateLimit;
use crate::gallery::archive::{self, OnClash};
use crate::gallery::{Enrolment, Id, Name};
use crate::hand::Side;

/// One enrolled hand.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Hand {
    /// Random. A name that is deleted and enrolled again gets a new one.
    #[tsify(type = "string")]
    pub id: Id,
    #[tsify(type = "string")]
    pub name: Name,
    #[tsify(type = "'left' | 'right' | undefined")]
    pub side: Option<Side>,
    /// Milliseconds since 1970.
    pub created: u64,
    /// How many views of the palm it holds.
    pub references: usize,
    #[tsify(type = "Pose[]")]
    pub skipped_poses: Vec<String>,
    /// The methods that it was enrolled with, unless that was `palm` alone.
    pub method: Option<String>,
}

/// An enrolment and all that is stored beside it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Packed {
    hand: Hand,
    name_key: String,
    #[tsify(type = "Uint8Array")]
    sketch: ByteBuf,
    #[tsify(type = "Uint8Array")]
    enrolment: ByteBuf,
}

impl From<&Enrolment> for Packed {
    fn from(enrolment: &Enrolment) -> Self {
        let hand = Hand {
            id: enrolment.id,
            name: enrolment.name.clone(),
            side: enrolment.side(),
            created: enrolment.created,
            references: enrolment.references(),
            skipped_poses: enrolment.skipped_poses.clone(),
            method: enrolment.methods().map(String::from),
        };
        let (sketch, bytes) = (enrolment.sketch().into(), enrolment.to_bytes().into());
        Self { hand, name_key: enrolment.name.key(), sketch, enrolment: bytes }
    }
}

/// Leaves out records that cannot be read, so that the others still work, unless that is all of them.
pub fn readable(records: &[Uint8Array]) -> crate::Result<Vec<Enrolment>> {
    let read: Vec<_> = records.iter().map(|record| Enrolment::from_bytes(&record.to_vec())).collect();
    if read.iter().any(Result::is_ok) { Ok(read.into_iter().flatten().collect()) } else { read.into_iter().collect() }
}

/// Checks a name, and gives the text that all equal names share.
#[wasm_bindgen(js_name = nameKey)]
pub fn name_key(name: &str) -> Answer<String> {
    Ok(Name::new(name)?.key())
}

#[wasm_bindgen(js_name = packArchive)]
pub fn pack_archive(records: Vec<Uint8Array>) -> Vec<u8> {
    archive::pack(records.iter().map(Uint8Array::to_vec).collect::<Vec<_>>().iter().map(Vec::as_slice))
}

#[derive(Serialize, Tsify)]
pub struct Merged {
    added: Vec<Packed>,
    skipped: usize,
}

#[wasm_bindgen(js_name = mergeArchive)]
pub fn merge_archive(existing: Vec<Ts<Hand>>, bytes: &[u8], on_clash: Option<Ts<OnClash>>) -> Answer<Ts<Merged>> {
    let existing = existing.iter().map(|hand| hand.to_rust().map(|hand| (hand.id, hand.name)));
    let on_clash = on_clash.map(|choice| choice.to_rust()).transpose()?;
    let merge = archive::merge(&existing.collect::<Result<Vec<_>, _>>()?, bytes, on_clash)?;
    typed(Merged { added: merge.added.iter().map(Packed::from).collect(), skipped: merge.skipped })
}

fn guesses(stored: Option<Ts<RateLimit>>) -> RateLimit {
    stored.and_then(|stored| stored.to_rust().ok()).unwrap_or_default()
}

#[wasm_bindgen(js_name = secondsToWait)]
pub fn seconds_to_wait(stored: Option<Ts<RateLimit>>, now: f64) -> f64 {
    guesses(stored).wait(now)
}

#[wasm_bindgen(js_name = countGuess)]
pub fn count_guess(stored: Option<Ts<RateLimit>>, now: f64) -> Answer<Ts<RateLimit>> {
    typed(guesses(stored).and_another(now))
}
