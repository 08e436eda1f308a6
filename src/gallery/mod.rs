//! Enrolled hands: their templates, their format, and comparing a probe with one name or with all.
//!
//! The engine keeps no store of its own. A caller saves each [`Enrolment`]'s bytes where it likes, and loads only
//! those that a decision needs.

pub mod archive;
mod enrolment;
mod format;
mod measures;
mod name;
mod presentation;
mod search;
mod template;

pub use enrolment::{Enrolment, Id};
pub use measures::{Measures, MethodScore, Ruling};
pub use name::Name;
pub use presentation::Presentation;
pub use search::{Index, Search};
use serde::Serialize;

use crate::hand::Side;
use crate::score::Score;

/// The outcome of one attempt.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Decision {
    /// The enrolment that matched. A near miss is never named.
    pub matched: Option<Match>,
    pub score: Score,
    pub threshold: Score,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Match {
    pub id: Id,
    pub name: Name,
    pub side: Option<Side>,
}

impl Decision {
    pub(crate) fn undecided(threshold: Score) -> Self {
        Self { matched: None, score: Score(0.0), threshold }
    }

    pub(crate) fn consider(&mut self, enrolment: &Enrolment, score: Score) {
        if score > self.score {
            self.score = score;
            let found = || Match { id: enrolment.id, name: enrolment.name.clone(), side: enrolment.side() };
            self.matched = (score >= self.threshold).then(found);
        }
    }
}

/// Is the probe one of `claimed`, the hands enrolled under one name?
pub fn verify<'a>(
    probe: &Presentation,
    claimed: impl IntoIterator<Item = &'a Enrolment>,
    threshold: Score,
) -> Decision {
    let claimed: Vec<_> = claimed.into_iter().collect();
    let mut decision = Decision::undecided(threshold);
    for enrolment in &claimed {
        decision.consider(enrolment, enrolment.score(probe).best_of(claimed.len()));
    }
    decision
}

/// Whose is the probe, in a gallery that is all in memory? [`Index`] serves one that is not.
pub fn identify(probe: &Presentation, gallery: &[Enrolment], threshold: Score) -> Decision {
    let by_id: std::collections::HashMap<Id, &Enrolment> = gallery.iter().map(|hand| (hand.id, hand)).collect();
    let mut index = Index::default();
    for (hand, sketch) in gallery.iter().zip(crate::parallel::map(gallery, Enrolment::sketch)) {
        index.insert(hand.id, &sketch).expect("an enrolment's own sketch is valid");
    }
    let mut search = index.search(probe, threshold);
    while let wanted = search.wanted()
        && !wanted.is_empty()
    {
        wanted.iter().for_each(|id| search.offer(probe, by_id[id]));
    }
    search.decision().clone()
}
