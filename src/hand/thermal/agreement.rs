//! How well a carried mask lies on the thermal hand. Cold fingers do not count against it.

use glam::{Affine2, Vec2};
use serde::Serialize;

use super::field::{Field, REACH};
use super::outline::Outline;
use crate::frame::thermal::quantile;
use crate::{Error, Result};

/// Blur and the glow that a hand gives to a table leave up to a sixth outside a mask that is well placed.
const LEAST_OVERLAP: f32 = 0.75;
/// That glow also fills the gaps between fingers, which hides up to a quarter of the outline.
const LEAST_FIT: f32 = 0.68;
/// But it stays close. A finger that the mask has missed does not, and is about a twentieth of the hand.
const MOST_ASTRAY: f32 = 0.04;
/// The palm's sides alone are about a quarter of an outline.
const LEAST_EDGES: f32 = 0.15;
const LEAST_IN_VIEW: f32 = 0.9;

/// Shares, from 0 to 1. Warmth is what stands out from the background as the hand does, so a chilled hand's is cold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Agreement {
    /// Of the warmth on and round the hand, the share in the mask. None if there is none.
    pub overlap: Option<f32>,
    /// Of that warmth, the share that is more than a third of a finger's width from the mask.
    pub astray: f32,
    /// Of the outline beside warmth, the share that is warmer inside than outside.
    pub fit: f32,
    /// Of the whole outline, the share that runs along an edge in temperature.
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
        let [inside, beside, around] = [&outline.inside, &outline.beside, &outline.around].map(|points| levels(points));
        let background = quantile(around.iter().copied(), 0.5);
        let unevenness = quantile(around.iter().map(|level| (level - background).abs()), 0.5);
        let [colder, warmer] = [0.1, 0.9].map(|share| quantile(inside.iter().copied(), share) - background);
        let warmth = |level: f32| if warmer > -colder { level - background } else { background - level };
        // A mask that has missed the hand finds the contrast round it.
        let contrast = quantile(inside.iter().chain(&around).map(|level| (level - background).abs()), 0.95);
        let least = (0.5 * contrast).max(2.0 * field.least_edge).max(3.0 * unevenness);
        let [held, glow, astray] = [&inside, &beside, &around]
            .map(|levels| levels.iter().filter(|&&level| warmth(level) > least).count() as f32);
        let all = held + glow + astray;

        let sides = outline.edge.iter().filter(|edge| outline.is_on_hand(edge.0)).filter_map(|&(at, out)| {
            let (at, out) =
                (to_field.transform_point2(at), to_field.transform_vector2(out).normalize_or_zero() * REACH);
            let [inner, outer] = [at - out, at + out].map(|at| warmth(field.plane.at(at)));
            (field.contains(at) && inner.max(outer) > least).then_some(inner - outer > 0.04 * contrast)
        });
        Self {
            overlap: (20.0 * all > inside.len() as f32).then(|| held / all),
            astray: astray / all.max(1.0),
            fit: sides.clone().filter(|&falls| falls).count() as f32 / sides.count().max(1) as f32,
            edges: field.share_on_edges(outline.edge.iter().map(|&(at, _)| to_field.transform_point2(at))),
            in_view: inside.len() as f32 / outline.inside.len() as f32,
        }
    }

    /// A saved calibration needs no evidence for it, only none against it.
    pub(super) fn require(&self, calibrated: bool) -> Result<()> {
        let percent = |share: f32| (100.0 * share).round();
        let fault = match self.overlap {
            Some(overlap) if overlap < LEAST_OVERLAP || self.astray > MOST_ASTRAY => {
                format!("the photo's hand covers only {}% of the thermal one", percent(overlap))
            }
            Some(_) if self.fit < LEAST_FIT => format!("only {}% of their outlines meet", percent(self.fit)),
            overlap if !calibrated && (overlap.is_none() || self.edges < LEAST_EDGES) => {
                "too little of the hand's outline shows in the thermal image".into()
            }
            _ if self.in_view < LEAST_IN_VIEW => {
                return Err(Error::Unusable(
                    "part of the hand is outside the thermal image: move it further away".into(),
                ));
            }
            _ => return Ok(()),
        };
        let advice = match calibrated {
            true => "check that they were taken together, or calibrate again",
            false => "check that they were taken together and are the same way up, or use a saved calibration",
        };
        Err(Error::Unusable(format!("the two images could not be aligned, as {fault}: {advice}")))
    }
}
