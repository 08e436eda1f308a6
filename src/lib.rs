//! Hand recognition for the browser and the command line.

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
pub mod learn;
#[cfg(feature = "full")]
pub mod lessons;
pub mod methods;
#[cfg(feature = "full")]
pub mod panel;
pub mod parallel;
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
