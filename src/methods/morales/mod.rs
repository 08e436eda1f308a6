//! The methods of Morales, González and Ferrer (2012), "On the Feasibility of Interoperable Schemes in Hand Biometrics".

mod clahe;
mod fingers_ica;
mod msift;
mod olof;
mod profile;
mod region;
mod widths;

pub use fingers_ica::FingersIca;
pub use msift::{Keypoints, Match, Matching, Msift, Validation};
pub use olof::Olof;
pub use profile::Profile;
pub use region::Region;
pub use widths::Widths;
