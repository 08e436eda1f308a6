//! The fingers' lengths, in palm widths.

use super::{About, Options, Pairwise};
use crate::hand::Anatomy;
use crate::ml::Distance;
use crate::{Result, Sample};

pub struct Lengths;

impl Pairwise for Lengths {
    const ABOUT: About = About {
        name: "lengths",
        summary: "The lengths of the five fingers",
        source: "An exercise",
        reveals_picture: false,
    };
    type Features = [f32; 5];

    fn new(_: &mut Options) -> Self {
        Self
    }

    fn extract(&self, sample: &Sample) -> Result<[f32; 5]> {
        let hand = sample.get::<Anatomy>()?;
        Ok(hand.fingers.map(|finger| finger.length / hand.palm_width()))
    }

    fn compare(&self, reference: &[f32; 5], probe: &[f32; 5]) -> f32 {
        -Distance::L1.between(reference, probe)
    }
}
