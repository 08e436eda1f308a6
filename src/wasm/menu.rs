//! What the pages can choose from: methods and their options.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Answer, typed};
use crate::lab::Collection;
use crate::methods::{Allowed, Matcher, MethodSpec, Setting};
use crate::recogniser::{MethodChoice, MethodInfo};

fn describe(methods: String, model: Option<Vec<u8>>) -> crate::Result<MethodInfo> {
    MethodChoice { methods: Some(methods), model, ..MethodChoice::default() }.describe()
}

#[wasm_bindgen(js_name = listMethods)]
pub fn list_methods() -> Answer<Vec<Ts<MethodInfo>>> {
    let listed = |it: &Matcher| typed(MethodInfo { summary: it.about().summary, ..describe(it.name(), None)? });
    Matcher::all().iter().map(listed).collect()
}

/// Checks a choice of methods, and that the model is for them.
#[wasm_bindgen(js_name = describeMethods)]
pub fn describe_methods(methods: String, model: Option<Vec<u8>>) -> Answer<Ts<MethodInfo>> {
    typed(describe(methods, model)?)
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
