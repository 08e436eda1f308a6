//! Enrolments on their way to and from the browser's store.

use js_sys::Uint8Array;
use serde::Serialize;
use serde_bytes::ByteBuf;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Answer, typed};
use crate::gallery::archive::{self, OnClash};
use crate::gallery::{Enrolment, Hand, Id, Name};
use crate::recogniser::Authority;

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
        let (sketch, bytes) = (enrolment.sketch().into(), enrolment.to_bytes().into());
        Self { hand: enrolment.into(), name_key: enrolment.name.key(), sketch, enrolment: bytes }
    }
}

/// Checks a name, and gives the text that all equal names share.
#[wasm_bindgen(js_name = nameKey)]
pub fn name_key(name: &str) -> Answer<String> {
    Ok(Name::new(name)?.key())
}

#[wasm_bindgen(js_name = checkPassphrase)]
pub fn check_passphrase(passphrase: &str) -> Answer<()> {
    Ok(archive::check_passphrase(passphrase)?)
}

fn ids(hands: Vec<String>) -> crate::Result<Vec<Id>> {
    hands.into_iter().map(Id::try_from).collect()
}

/// `hands` are the ids of all in the gallery.
#[wasm_bindgen(js_name = authoriseLock)]
pub fn authorise_lock(authority: Ts<Authority>, hands: Vec<String>, has_lock: bool) -> Answer<()> {
    Ok(authority.to_rust()?.to_set_lock(&ids(hands)?, has_lock)?)
}

#[wasm_bindgen(js_name = authoriseExport)]
pub fn authorise_export(authority: Ts<Authority>, hands: Vec<String>) -> Answer<()> {
    Ok(authority.to_rust()?.to_export(&ids(hands)?)?)
}

#[derive(Serialize, Tsify)]
pub struct Archive {
    #[tsify(type = "Uint8Array")]
    bytes: ByteBuf,
    /// The places of the records that it leaves out, each with the code of its error.
    unreadable: Vec<(usize, &'static str)>,
}

/// An import takes all records or none, so those that cannot be read would make the whole archive useless.
#[wasm_bindgen(js_name = packArchive)]
pub fn pack_archive(records: Vec<Uint8Array>) -> Answer<Ts<Archive>> {
    let (mut readable, mut unreadable) = (Vec::new(), Vec::new());
    for (place, record) in records.iter().map(Uint8Array::to_vec).enumerate() {
        match Enrolment::from_bytes(&record) {
            Ok(_) => readable.push(record),
            Err(cause) => unreadable.push((place, cause.code())),
        }
    }
    typed(Archive { bytes: archive::pack(readable.iter().map(Vec::as_slice)).into(), unreadable })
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
