//! The codes that stand for one palm.

use serde::{Deserialize, Serialize};

use super::Presentation;
use crate::hand::{Flaw, Side};
use crate::methods::palm::{self, Code, Encoder};
use crate::score::Score;
use crate::{Error, Result};

/// How many views an enrolment starts with at most.
const FIRST_REFERENCES: usize = 4;
/// With the rooms that are added later.
const MAX_REFERENCES: usize = 8;
/// More views than a camera or a person with a folder of photos brings; checking agreement grows with their square.
const MAX_VIEWS: usize = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Template {
    pub encoder: Encoder,
    pub side: Option<Side>,
    pub references: Vec<Code>,
}

impl Template {
    pub fn new(frames: &Presentation) -> Result<Self> {
        let (qualities, best) = (frames.qualities(), frames.best());
        if qualities.len() > MAX_VIEWS {
            return Err(Error::Invalid(format!(
                "an enrolment takes at most {MAX_VIEWS} pictures: choose the best few"
            )));
        }
        if qualities[best].flaw == Some(Flaw::Blurred) {
            return Err(Error::Unusable(Flaw::Blurred.advice().into()));
        }
        let encoder = Encoder::default();
        let codes = frames.codes(&encoder);

        // Grow a tree of agreeing views from the best one. `nearest` is each other view's best score within it.
        let mut outside: Vec<(usize, Score)> =
            (0..codes.len()).filter(|&view| view != best).map(|view| (view, Score(0.0))).collect();
        let (mut last, mut joined) = (best, Vec::new());
        while !outside.is_empty() {
            for (view, nearest) in &mut outside {
                nearest.0 = nearest.0.max(palm::score(&codes[last], &codes[*view]).0);
            }
            outside.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
            let (view, nearest) = outside.pop().expect("it is not empty");
            if nearest < Score::DEFAULT_THRESHOLD.among(joined.len() + 1) {
                return Err(Error::Disagreement);
            }
            joined.push((view, nearest));
            last = view;
        }
        // The views that were least like the others add the most.
        joined.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
        let kept = std::iter::once(best).chain(joined.into_iter().map(|(view, _)| view)).take(FIRST_REFERENCES);
        Ok(Self { references: kept.map(|view| codes[view].clone()).collect(), side: frames.side(), encoder })
    }

    pub fn is_current(&self) -> bool {
        self.encoder == Encoder::default()
    }

    pub fn is_valid(&self) -> bool {
        self.encoder.is_valid()
            && (1..=MAX_REFERENCES).contains(&self.references.len())
            && self.references.iter().all(Code::is_valid)
    }

    /// The references that stand for all in a search: the enrolment's best view, its last, and any rooms after that.
    pub fn sketched(&self) -> impl Iterator<Item = &Code> {
        let last = self.references.len().min(FIRST_REFERENCES) - 1;
        self.references[..1].iter().chain(&self.references[last.max(1)..])
    }

    pub fn score(&self, probe: &Presentation) -> Score {
        let codes = probe.codes(&self.encoder);
        let scores =
            self.references.iter().flat_map(|reference| codes.iter().map(|code| palm::score(reference, code).0));
        Score(scores.fold(0.0, f32::max)).best_of(self.references.len() * codes.len())
    }

    /// When it is full, the oldest added view makes way; those of the enrolment itself stay.
    pub fn add(&mut self, probe: &Presentation) {
        if self.references.len() == MAX_REFERENCES {
            self.references.remove(FIRST_REFERENCES);
        }
        // Only the view that matched best is known to be the owner's.
        let codes = probe.codes(&self.encoder);
        let nearest = |code: &Code| self.references.iter().map(|known| palm::score(known, code).0).fold(0.0, f32::max);
        let best = codes.iter().map(|code| (nearest(code), code)).max_by(|a, b| a.0.total_cmp(&b.0));
        self.references.extend(best.map(|(_, code)| code.clone()));
    }
}
