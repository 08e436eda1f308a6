//! Hands that belong to nobody, for tests, samples and lessons.
//!
//! One seed is a [`Person`] and another is a [`Shot`]. Both are plain structs, so any field can be overridden.
//!
//! ```
//! use palmaris::hand::Side;
//! use palmaris::synth::{Backdrop, Person, Pose, Shot};
//!
//! let hand = Person::new(7).hand(Side::Right);
//! let fist = hand.render(&Shot { pose: Pose::FIST, backdrop: Backdrop::Dark, ..Shot::new(1) });
//! assert!(fist.mask.contains(fist.joints[0]));
//! ```
//!
//! A hand's own space is in millimetres from the wrist: x towards the thumb, y towards the fingers, z out of the palm.

mod backdrop;
mod camera;
mod dice;
mod flesh;
mod mesh;
mod person;
mod pose;
mod shade;
mod shot;
mod skeleton;
mod skin;
mod surface;
#[cfg(test)]
mod tests;
mod thermal;
mod training;

pub use backdrop::Backdrop;
use glam::Vec2;
pub use person::Person;
pub use pose::Pose;
pub use shot::{Light, Shot};
pub use surface::{Point, Surface};
pub use thermal::{Pair, Warmth};
pub use training::train;

use crate::frame::{Frame, Mask};
use crate::hand::Side;

/// One hand of one person. Building it costs as much as a few renderings, so keep it for all its shots.
pub struct Hand {
    person: Person,
    side: Side,
    skeleton: skeleton::Skeleton,
    mesh: mesh::Mesh,
    skin: skin::Skin,
}

/// A picture of a hand, and the truth about it.
#[derive(Debug, Clone)]
pub struct Rendering {
    pub frame: Frame,
    /// The hand and its bare forearm, without a sleeve.
    pub mask: Mask,
    /// In the order of [`crate::hand::Landmarks::points`]. A missing finger keeps the joints that it would have.
    pub joints: [Vec2; 21],
}

/// The right hand of the person with one seed, in the shot with another.
pub fn photo(person: u64, shot: u64) -> Rendering {
    Person::new(person).hand(Side::Right).render(&Shot::new(shot))
}

impl Hand {
    fn new(person: &Person, side: Side) -> Self {
        let skeleton = skeleton::Skeleton::new(person, side);
        let mesh = mesh::Mesh::new(&flesh::Flesh::new(&skeleton, person.missing_finger), &skeleton);
        Self { person: *person, side, skin: skin::Skin::new(person, side, &skeleton), skeleton, mesh }
    }

    pub fn render(&self, shot: &Shot) -> Rendering {
        self.render_before(shot, &[])
    }

    /// Renders this hand in front of others. The room and the camera are `shot`'s, and the truth is this hand's.
    pub fn render_before(&self, shot: &Shot, others: &[(&Hand, Shot)]) -> Rendering {
        self.photograph(&self.surface(shot), shot, others)
    }

    fn photograph(&self, surface: &Surface, shot: &Shot, others: &[(&Hand, Shot)]) -> Rendering {
        let mut canvas = shot.backdrop.paint(shot, self.person.back_colour());
        for (hand, placed) in others {
            let placed = Shot { width: shot.width, height: shot.height, light: shot.light, ..*placed };
            shade::paint(hand, &placed, &hand.surface(&placed), &mut canvas);
        }
        shade::paint(self, shot, surface, &mut canvas);
        Rendering { frame: camera::develop(canvas, shot), mask: surface.mask(), joints: surface.joints }
    }

    /// Which point of the hand each pixel sees, before any light or colour.
    pub fn surface(&self, shot: &Shot) -> Surface {
        Surface::new(self, shot)
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower of the two.
#[inline]
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
