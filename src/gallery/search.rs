//! Finding one hand among many: sketches put the gallery in order, and only the likeliest hands are compared in full.

use std::collections::HashMap;

use super::{Decision, Enrolment, Id, Probe};
use crate::methods::palm::{Encoder, Sieve, Sketch};
use crate::score::Score;
use crate::{Error, Result};

/// How many hands are asked for at a time.
const BATCH: usize = 4;
/// How many hands are compared in full before a search gives up.
const DEPTH: usize = 48;

/// What a search knows of a hand without loading it.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
struct Summary {
    encoder: Encoder,
    #[serde(with = "serde_bytes")]
    sketch: Vec<u8>,
}

impl Enrolment {
    /// A small summary for an [`Index`]. Store it beside the enrolment, and again whenever that changes.
    pub fn sketch(&self) -> Vec<u8> {
        let sketch = Sketch::of(&self.template.references[0]).as_bytes().to_vec();
        let mut bytes = Vec::new();
        ciborium::into_writer(&Summary { encoder: self.template.encoder.clone(), sketch }, &mut bytes)
            .expect("writing to memory cannot fail");
        bytes
    }
}

/// The sketches of a whole gallery, which are all that a search keeps in memory.
#[derive(Debug, Default)]
pub struct Index {
    encoders: Vec<Encoder>,
    /// Each hand's sketch, and which of the encoders made it.
    hands: HashMap<Id, (usize, Box<Sketch>)>,
}

impl Index {
    /// Adds a hand, or replaces its sketch.
    pub fn insert(&mut self, id: Id, sketch: &[u8]) -> Result<()> {
        let Summary { encoder, sketch } = ciborium::from_reader(sketch).map_err(|_| Error::Damaged)?;
        let sketch = Sketch::from_bytes(&sketch).filter(|_| encoder.is_valid()).ok_or(Error::Damaged)?;
        let known = self.encoders.iter().position(|known| *known == encoder).unwrap_or_else(|| {
            self.encoders.push(encoder);
            self.encoders.len() - 1
        });
        self.hands.insert(id, (known, Box::new(sketch)));
        Ok(())
    }

    pub fn remove(&mut self, id: Id) {
        self.hands.remove(&id);
    }

    /// Starts a search. `threshold` is for one hand; it is raised to keep its promise among all of them.
    pub fn search(&self, probe: &Probe, threshold: Score) -> Search {
        let sieves: Vec<_> =
            self.encoders.iter().map(|encoder| Sieve::new(&probe.codes(encoder)[probe.best()])).collect();
        let mut ranked: Vec<_> =
            self.hands.iter().map(|(&id, (encoder, sketch))| (sieves[*encoder].likeness(sketch), id)).collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let queue = ranked[ranked.len().saturating_sub(DEPTH)..].iter().map(|&(_, id)| id).collect();
        Search { queue, decision: Decision::undecided(threshold.among(self.hands.len())) }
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
        if self.decision.matched.is_some() {
            return Vec::new();
        }
        self.queue.split_off(self.queue.len().saturating_sub(BATCH))
    }

    pub fn offer(&mut self, probe: &Probe, enrolment: &Enrolment) {
        self.decision.consider(enrolment, enrolment.score(probe));
    }

    pub fn decision(&self) -> &Decision {
        &self.decision
    }
}
