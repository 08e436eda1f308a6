//! Every method, by name.

use super::dct::{self, Dct};
use super::yoruk::{self, Nearest};
use super::{Matcher, Options};
use crate::{Error, Result};

/// A new method needs one line here: `Matcher::of::<super::its_file::ItsType>,`.
const METHODS: &[fn(Options) -> Result<Matcher>] = &[
    Matcher::of::<super::palm_method::Palm>,
    // Morales, González and Ferrer (2012)
    Matcher::of::<super::morales::Widths>,
    Matcher::of::<super::morales::FingersIca>,
    Matcher::of::<super::morales::Olof>,
    Matcher::of::<super::morales::Msift>,
    // Yörük, Dutağacı and Sankur (2006)
    Matcher::of::<Nearest<yoruk::ContourPca>>,
    Matcher::of::<Nearest<yoruk::AppearancePca>>,
    Matcher::of::<Nearest<yoruk::HandIca<false>>>,
    Matcher::of::<Nearest<yoruk::HandIca<true>>>,
    Matcher::of::<Nearest<yoruk::Art<false>>>,
    Matcher::of::<Nearest<yoruk::Art<true>>>,
    Matcher::of::<Nearest<yoruk::DistanceDft>>,
    // Font-Aragones, Faundez-Zanuy and Mekyska
    Matcher::of::<Dct<dct::WholeHand>>,
    Matcher::of::<Dct<dct::IndexFinger>>,
    Matcher::of::<Dct<dct::CentralZone>>,
];

impl Matcher {
    /// Every method, with its default options.
    pub fn all() -> Vec<Self> {
        METHODS.iter().map(|make| make(Options::default()).expect("no choice, so no mistake")).collect()
    }

    /// Reads a name with any options after it, such as `shape-ica:components=100:distance=l1`.
    pub fn named(text: &str) -> Result<Self> {
        let mut pieces = text.split(':');
        let name = pieces.next().unwrap_or_default().trim();
        let names: Vec<_> = Self::all().iter().map(|matcher| matcher.about().name).collect();
        match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(index) => METHODS[index](Options::parse(pieces)?),
            None => Err(Error::Invalid(format!("there is no method \"{name}\": choose from {}", names.join(", ")))),
        }
    }
}
