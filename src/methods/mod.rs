//! From a hand to features, and from features to a similarity: one file or folder for each method.

#[cfg(feature = "full")]
pub mod dct;
#[cfg(feature = "full")]
mod extractor;
#[cfg(feature = "full")]
mod matcher;
#[cfg(feature = "full")]
mod method;
#[cfg(feature = "full")]
pub mod morales;
#[cfg(feature = "full")]
mod options;
pub mod palm;
#[cfg(feature = "full")]
mod palm_method;
#[cfg(feature = "full")]
mod registry;
#[cfg(feature = "full")]
mod spec;
#[cfg(feature = "full")]
mod training;
#[cfg(feature = "full")]
pub mod yoruk;

#[cfg(feature = "full")]
pub(crate) use matcher::{load, save};
#[cfg(feature = "full")]
pub use {
    extractor::{Clock, Extracted, Extractor},
    matcher::{AnyMethod, Features, Matcher, Model, Template},
    method::{About, Method, Pairwise, Person, Record, best},
    options::{Allowed, Options, Setting},
    spec::{Catalogue, Listing, MethodSpec},
    training::{Models, TrainedMethod},
};
