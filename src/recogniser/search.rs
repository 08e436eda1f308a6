//! Comparing a presentation with enrolled hands, and finding the best.

use super::caller::Caller;
use super::comparator::{Comparator, Palm};
use super::{Decision, MethodScore, Verdict};
use crate::gallery::{Enrolment, Index, Presentation};
use crate::score::Score;
use crate::{Error, Result};

/// The best of the hands that were compared.
pub struct Candidate {
    /// There is none if no record on a search's short list could be read.
    pub hand: Option<Enrolment>,
    pub decision: Decision,
    /// How many hands could not be compared, since they were enrolled without the method.
    pub left_out: usize,
}

impl Candidate {
    /// The hand, unless it is only a near miss, which is never named.
    pub fn named(&self) -> Option<&Enrolment> {
        self.hand.as_ref().filter(|_| self.decision.verdict() != Verdict::NonMatch)
    }
}

/// Compares every one of `records`. One that cannot be read does not lock out the others.
pub fn compare_all(
    comparator: &dyn Comparator,
    presentation: &Presentation,
    records: Vec<Result<Enrolment>>,
    threshold: Score,
) -> Result<Candidate> {
    let mut damage = records.iter().find_map(|record| record.as_ref().err().cloned());
    let hands: Vec<_> = records.into_iter().flatten().collect();
    let (comparisons, mut compared, mut left_out) = (comparator.compare(presentation, &hands)?, Vec::new(), 0);
    for (hand, comparison) in hands.into_iter().zip(comparisons) {
        match comparison {
            Ok(Some(scores)) => compared.push((hand, Decision::new(scores, threshold))),
            Ok(None) => left_out += 1,
            Err(cause) => damage = damage.or(Some(cause)),
        }
    }
    let count = compared.len();
    let each = compared.into_iter().map(|(hand, decision)| (hand, decision.best_of(count)));
    match each.reduce(|best, next| if next.1.is_better_than(&best.1) { next } else { best }) {
        Some((hand, decision)) => Ok(Candidate { hand: Some(hand), decision, left_out }),
        None => Err(damage.unwrap_or_else(|| none_enrolled_with(comparator))),
    }
}

pub fn none_enrolled_with(comparator: &dyn Comparator) -> Error {
    Error::Invalid(format!("no hand to compare was enrolled with {}: enrol one with it", comparator.name()))
}

/// Looks for a palm in the whole gallery. It loads the likeliest hands a few at a time, until one matches.
pub async fn search(
    caller: &Caller,
    index: &Index,
    presentation: &Presentation,
    threshold: Score,
) -> Result<Candidate> {
    let decide = |score| Decision::new(vec![score], threshold).among(index.palms());
    let decision = decide(MethodScore::of_palm(Score(0.0)));
    let mut best = Candidate { hand: None, decision, left_out: index.hands() - index.palms() };
    for short_list in index.search(presentation)? {
        for hand in caller.enrolments(short_list).await?.into_iter().flatten() {
            let decision = Palm::score(presentation, &hand).map(decide);
            if let Some(decision) = decision.filter(|decision| decision.is_better_than(&best.decision)) {
                (best.hand, best.decision) = (Some(hand), decision);
            }
        }
        if best.named().is_some() {
            break;
        }
    }
    Ok(best)
}
