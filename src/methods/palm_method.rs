//! The default method, as the registry lists it.

use super::palm::{self, Code, Encoder};
use super::{About, Options, Pairwise};
use crate::hand::Patch;
use crate::{Result, Sample};

pub struct Palm(Encoder);

impl Pairwise for Palm {
    const ABOUT: About = About {
        name: "palm",
        summary: "The palm's lines as a code, compared while its blocks move",
        source: "Palmaris",
        reveals_picture: false,
    };

    type Features = Code;

    fn new(_: &mut Options) -> Self {
        Self(Encoder::default())
    }

    fn extract(&self, sample: &Sample) -> Result<Code> {
        Ok(self.0.encode(&Patch::usable(sample)?))
    }

    /// The calibrated score, since that is what decisions are made on.
    fn compare(&self, reference: &Code, probe: &Code) -> f32 {
        palm::score(reference, probe).0
    }
}
