//! Which pixels are the hand's.

pub mod clean;
pub mod plain;
pub mod seeded;
pub mod tone;

use super::Landmarks;
use crate::frame::Mask;
use crate::{Error, Input, Result, Sample, Stage};

/// How a silhouette was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Finder {
    /// By a threshold, on a plain background.
    Plain,
    /// From the landmarks, in clutter.
    Seeded,
    /// By the caller.
    Given,
}

/// The hand, with as much of the arm as looks like it.
#[derive(Debug, Clone, PartialEq)]
pub struct Silhouette {
    /// Of the frame's size.
    pub mask: Mask,
    pub finder: Finder,
}

impl Silhouette {
    /// A silhouette that is already known, for [`Sample::with`].
    pub fn given(mask: Mask) -> Self {
        Self { mask, finder: Finder::Given }
    }

    fn find(sample: &Sample) -> Result<Self> {
        let tone = sample.get::<tone::Tone>()?;
        let plain = |mask: Mask| Self { mask, finder: Finder::Plain };
        let doubtful = match plain::find(&tone) {
            Some(found) if found.doubt == 0.0 => return Ok(plain(found.mask)),
            found => found.map(|found| plain(found.mask)),
        };
        if sample.input() == Input::Mask {
            // A mask is a silhouette even if it shows no open hand.
            return Ok(doubtful.unwrap_or_else(|| plain(plain::at_level(&tone, 0.5))));
        }
        match sample.get::<Landmarks>() {
            Ok(landmarks) => Ok(Self { mask: seeded::cut(sample.frame(), &landmarks), finder: Finder::Seeded }),
            Err(error) => doubtful.ok_or(error),
        }
    }
}

impl Stage for Silhouette {
    fn make(sample: &Sample) -> Result<Self> {
        if sample.input() == Input::Patch {
            return Err(Error::Unusable("a patch has no outline: give a picture of the whole hand".into()));
        }
        let silhouette = Self::find(sample)?;
        sample.show("mask", || silhouette.mask.image().clone());
        Ok(silhouette)
    }
}
