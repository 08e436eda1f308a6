//! From similarities to scores that can be acted on.

mod calibration;
#[cfg(feature = "full")]
pub(crate) mod curve;
#[cfg(feature = "full")]
pub mod fusion;

pub use calibration::{Calibration, Score};
