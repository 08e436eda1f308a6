//! What an enrolment keeps for the papers' methods, and what they say of an attempt. The core only carries these.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Decision;

/// A hand's features by the methods that were chosen when it was enrolled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// With commas between them. The first decides.
    pub methods: String,
    pub views: Vec<ByteBuf>,
}

/// What one method or fusion says of an attempt.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodScore {
    pub method: String,
    pub score: f32,
    /// Otherwise the score means no false match rate: 40 is only where training best split own hands from others.
    pub calibrated: bool,
}

/// A decision by chosen methods.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    pub decision: Decision,
    /// Against the hand that scored best. The first is the one that decided.
    pub scores: Vec<MethodScore>,
}

impl From<Decision> for Ruling {
    fn from(decision: Decision) -> Self {
        Self { decision, scores: Vec::new() }
    }
}

impl Ruling {
    pub fn is_calibrated(&self) -> bool {
        self.scores.first().is_none_or(|first| first.calibrated)
    }
}
