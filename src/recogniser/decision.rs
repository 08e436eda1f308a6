//! What a score comes to. Every method, and every kind of comparison, ends here.

use serde::Serialize;

use super::PALM;
use crate::score::Score;

/// What one method or fusion says of a comparison.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodScore {
    pub method: String,
    pub score: f32,
    /// Otherwise the score means no false match rate: 40 is only where training best split own hands from others.
    pub calibrated: bool,
}

impl MethodScore {
    pub(super) fn of_palm(Score(score): Score) -> Self {
        Self { method: PALM.into(), score, calibrated: true }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    NonMatch,
    /// A score that is not calibrated reached its threshold. This verifies nobody.
    Resemblance,
    Match,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Decision {
    /// The first decides.
    scores: Vec<MethodScore>,
    /// For one hand.
    threshold: Score,
    /// How many hands the threshold is raised for.
    searched: usize,
}

impl Decision {
    pub(super) fn new(scores: Vec<MethodScore>, threshold: Score) -> Self {
        assert!(!scores.is_empty(), "a method that compares gives a score");
        Self { scores, threshold, searched: 1 }
    }

    /// Keeps the threshold's promise among so many hands, by raising it.
    pub(super) fn among(self, hands: usize) -> Self {
        Self { searched: hands, ..self }
    }

    /// Keeps the promise among so many hands, by lowering the calibrated scores.
    pub(super) fn best_of(mut self, hands: usize) -> Self {
        self.scores.iter_mut().filter(|it| it.calibrated).for_each(|it| it.score = Score(it.score).best_of(hands).0);
        self
    }

    pub fn scores(&self) -> &[MethodScore] {
        &self.scores
    }

    pub fn score(&self) -> Score {
        Score(self.scores[0].score)
    }

    pub fn is_calibrated(&self) -> bool {
        self.scores[0].calibrated
    }

    /// A false match rate cannot be asked of a score that means none.
    pub fn threshold(&self) -> Score {
        if self.is_calibrated() { self.threshold.among(self.searched) } else { Score::DEFAULT_THRESHOLD }
    }

    pub fn verdict(&self) -> Verdict {
        match self.score() >= self.threshold() {
            true if self.is_calibrated() => Verdict::Match,
            true => Verdict::Resemblance,
            false => Verdict::NonMatch,
        }
    }

    /// Whether it is a match at the default threshold too. Nothing is written or allowed on less.
    pub(super) fn is_assured(&self) -> bool {
        self.verdict() == Verdict::Match && self.score() >= Score::DEFAULT_THRESHOLD.among(self.searched)
    }

    /// Whether this is an owner who tries out a method that is not calibrated, and so has not guessed wrongly.
    /// A calibrated score beside it tells, if there is one.
    pub(super) fn is_owners_trial(&self) -> bool {
        let beside = self.scores.iter().filter(|it| it.calibrated).map(|it| it.score).reduce(f32::max);
        !self.is_calibrated()
            && beside.map_or(self.verdict() == Verdict::Resemblance, |best| Score(best) >= Score::DEFAULT_THRESHOLD)
    }

    pub(super) fn is_better_than(&self, other: &Self) -> bool {
        (self.verdict(), self.score()) > (other.verdict(), other.score())
    }
}
