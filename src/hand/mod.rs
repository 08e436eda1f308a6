//! From a frame to a hand: where it is, how it is held, and which pixels are its own.

pub mod anatomy;
pub mod contour;
pub mod landmarks;
#[cfg(feature = "full")]
pub mod normalise;
pub mod patch;
mod quality;
pub mod silhouette;
pub mod texture;
#[cfg(feature = "full")]
pub mod thermal;

pub use anatomy::{Anatomy, Finger};
pub use landmarks::{Landmarks, Networks, Side, View};
pub use patch::Patch;
pub use quality::{Flaw, Quality};
pub use silhouette::{Finder, Silhouette};
