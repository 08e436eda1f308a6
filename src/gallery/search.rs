//! Finding one hand among many: sketches put the gallery in order, and only the likeliest hands are compared in full.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;

use super::{Decision, Enrolment, Id, Probe};
use crate::methods::palm::{Code, Encoder, Sieve, Sketch};
use crate::score::Score;
use crate::{Error, Result};

/// How many hands are asked for at a time.
const BATCH: usize = 4;
/// How many of the likeliest hands are compared in full with the probe as it lies, which finds nearly all owners.
const FIRST_DEPTH: usize = 8;

/// How many are compared before the search gives up, with the probe also scaled and turned. A palm that is badly
/// placed or seen in another room can rank this low, and still match.
fn full_depth(hands: usize) -> usize {
    (hands / 10).max(56)
}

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
        let Some(template) = &self.template else { return Vec::new() };
        let sketch = Sketch::of(&template.references[0]).as_bytes().to_vec();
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
    /// Each hand's sketch, and which of the encoders made it.
    hands: HashMap<Id, (usize, Arc<Sketch>)>,
}

impl Index {
    /// Adds a hand, or replaces its sketch.
    pub fn insert(&mut self, id: Id, sketch: &[u8]) -> Result<()> {
        // A hand that was enrolled without its palm has no sketch.
        if sketch.is_empty() {
            return Ok(());
        }
        let Summary { encoder, sketch } = ciborium::from_reader(sketch).map_err(|_| Error::Damaged)?;
        let sketch = Sketch::from_bytes(&sketch).filter(|_| encoder.is_valid()).ok_or(Error::Damaged)?;
        let known = self.encoders.iter().position(|known| *known == encoder).unwrap_or_else(|| {
            self.encoders.push(encoder);
            self.encoders.len() - 1
        });
        self.hands.insert(id, (known, Arc::new(sketch)));
        Ok(())
    }

    pub fn remove(&mut self, id: Id) {
        self.hands.remove(&id);
    }

    /// Starts a search. `threshold` is for one hand; it is raised to keep its promise among all of them.
    pub fn search(&self, probe: &Probe, threshold: Score) -> Search {
        let candidate = |(&id, (encoder, sketch)): (&Id, &(usize, Arc<Sketch>))| Candidate {
            id,
            encoder: *encoder,
            sketch: sketch.clone(),
            likeness: 0.0,
        };
        let mut search = Search {
            codes: self.encoders.iter().map(|encoder| probe.codes(encoder)[probe.best()].clone()).collect(),
            queue: self.hands.iter().map(candidate).collect(),
            asked: 0,
            decision: Decision::undecided(threshold.among(self.hands.len())),
        };
        search.rank(|_| vec![Vec2::X]);
        search
    }
}

#[derive(Debug)]
struct Candidate {
    id: Id,
    encoder: usize,
    sketch: Arc<Sketch>,
    likeness: f32,
}

/// A search under way: ask what is [`wanted`](Self::wanted), load it and [`offer`](Self::offer) it, until nothing is.
#[derive(Debug)]
pub struct Search {
    /// The probe's best view, by each of the index's encoders.
    codes: Vec<Code>,
    /// The hands not yet asked for, the likeliest last.
    queue: Vec<Candidate>,
    asked: usize,
    decision: Decision,
}

impl Search {
    pub fn wanted(&mut self) -> Vec<Id> {
        let hands = self.asked + self.queue.len();
        if self.decision.matched.is_some() || self.asked >= full_depth(hands) {
            return Vec::new();
        }
        // The order of a few hands is not worth a second pass, since all of them will be compared.
        if self.asked == FIRST_DEPTH && hands > full_depth(hands) {
            self.rank(Sieve::other_turns);
        }
        self.asked += BATCH;
        self.queue.drain(self.queue.len().saturating_sub(BATCH)..).map(|candidate| candidate.id).collect()
    }

    /// Raises each hand's likeness to its best at these turns of the probe.
    fn rank(&mut self, turns: impl Fn(&Code) -> Vec<Vec2>) {
        for (encoder, code) in self.codes.iter().enumerate() {
            for sieve in turns(code).into_iter().map(|turn| Sieve::new(code, turn)) {
                for hand in self.queue.iter_mut().filter(|hand| hand.encoder == encoder) {
                    hand.likeness = hand.likeness.max(sieve.likeness(&hand.sketch));
                }
            }
        }
        self.queue.sort_unstable_by(|a, b| a.likeness.total_cmp(&b.likeness).then(a.id.cmp(&b.id)));
    }

    pub fn offer(&mut self, probe: &Probe, enrolment: &Enrolment) {
        self.decision.consider(enrolment, enrolment.score(probe));
    }

    pub fn decision(&self) -> &Decision {
        &self.decision
    }
}
