//! Which pixels are the hand's.

pub mod clean;
pub mod otsu;
pub mod plain;
pub mod seeded;
pub mod tone;

use super::Anatomy;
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
    /// If the finder had to read it.
    pub(super) anatomy: Option<Anatomy>,
}

impl Silhouette {
    /// A silhouette that is already known, for [`Sample::with`].
    pub fn given(mask: Mask) -> Self {
        Self { mask, finder: Finder::Given, anatomy: None }
    }

    fn find(sample: &Sample) -> Result<Self> {
        let tone = sample.get::<tone::Tone>()?;
        let plain =
            |found: plain::Found| Self { mask: found.mask, finder: Finder::Plain, anatomy: Some(found.anatomy) };
        let seeded = || {
            let mask = sample.get::<seeded::Outlines>()?.mask(sample.frame());
            Ok(Self { mask, finder: Finder::Seeded, anatomy: None })
        };
        if sample.input() == Input::Mask {
            // A mask is a silhouette even if it shows no open hand.
            let whatever = || Self { mask: plain::at_level(&tone, 0.5), finder: Finder::Plain, anatomy: None };
            return Ok(plain::find(&tone).map_or_else(whatever, plain));
        }
        if !tone.has_plain_background() {
            // In a room, a threshold may give a sound hand whose thumb is a pot plant.
            let sure = || plain::find(&tone).filter(|found| found.doubt == 0.0);
            return seeded().or_else(|error| sure().map(plain).ok_or(error));
        }
        match plain::find(&tone) {
            Some(found) if found.doubt == 0.0 => Ok(plain(found)),
            doubtful => seeded().or_else(|error| doubtful.map(plain).ok_or(error)),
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

#[cfg(all(test, feature = "install"))]
mod tests {
    use super::*;
    use crate::hand::{Networks, Side};
    use crate::synth::{Backdrop, Person, Shot};

    #[test]
    fn the_background_chooses_the_finder_and_both_give_the_same_tips() {
        let (networks, hand) = (Networks::install(None).unwrap(), Person::new(3).hand(Side::Right));
        let [on_cloth, in_room] =
            [(Backdrop::Dark, Finder::Plain), (Backdrop::Room(2), Finder::Seeded)].map(|(backdrop, finder)| {
                let frame = hand.render(&Shot { backdrop, ..Shot::new(1) }).frame;
                let sample = Sample::new(&frame, Input::Hand, Some(&networks));
                assert_eq!(sample.get::<Silhouette>().unwrap().finder, finder);
                sample.get::<Anatomy>().unwrap()
            });
        for finger in 0..5 {
            assert!(on_cloth.tip(finger).distance(in_room.tip(finger)) < on_cloth.fingers[finger].width / 3.0);
        }
        let empty = Shot { backdrop: Backdrop::Room(2), ..Shot::new(1) }.empty();
        assert_eq!(Sample::new(&empty, Input::Hand, Some(&networks)).get::<Silhouette>(), Err(Error::NoHand));
    }
}
