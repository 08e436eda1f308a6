//! Finding one hand among many: sketches put the gallery in order, and only the likeliest hands are compared in full.

use std::collections::HashMap;

use super::{Enrolment, Id, Presentation};
use crate::methods::palm::{Encoder, Entry, Preselection, Sketch};
use crate::{Error, Result};

/// How many hands are compared in full after a glance at the sketches, which finds most owners.
const FIRST: usize = 2;
/// How many are compared before the search gives up.
const DEPTH: usize = 12;
/// A gallery this small is compared whole, which takes no longer than preselecting in a large one.
const SMALL: usize = 56;

/// What a search knows of a template without loading it.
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
        let mut bytes = Vec::new();
        for template in self.templates() {
            let sketch = template.sketched().flat_map(|code| Sketch::of(code).as_bytes().to_vec()).collect();
            ciborium::into_writer(&Summary { encoder: template.encoder.clone(), sketch }, &mut bytes)
                .expect("writing to memory cannot fail");
        }
        bytes
    }
}

/// The sketches of a whole gallery, which are all that a search keeps in memory.
#[derive(Debug, Clone, Default)]
pub struct Index {
    encoders: Vec<Encoder>,
    /// An entry for each of a hand's templates. Its code is the place of its encoder.
    palms: HashMap<Id, Vec<Entry<Id>>>,
    /// The hands that were enrolled without their palms, each with its methods.
    others: HashMap<Id, Option<String>>,
}

impl Index {
    /// Of a gallery that is all in memory.
    pub fn of(gallery: &[Enrolment]) -> Self {
        let mut index = Self::default();
        for (hand, sketch) in gallery.iter().zip(crate::parallel::map(gallery, Enrolment::sketch)) {
            index.insert(hand.id, hand.methods(), &sketch).expect("an enrolment's own sketch is valid");
        }
        index
    }

    /// Adds a hand, or replaces its sketch. `methods` are those that it was enrolled with.
    pub fn insert(&mut self, id: Id, methods: Option<&str>, mut sketch: &[u8]) -> Result<()> {
        if sketch.is_empty() {
            self.others.insert(id, methods.map(String::from));
            return Ok(());
        }
        let mut entries = Vec::new();
        while !sketch.is_empty() {
            let Summary { encoder, sketch } = ciborium::from_reader(&mut sketch).map_err(|_| Error::Damaged)?;
            let sketches: Option<_> = sketch.chunks(Sketch::BYTES).map(Sketch::from_bytes).collect();
            let sketches = sketches.filter(|_| encoder.is_valid() && !sketch.is_empty()).ok_or(Error::Damaged)?;
            let code = self.encoders.iter().position(|known| *known == encoder).unwrap_or_else(|| {
                self.encoders.push(encoder);
                self.encoders.len() - 1
            });
            entries.push(Entry { owner: id, code, sketches });
        }
        self.palms.insert(id, entries);
        Ok(())
    }

    pub fn hands(&self) -> usize {
        self.palms.len() + self.others.len()
    }

    /// How many of the hands a search can find.
    pub fn palms(&self) -> usize {
        self.palms.len()
    }

    /// The methods of each hand that it cannot.
    pub fn other_methods(&self) -> impl Iterator<Item = Option<&str>> {
        self.others.values().map(Option::as_deref)
    }

    pub fn search(&self, presentation: &Presentation) -> Result<Search> {
        let best = presentation.best().ok_or(Error::NoHand)?;
        let codes = self.encoders.iter().map(|encoder| presentation.codes(encoder)[best].clone()).collect();
        let entries = self.palms.values().flatten();
        Ok(Search {
            depth: if self.palms() <= SMALL { entries.clone().count().max(SMALL) } else { DEPTH },
            preselection: Preselection::new(codes, entries.cloned()),
            asked: 0,
        })
    }
}

/// A search under way. It gives the hands that are worth comparing in full, a few at a time and the likeliest first.
#[derive(Debug)]
pub struct Search {
    /// The hands not yet asked for, against the presentation's best view.
    preselection: Preselection<Id>,
    depth: usize,
    /// Since the preselection last started.
    asked: usize,
}

impl Iterator for Search {
    type Item = Vec<Id>;

    fn next(&mut self) -> Option<Vec<Id>> {
        if self.asked >= self.depth {
            self.preselection.restart().then_some(())?;
            self.asked = 0;
        }
        let count = if self.asked == 0 {
            self.preselection.glance();
            FIRST
        } else {
            self.preselection.finish();
            DEPTH - FIRST
        };
        self.asked += count;
        Some(Vec::from_iter(std::iter::from_fn(|| self.preselection.take()).take(count))).filter(|ids| !ids.is_empty())
    }
}
