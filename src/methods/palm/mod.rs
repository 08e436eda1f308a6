//! The default method: the palm's lines as a code, compared while its blocks move.

mod code;
mod elastic;
mod encoder;
mod preselection;
mod sketch;
mod surface;
mod tree;
mod warp;

pub use code::{CELLS, Code, LAYERS};
pub use elastic::Alignment;
pub use encoder::Encoder;
pub use preselection::{Entry, Preselection};
pub use sketch::Sketch;
pub use tree::Fit;
pub use warp::{BLOCKS, Warp};

use crate::score::{Calibration, Score};

/// For two palms of the same side, or ones that came already cut out. `docs/accuracy.md` says how both were fitted.
const SAME_SIDE: Calibration = Calibration { at_20: 10.0, at_40: 10.9 };
/// For a left palm and a right one, which is either a mirrored picture or another hand. A person's own two palms are
/// more alike than strangers', so this is fitted on those.
const OTHER_SIDE: Calibration = Calibration { at_20: 10.9, at_40: 12.2 };

/// How alike two codes of one encoder are, before calibration.
pub fn similarity(reference: &Code, probe: &Code) -> f32 {
    Alignment::new(reference, probe).fits.iter().map(|fit| fit.strength).sum::<f32>() / LAYERS as f32
}

/// The calibrated score of one comparison.
pub fn score(reference: &Code, probe: &Code) -> Score {
    let calibration = if reference.side.zip(probe.side).is_some_and(|(a, b)| a != b) { OTHER_SIDE } else { SAME_SIDE };
    calibration.score(similarity(reference, probe))
}
