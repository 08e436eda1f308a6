//! What the Lab can choose from: methods, and hands from a folder, from nobody or from a class.

use std::cell::RefCell;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Answer, typed, with_networks};
use crate::eval::Manifest;
use crate::frame::Frame;
use crate::lab::population::{self, PopulationRenderer};
use crate::lab::{Collection, Participant};
use crate::methods::{Allowed, MethodSpec, Setting};
use crate::{Input, Sample};

thread_local! {
    static PAINTER: RefCell<PopulationRenderer> = RefCell::default();
    static COLLECTION: RefCell<Collection> = RefCell::default();
}

#[derive(Serialize, Tsify)]
pub struct Menu {
    methods: Vec<MenuMethod>,
    fusion: Vec<MenuOption>,
}

#[derive(Serialize, Tsify)]
pub struct MenuMethod {
    name: String,
    summary: String,
    source: String,
    /// Whether a collection keeps its features.
    collected: bool,
    options: Vec<MenuOption>,
}

#[derive(Serialize, Tsify)]
pub struct MenuOption {
    name: String,
    help: String,
    default: String,
    /// In words.
    allowed: String,
    /// None for a number.
    choices: Vec<String>,
}

fn options(settings: &[Setting]) -> Vec<MenuOption> {
    let option = |it: &Setting| MenuOption {
        name: it.name.into(),
        help: it.help.into(),
        default: it.default.clone(),
        allowed: it.allowed.to_string(),
        choices: match &it.allowed {
            Allowed::Choice { choices } => choices.iter().map(|&choice| choice.into()).collect(),
            _ => Vec::new(),
        },
    };
    settings.iter().map(option).collect()
}

#[wasm_bindgen(js_name = labMenu)]
pub fn menu() -> Answer<Ts<Menu>> {
    let (catalogue, collected) = (MethodSpec::catalogue(), Collection::matchers());
    let methods = catalogue.methods.iter().map(|it| MenuMethod {
        name: it.about.name.into(),
        summary: it.about.summary.into(),
        source: it.about.source.into(),
        collected: collected.iter().any(|matcher| matcher.about() == it.about),
        options: options(&it.options),
    });
    typed(Menu { methods: methods.collect(), fusion: options(&catalogue.fusion) })
}

/// A folder's images, by its manifest file if it has one and else by their paths.
#[wasm_bindgen(js_name = folderManifest)]
pub fn folder_manifest(paths: Vec<String>, file: Option<Vec<u8>>) -> Answer<Ts<Manifest>> {
    typed(file.map_or_else(|| Manifest::from_paths(paths), |file| Manifest::parse(&file))?)
}

#[wasm_bindgen(js_name = populationManifest)]
pub fn population_manifest(people: usize, shots: usize, devices: usize) -> Answer<Ts<Manifest>> {
    typed(population::manifest(people, shots, devices)?)
}

#[wasm_bindgen(js_name = populationFile)]
pub fn population_file(path: &str) -> Answer<Vec<u8>> {
    Ok(PAINTER.with_borrow_mut(|painter| painter.file(path))?)
}

#[wasm_bindgen(js_name = collectionAdd)]
pub fn collection_add(participant: Ts<Participant>, file: &[u8]) -> Answer<()> {
    let (participant, frame) = (participant.to_rust()?, Frame::decode(file)?);
    with_networks(|networks| {
        Ok(COLLECTION.with_borrow_mut(|it| it.add(participant, &Sample::new(&frame, Input::Hand, Some(networks))))?)
    })
}

#[wasm_bindgen(js_name = collectionRemove)]
pub fn collection_remove(name: &str) {
    COLLECTION.with_borrow_mut(|it| it.remove(name));
}

#[wasm_bindgen(js_name = collectionManifest)]
pub fn collection_manifest() -> Answer<Ts<Manifest>> {
    typed(COLLECTION.with_borrow(Collection::manifest))
}

#[wasm_bindgen(js_name = collectionFeatures)]
pub fn collection_features(entry: usize) -> Answer<Vec<u8>> {
    Ok(COLLECTION.with_borrow(|it| it.features(entry).map(Vec::from))?)
}

#[wasm_bindgen(js_name = collectionFile)]
pub fn collection_file() -> Vec<u8> {
    COLLECTION.with_borrow(Collection::to_bytes)
}

#[wasm_bindgen(js_name = collectionMerge)]
pub fn collection_merge(file: &[u8]) -> Answer<Vec<String>> {
    Ok(COLLECTION.with_borrow_mut(|it| it.merge(file))?)
}
