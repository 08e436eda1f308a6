//! The default method: the palm's lines as a code, compared while its blocks move.

mod code;
mod elastic;
mod encoder;
mod sketch;
mod surface;
mod tree;
mod warp;

pub use code::{CELLS, Code, LAYERS};
pub use elastic::Alignment;
pub use encoder::Encoder;
pub use sketch::{Sieve, Sketch};
pub use tree::Fit;
pub use warp::{BLOCKS, Warp};

use crate::score::{Calibration, Score};

/// For two palms of the same side, placed by their landmarks. `docs/accuracy.md` says how these three were fitted.
const SAME_SIDE: Calibration = Calibration { at_20: 10.45, at_40: 11.55 };
/// For palms that came already cut out.
const CUT_OUT: Calibration = Calibration { at_20: 9.95, at_40: 10.85 };
/// For a left palm and a right one, which is either a mirrored picture or another hand. A person's own two palms are
/// more alike than strangers', so this is fitted on those.
const OTHER_SIDE: Calibration = Calibration { at_20: 11.5, at_40: 12.8 };

/// How alike two codes of one encoder are, before calibration.
pub fn similarity(reference: &Code, probe: &Code) -> f32 {
    Alignment::new(reference, probe).fits.iter().map(|fit| fit.strength).sum::<f32>() / LAYERS as f32
}

/// The calibrated score of one comparison.
pub fn score(reference: &Code, probe: &Code) -> Score {
    let calibration = match (reference.side, probe.side) {
        (Some(a), Some(b)) if a == b => SAME_SIDE,
        (Some(_), Some(_)) => OTHER_SIDE,
        _ => CUT_OUT,
    };
    calibration.score(similarity(reference, probe))
}
