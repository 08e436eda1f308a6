//! What a user is told of a thermal image.

use serde::Serialize;

use super::{Registration, ThermalHand};
use crate::Sample;
use crate::frame::thermal::Unit;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Findings {
    pub width: usize,
    pub height: usize,
    /// What the file's numbers were taken to be. Temperatures are given in degrees Celsius.
    pub unit: Unit,
    /// The values at the two ends of the pictures' palette.
    pub span: [f32; 2],
    /// Whether anything was taken for a hand.
    pub found: bool,
    pub registration: Option<Registration>,
    pub faint_fingers: Vec<&'static str>,
    /// Why the hand cannot be measured.
    pub reason: Option<String>,
}

impl Findings {
    /// None for a frame with no thermal image.
    pub fn of(sample: &Sample) -> Option<Self> {
        let image = &sample.frame().thermal()?.image;
        let made = sample.get::<ThermalHand>();
        let hand = made.as_deref().ok();
        Some(Self {
            width: image.values().width(),
            height: image.values().height(),
            unit: image.unit(),
            span: image.span(),
            found: hand.is_some_and(|hand| hand.found),
            registration: hand.and_then(|hand| hand.registration),
            faint_fingers: hand.map(|hand| hand.faint_fingers.clone()).unwrap_or_default(),
            reason: sample.get::<super::ThermalView>().err().map(|error| error.to_string()),
        })
    }
}

impl std::fmt::Display for Findings {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}x{} thermal image", self.width, self.height)?;
        match (self.unit, self.span) {
            (Unit::Unknown, _) => write!(out, " in no known unit")?,
            (_, [low, high]) => write!(out, " from {low:.1} to {high:.1} °C")?,
        }
        let Some(Registration { agreement, .. }) = self.registration else { return Ok(()) };
        if let Some(overlap) = agreement.overlap {
            write!(out, ", {:.0}% of its hand under the photo's", 100.0 * overlap)?;
        }
        match &self.faint_fingers[..] {
            fingers @ [_, ..] if self.reason.is_none() => write!(out, ", cold fingers kept ({})", fingers.join(", ")),
            _ => Ok(()),
        }
    }
}
