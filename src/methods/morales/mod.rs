//! The methods of Morales, González and Ferrer (2012), "On the Feasibility of Interoperable Schemes in Hand Biometrics".

mod clahe;
mod msift;
mod olof;
mod region;

pub use msift::{Keypoints, Match, Matching, Msift, Validation};
pub use olof::Olof;
pub use region::Region;

pub(crate) fn env(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}
