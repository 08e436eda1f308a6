//! Finding one hand among many: sketches put the gallery in order, and only the likeliest hands are compared in full.

use std::collections::HashMap;

use super::{Decision, Enrolment, Id, Presentation};
use crate::methods::palm::{Encoder, Entry, Preselection, Sketch};
use crate::score::Score;
use crate::{Error, Result};

/// How many hands are compared in full after a glance at the sketches, which finds most owners.
const FIRST: usize = 2;
/// How many are compared before the search gives up.
const DEPTH: usize = 12;
/// A gallery this small is compared whole, which takes no longer than preselecting in a large one.
const SMALL: usize = 56;

/// What a search knows of a hand without loading it.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
struct Summary {
    encoder: Encoder,
    /// One sketch or more, end to end.
    #[serde(with = "serde_bytes")]
    sketch: Vec<u8>,
}

impl Enrolment {
    /// A small summary for an [`Index`]. Store it beside the enrolment, and again whenever that changes.
    pub fn sketch(&self) -> Vec<u8> {
        let Some(template) = &self.template else { return Vec::new() };
        let sketch = template.sketched().flat_map(|code| Sketch::of(code).as_bytes().to_vec()).collect();
        let mut bytes = Vec::new();
        ciborium::into_writer(&Summary { encoder: template.encoder.clone(), sketch }, &mut bytes)
            .expect("writing to memory cannot fail");
        bytes
    }
}

/// The sketches of a whole gallery, which are all that a search keeps in memory.
#[derive(Debug, Default)]
pub struct Index {
    encoders: Vec<Encoder>,
    /// An entry's code is the place of its encoder.
    hands: HashMap<Id, Entry<Id>>,
}

impl Index {
    /// Adds a hand, or replaces its sketch.
    pub fn insert(&mut self, id: Id, sketch: &[u8]) -> Result<()> {
        // A hand that was enrolled without its palm has no sketch.
        if sketch.is_empty() {
            return Ok(());
        }
        let Summary { encoder, sketch } = ciborium::from_reader(sketch).map_err(|_| Error::Damaged)?;
        let sketches: Option<_> = sketch.chunks(Sketch::BYTES).map(Sketch::from_bytes).collect();
        let sketches = sketches.filter(|_| encoder.is_valid() && !sketch.is_empty()).ok_or(Error::Damaged)?;
        let code = self.encoders.iter().position(|known| *known == encoder).unwrap_or_else(|| {
            self.encoders.push(encoder);
            self.encoders.len() - 1
        });
        self.hands.insert(id, Entry { owner: id, code, sketches });
        Ok(())
    }

    /// Starts a search. `threshold` is for one hand; it is raised to keep its promise among all of them.
    pub fn search(&self, probe: &Presentation, threshold: Score) -> Search {
        let codes = self.encoders.iter().map(|encoder| probe.codes(encoder)[probe.best()].clone()).collect();
        Search {
            preselection: Preselection::new(codes, self.hands.values().cloned()),
            depth: if self.hands.len() <= SMALL { SMALL } else { DEPTH },
            asked: 0,
            decision: Decision::undecided(threshold.among(self.hands.len())),
        }
    }
}

/// A search under way: ask what is [`wanted`](Self::wanted), load it and [`offer`](Self::offer) it, until nothing is.
#[derive(Debug)]
pub struct Search {
    /// The hands not yet asked for, against the probe's best view.
    preselection: Preselection<Id>,
    depth: usize,
    /// Since the preselection last started.
    asked: usize,
    decision: Decision,
}

impl Search {
    pub fn wanted(&mut self) -> Vec<Id> {
        if self.asked >= self.depth && self.preselection.restart() {
            self.asked = 0;
        }
        let count = match self.asked {
            _ if self.decision.matched.is_some() || self.asked >= self.depth => 0,
            0 => {
                self.preselection.glance();
                FIRST
            }
            _ => {
                self.preselection.finish();
                DEPTH - FIRST
            }
        };
        self.asked += count;
        std::iter::from_fn(|| self.preselection.take()).take(count).collect()
    }

    pub fn offer(&mut self, probe: &Presentation, enrolment: &Enrolment) {
        self.decision.consider(enrolment, enrolment.score(probe));
    }

    pub fn decision(&self) -> &Decision {
        &self.decision
    }
}
