//! Hand recognition for the browser and the command line.
//!
//! Data flows one way: a [`frame`], the [`hand`] in it, its features by one of the [`methods`], a [`score`], and a
//! decision. [`gallery`] keeps enrolments, [`capture`] guides a person before a camera, and the [`recogniser`] takes an
//! enrolment, a verification or an identification through all of them.
//!
//! ```
//! use palmaris::hand::{Networks, Patch};
//! use palmaris::methods::palm::{self, Encoder};
//! use palmaris::score::Score;
//! use palmaris::{Input, Sample, synth};
//!
//! let networks = Networks::install(None)?;
//! let code = |person, shot| {
//!     // `Frame::decode` reads a real photo.
//!     let frame = synth::photo(person, shot).frame;
//!     let sample = Sample::new(&frame, Input::Hand, Some(&networks));
//!     Patch::usable(&sample).map(|patch| Encoder::default().encode(&patch))
//! };
//! let reference = code(1, 1)?;
//! assert!(palm::score(&reference, &code(1, 2)?) >= Score::DEFAULT_THRESHOLD);
//! assert!(palm::score(&reference, &code(2, 2)?) < Score::DEFAULT_THRESHOLD);
//! # Ok::<(), palmaris::Error>(())
//! ```

pub mod capture;
mod error;
#[cfg(feature = "full")]
pub mod eval;
pub mod frame;
pub mod gallery;
pub mod hand;
#[cfg(feature = "full")]
pub mod lab;
#[cfg(feature = "full")]
pub mod lessons;
pub mod methods;
#[cfg(feature = "full")]
pub mod ml;
pub mod parallel;
pub mod recogniser;
mod sample;
pub mod score;
#[cfg(feature = "full")]
pub mod synth;
#[cfg(feature = "full")]
pub mod table;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use error::{Error, Result};
pub use sample::{Input, Observer, Sample, Stage};

/// Settings for a property test that is quick and the same on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
