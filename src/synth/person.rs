//! Somebody who does not exist.

use glam::Vec3;

use super::Hand;
use super::dice::{Dice, Topic};
use crate::hand::Side;

/// A synthetic person.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Person {
    /// Decides the proportions, creases and veins.
    pub seed: u64,
    /// From 0 for very light skin to 1 for very dark.
    pub tone: f32,
    /// The hand's size against an average adult's, which is 185 mm long.
    pub size: f32,
    /// A finger that ends in a stump, from 0 for the thumb to 4.
    pub missing_finger: Option<usize>,
}

impl Person {
    pub fn new(seed: u64) -> Self {
        // Steps of the golden ratio spread the tones of any few seeds in a row over the whole range.
        let tone = (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(5 << 61) >> 40) as f32 / (1 << 24) as f32;
        Self { seed, tone, size: Dice::new(seed, Topic::Person).between(0.92, 1.08), missing_finger: None }
    }

    pub fn hand(&self, side: Side) -> Hand {
        Hand::new(self, side)
    }

    pub(super) fn back_colour(&self) -> Vec3 {
        self.colour([[238.0, 200.0, 178.0], [192.0, 140.0, 106.0], [84.0, 56.0, 43.0]])
    }

    /// Palms have little pigment, so they differ less between people than the backs of hands do.
    pub(super) fn palm_colour(&self) -> Vec3 {
        self.colour([[240.0, 198.0, 182.0], [218.0, 166.0, 138.0], [158.0, 112.0, 88.0]])
    }

    fn colour(&self, swatches: [[f32; 3]; 3]) -> Vec3 {
        let ([light, medium, dark], tone) = (swatches.map(Vec3::from), 2.0 * self.tone.clamp(0.0, 1.0));
        if tone < 1.0 { light.lerp(medium, tone) } else { medium.lerp(dark, tone - 1.0) }
    }
}
