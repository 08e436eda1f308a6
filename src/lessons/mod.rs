//! The figures of the lessons. Each takes named controls and gives a [`Scene`], made by the engine's own stages.

mod crowd;
mod deciding;
mod describing;
mod finding;
mod limits;
mod memo;
mod palm;
mod scene;
mod specimen;
#[cfg(test)]
mod tests;
mod thermal;

use std::rc::Rc;

use crowd::Crowd;
use memo::Memo;
pub use scene::{Controls, Mark, Picture, Scene};
use specimen::Specimen;

use crate::frame::Frame;
use crate::hand::{Networks, Side};
use crate::synth::{Backdrop, Hand, Person, Shot};
use crate::{Error, Result};

type Figure = fn(&Lesson) -> Result<Scene>;

/// Each figure by name, with how many shots of everyone in the crowd it needs.
const FIGURES: [(&str, Figure, usize); 16] = [
    ("threshold", finding::threshold, 0),
    ("anatomy", finding::anatomy, 0),
    ("pose", finding::pose, 0),
    ("widths", describing::widths, 0),
    ("components", describing::components, 1),
    ("art", describing::art, 0),
    ("rings", describing::rings, 0),
    ("filter", palm::filter, 0),
    ("keypoints", palm::keypoints, 0),
    ("blocks", palm::blocks, 0),
    ("verify", deciding::verify, crowd::SHOTS),
    ("search", deciding::search, 0),
    ("fusion", deciding::fusion, 1),
    ("thermal", thermal::cold_fingers, 0),
    ("template", limits::template, 0),
    ("print", limits::print, 0),
];

/// Whose hand the figures show, and what has been worked out so far.
#[derive(Default)]
pub struct Classroom {
    person: u64,
    photo: Option<Rc<Specimen>>,
    /// All that depends on whose hand it is.
    memo: Memo,
    crowd: Crowd,
}

impl Classroom {
    /// Shows a synthetic person from now on, and forgets any photo.
    pub fn choose_person(&mut self, seed: u64) {
        (self.person, self.photo, self.memo) = (seed, None, Memo::default());
    }

    /// Shows a photo from now on, unless it has no open hand.
    pub fn choose_photo(&mut self, frame: &Frame, networks: &Networks) -> Result<()> {
        (self.photo, self.memo) = (Some(Rc::new(Specimen::of_photo(frame, networks)?)), Memo::default());
        Ok(())
    }

    /// A figure that needs the crowd gives only its progress until the crowd is drawn, a person for each call.
    pub fn show(&mut self, figure: &str, controls: &Controls, networks: &Networks) -> Result<Scene> {
        let Some(&(_, draw, shots)) = FIGURES.iter().find(|known| known.0 == figure) else {
            return Err(Error::Invalid(format!("there is no figure \"{figure}\"")));
        };
        match self.crowd.grow(shots) {
            Some(progress) => Ok(Scene::waiting(progress)),
            None => draw(&Lesson { room: self, controls, networks }),
        }
    }
}

/// What a figure is drawn from.
struct Lesson<'a> {
    room: &'a Classroom,
    controls: &'a Controls,
    networks: &'a Networks,
}

impl Lesson<'_> {
    /// Keeps what `make` gives for as long as the hand and `settings` stay the same.
    fn kept<T: 'static>(
        &self,
        name: &'static str,
        settings: &[f32],
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Rc<T>> {
        self.room.memo.get(name, settings, make)
    }

    fn synthetic_hand(&self) -> Result<Rc<Hand>> {
        self.kept("hand", &[], || Ok(Person::new(self.room.person).hand(Side::Right)))
    }

    /// The visitor's photo, or else the synthetic person in a shot that `settings` tell from others of its name.
    fn posed(&self, name: &'static str, settings: &[f32], shot: Shot) -> Result<Rc<Specimen>> {
        match &self.room.photo {
            Some(photo) => Ok(photo.clone()),
            None => self.kept(name, settings, || Ok(Specimen::of(self.synthetic_hand()?.render(&shot)))),
        }
    }

    fn reference(&self) -> Result<Rc<Specimen>> {
        self.posed("reference", &[], studio(1))
    }

    /// The same hand on another day. Of a photo there is only one, so it is bent a little.
    fn probe(&self) -> Result<Rc<Specimen>> {
        match &self.room.photo {
            Some(photo) => self.kept("probe", &[], || Ok(photo.bent())),
            None => self.posed("probe", &[], Shot { roll: 0.12, pitch: 0.12, yaw: -0.16, ..studio(2) }),
        }
    }

    fn stranger(&self) -> Result<Rc<Specimen>> {
        let hand = || Person::new(self.room.person + 1).hand(Side::Right);
        self.kept("stranger", &[], || Ok(Specimen::of(hand().render(&studio(2)))))
    }
}

/// An upright hand that fills a square, dark frame.
fn studio(seed: u64) -> Shot {
    let (roll, pitch, yaw, centre) = (0.0, 0.0, 0.0, glam::Vec2::new(0.46, 0.5));
    Shot { width: 480, height: 480, centre, scale: 0.76, roll, pitch, yaw, backdrop: Backdrop::Dark, ..Shot::new(seed) }
}
