//! How well a carried mask lies on the thermal hand. Cold fingers do not count against it.

use glam::{Affine2, Vec2};
use serde::Serialize;

use super::field::Field;
use super::outline::Outline;
use crate::frame::thermal::quantile;
use crate::{Error, Result};

/// Blur and the warmth that a hand gives to a table leave up to a fifth outside a mask that is well placed.
const LEAST_OVERLAP: f32 = 0.75;
/// The palm's sides alone are about a fifth of an outline.
const LEAST_EDGES: f32 = 0.15;
const LEAST_IN_VIEW: f32 = 0.9;

/// Shares, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Agreement {
    /// Of what stands out from the background on and round the hand, the share in the mask. None if nothing does.
    pub overlap: Option<f32>,
    /// Of the mask's outline, the share that runs along an edge in temperature.
    pub edges: f32,
    /// Of the hand, the share that the thermal image shows.
    pub in_view: f32,
}

impl Agreement {
    pub(super) fn of(outline: &Outline, field: &Field, to_field: Affine2) -> Self {
        let levels = |points: &[Vec2]| -> Vec<f32> {
            let seen = points.iter().map(|&at| to_field.transform_point2(at)).filter(|&at| field.contains(at));
            seen.map(|at| field.plane.at(at)).collect()
        };
        let (inside, around) = (levels(&outline.inside), levels(&outline.around));
        let background = quantile(around.iter().copied(), 0.5);
        let [colder, warmer] = [0.05, 0.95].map(|share| quantile(inside.iter().chain(&around).copied(), share) - background);
        let [own_colder, own_warmer] = [0.1, 0.9].map(|share| quantile(inside.iter().copied(), share) - background);
        let sign = if own_warmer > -own_colder { 1.0 } else { -1.0 };
        let least = (0.5 * warmer.max(-colder)).max(2.0 * field.least_edge);
        let count = |levels: &[f32]| levels.iter().filter(|&level| (level - background) * sign > least).count();
        let (held, spilt) = (count(&inside), count(&around));
        Self {
            overlap: ((held + spilt) * 20 > inside.len()).then(|| held as f32 / (held + spilt) as f32),
            edges: field.share_on_edges(outline.edge.iter().map(|&(at, _)| to_field.transform_point2(at))),
            in_view: inside.len() as f32 / outline.inside.len() as f32,
        }
    }

    /// A saved calibration needs no evidence for it, only none against it.
    pub(super) fn require(&self, calibrated: bool) -> Result<()> {
        let advice = match calibrated {
            true => "check that they were taken together, or calibrate again",
            false => "check that they were taken together and are the same way up, or use a saved calibration",
        };
        let fault = match self.overlap {
            Some(overlap) if overlap < LEAST_OVERLAP => {
                format!("the photo's hand covers only {:.0}% of the thermal one: {advice}", 100.0 * overlap)
            }
            overlap if !calibrated && (overlap.is_none() || self.edges < LEAST_EDGES) => {
                format!("too little of the hand's outline shows in the thermal image: {advice}")
            }
            _ if self.in_view < LEAST_IN_VIEW => "part of the hand is outside the thermal image: move it back".into(),
            _ => return Ok(()),
        };
        Err(Error::Unusable(format!("the two images could not be aligned, as {fault}")))
    }
}
