//! Finding one hand among many.

use super::{Decision, Enrolment, Id, Probe};
use crate::Result;
use crate::score::Score;

/// How many enrolments are asked for at a time.
const BATCH: usize = 16;

impl Enrolment {
    /// A small summary for an [`Index`]. Store it beside the enrolment, and again whenever that changes.
    pub fn sketch(&self) -> Vec<u8> {
        Vec::new()
    }
}

/// The sketches of a whole gallery, which are all that a search keeps in memory.
#[derive(Debug, Default)]
pub struct Index {
    ids: Vec<Id>,
}

impl Index {
    /// Adds a hand, or replaces its sketch.
    pub fn insert(&mut self, id: Id, _sketch: &[u8]) -> Result<()> {
        self.remove(id);
        self.ids.push(id);
        Ok(())
    }

    pub fn remove(&mut self, id: Id) {
        self.ids.retain(|&known| known != id);
    }

    /// Starts a search. `threshold` is for one hand; it is raised to keep its promise among all of them.
    pub fn search(&self, _probe: &Probe, threshold: Score) -> Search {
        Search { queue: self.ids.clone(), decision: Decision::undecided(threshold.among(self.ids.len())) }
    }
}

/// A search under way: ask what is [`wanted`](Self::wanted), load it and [`offer`](Self::offer) it, until nothing is.
#[derive(Debug)]
pub struct Search {
    /// The likeliest last.
    queue: Vec<Id>,
    decision: Decision,
}

impl Search {
    pub fn wanted(&mut self) -> Vec<Id> {
        self.queue.split_off(self.queue.len().saturating_sub(BATCH))
    }

    pub fn offer(&mut self, probe: &Probe, enrolment: &Enrolment) {
        self.decision.consider(enrolment, enrolment.score(probe));
    }

    pub fn decision(&self) -> &Decision {
        &self.decision
    }
}
