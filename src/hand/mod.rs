//! From a frame to a hand: where it is, how it is held, and which pixels are its own.

pub mod landmarks;

pub use landmarks::{Landmarks, Networks, Side, View};
