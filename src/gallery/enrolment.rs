//! One enrolled hand.

use serde::{Deserialize, Serialize};

use super::template::Template;
use super::{Measures, Name, Presentation};
use crate::hand::Side;
use crate::score::Score;
use crate::{Error, Result};

/// Tells enrolments apart: a name that is deleted and enrolled again gets a new one. As text it is 32 hex digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Id(u128);

impl Id {
    pub fn from_random(bytes: [u8; 16]) -> Self {
        Self(u128::from_be_bytes(bytes))
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for Id {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let number = u128::from_str_radix(&text, 16).ok().filter(|_| text.len() == 32);
        number.map(Self).ok_or_else(|| Error::Invalid("an enrolment's id is 32 hex digits".into()))
    }
}

/// One hand under one name. It holds codes of the palm's lines and, if other methods were chosen, their features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Enrolment {
    pub id: Id,
    pub name: Name,
    /// Milliseconds since 1970.
    pub created: u64,
    /// The movement check's poses that this hand cannot make.
    pub skipped_poses: Vec<String>,
    /// Missing only if other methods were chosen and no palm could be read, as on the back of a hand.
    pub(super) template: Option<Template>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) measures: Option<Measures>,
}

impl Enrolment {
    /// Fails unless the frames are good enough to keep and show one and the same palm.
    pub fn new(id: Id, name: Name, created: u64, frames: &Presentation) -> Result<Self> {
        Ok(Self {
            id,
            name,
            created,
            skipped_poses: Vec::new(),
            template: Some(Template::new(frames)?),
            measures: None,
        })
    }

    /// With other methods' features beside the palm's template, or in its place.
    pub fn measured(
        id: Id,
        name: Name,
        created: u64,
        measures: Measures,
        frames: Option<&Presentation>,
    ) -> Result<Self> {
        let template = frames.map(Template::new).transpose()?;
        Ok(Self { id, name, created, skipped_poses: Vec::new(), template, measures: Some(measures) })
    }

    pub(super) fn is_valid(&self) -> bool {
        self.template.as_ref().map_or(self.measures.is_some(), Template::is_valid)
    }

    pub fn has_palm(&self) -> bool {
        self.template.is_some()
    }

    /// The methods that were chosen when it was enrolled, unless that was `palm` alone.
    pub fn methods(&self) -> Option<&str> {
        self.measures.as_ref().map(|measures| &*measures.methods)
    }

    pub fn side(&self) -> Option<Side> {
        self.template.as_ref()?.side
    }

    /// How many views of the hand it holds.
    pub fn references(&self) -> usize {
        let measured = self.measures.as_ref().map_or(0, |measures| measures.views.len());
        self.template.as_ref().map_or(measured, |template| template.references.len())
    }

    /// The score of a whole attempt, however many frames and references it compares.
    pub fn score(&self, probe: &Presentation) -> Score {
        self.template.as_ref().map_or(Score(0.0), |template| template.score(probe))
    }

    /// Keeps a view from a verified attempt too, so that its room and camera are recognised more easily.
    pub fn add_room(&mut self, probe: &Presentation, threshold: Score) -> Result<()> {
        if self.score(probe) < threshold {
            return Err(Error::Unusable("this palm does not match the enrolment, so it cannot be added".into()));
        }
        self.template.iter_mut().for_each(|template| template.add(probe));
        Ok(())
    }

    /// Whether its template comes from this release's encoder.
    pub fn is_current(&self) -> bool {
        self.template.as_ref().is_none_or(Template::is_current)
    }

    /// Brings a template from another release's encoder up to date from a verified attempt. Says whether it did.
    pub fn renew(&mut self, probe: &Presentation, threshold: Score) -> bool {
        let due = !self.is_current() && self.score(probe) >= threshold;
        due && Template::new(probe).map(|template| self.template = Some(template)).is_ok()
    }
}
