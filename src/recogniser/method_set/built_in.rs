//! What the papers' methods know without being given a model.

use std::sync::LazyLock;

use crate::methods::{Matcher, MethodSpec, Models, TrainedMethod};
use crate::score::Calibration;

/// Fitted on real impostors, one image against one; `docs/methods.md` says on which.
const CALIBRATIONS: [(&str, Calibration); 3] = [
    ("olof", Calibration { at_20: 0.63, at_40: 0.665 }),
    ("msift", Calibration { at_20: 2.95, at_40: 3.38 }),
    ("widths+msift", Calibration { at_20: 0.368, at_40: 0.487 }),
];

/// A calibration holds for one model only, so that of Morales et al.'s system is kept as a file and not made anew.
static SYSTEM: LazyLock<Models> =
    LazyLock::new(|| Models::from_bytes(include_bytes!("synthetic.model")).expect("the built-in model is whole"));

/// It holds only for a palm that passed the quality gate, in an ordinary photo.
pub fn calibration(spec: &MethodSpec, own_model: bool) -> Option<Calibration> {
    let known = CALIBRATIONS.iter().find(|(name, _)| *name == spec.name());
    known.filter(|_| !(own_model && spec.needs_training())).map(|&(_, calibration)| calibration)
}

pub fn model(matcher: &Matcher) -> Option<TrainedMethod> {
    SYSTEM.get(matcher).ok().cloned()
}
