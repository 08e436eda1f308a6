//! From similarities to scores that can be acted on.

mod calibration;

pub use calibration::{Calibration, Score};
