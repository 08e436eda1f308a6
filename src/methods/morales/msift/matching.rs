//! Which keypoints of two palms match.

use glam::Vec2;

use super::SIDE;
use super::keypoints::{Columns, Descriptor, Keypoints};
use crate::methods::Options;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Validation {
    /// Equation 32: about the mean displacement, within 1.5 times the mean squared distance from it.
    Mean,
    /// Near the displacement that most other matches share.
    Consensus,
    Off,
}

/// Two keypoints' places, in the pixels of their regions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Match {
    pub reference: Vec2,
    pub probe: Vec2,
    /// How much nearer the descriptor is than the next best, from 0 to 1.
    pub margin: f32,
}

#[derive(Debug, Clone, Copy)]
pub struct Matching {
    ratio: f32,
    screen: bool,
    reach: usize,
    validation: Validation,
    bits: u32,
    turn: u8,
    tolerance: f32,
    far: u32,
}

impl Matching {
    pub(super) fn new(options: &mut Options) -> Self {
        let validations = [("consensus", Validation::Consensus), ("mean", Validation::Mean), ("off", Validation::Off)];
        Self {
            ratio: options.number(
                "ratio",
                1.5,
                1.0..=4.0,
                "The next best descriptor's squared distance over the best's",
            ),
            screen: options.switch("screen", true, "Try only keypoints that are near and alike; off tries all"),
            reach: options.count("reach", 24, 1..=SIDE, "How near, in pixels"),
            validation: options.choice("validation", &validations, "Which displacements count"),
            bits: options.count("bits", 16, 1..=64, "") as u32,
            turn: options.count("turn", 24, 1..=128, "") as u8,
            tolerance: options.number("tolerance", 8.0, 1.0..=64.0, ""),
            far: (options.number("far", 0.3, 0.0..=2.0, "") * 512.0 * 512.0) as u32,
        }
    }

    pub(super) fn similarity(&self, reference: &Keypoints, probe: &Keypoints) -> f32 {
        let matches = self.matches(reference, probe);
        let margin = matches.iter().map(|it| it.margin).sum::<f32>() / matches.len().max(1) as f32;
        (matches.len() as f32 + margin).ln_1p()
    }

    /// The matches that pass validation.
    pub fn matches(&self, reference: &Keypoints, probe: &Keypoints) -> Vec<Match> {
        let mut matches = distinctive(self, &reference.0, &probe.0);
        let moves: Vec<Vec2> = matches.iter().map(|it| it.probe - it.reference).collect();
        let (centre, limit) = match self.validation {
            Validation::Off => return matches,
            Validation::Mean => {
                let mean = moves.iter().sum::<Vec2>() / moves.len() as f32;
                (mean, 1.5 * moves.iter().map(|it| it.distance_squared(mean)).sum::<f32>() / moves.len() as f32)
            }
            Validation::Consensus => {
                let limit = self.tolerance * self.tolerance;
                let support = |centre: &Vec2| moves.iter().filter(|it| it.distance_squared(*centre) <= limit).count();
                (moves.iter().copied().max_by_key(support).unwrap_or_default(), limit)
            }
        };
        matches.retain(|it| (it.probe - it.reference).distance_squared(centre) <= limit);
        matches
    }
}

/// The pairs that pass the ratio test (equation 30).
#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
fn distinctive(matching: &Matching, reference: &Columns, probe: &Columns) -> Vec<Match> {
    let mut matches = Vec::new();
    'keypoints: for (i, descriptor) in reference.descriptors.iter().enumerate() {
        let (place, signs) = (reference.places[i], reference.signs[i]);
        let mut nearest = (u32::MAX, 0);
        if matching.screen {
            let band = probe.band(place, matching.reach);
            for (j, other) in band.clone().zip(&probe.signs[band]) {
                if (signs ^ other).count_ones() <= matching.bits {
                    let [x, _, angle] = probe.places[j];
                    let turn = (angle.wrapping_sub(place[2]) as i8).unsigned_abs();
                    if usize::from(x.abs_diff(place[0])) <= matching.reach && turn <= matching.turn {
                        nearest = nearest.min((distance(descriptor, &probe.descriptors[j]), j));
                    }
                }
            }
        } else {
            for (j, other) in probe.descriptors.iter().enumerate() {
                nearest = nearest.min((distance(descriptor, other), j));
            }
        }
        let (best, j) = nearest;
        if best > matching.far {
            continue;
        }
        let (bar, mut second) = ((matching.ratio * best as f32) as u32, u32::MAX);
        for (k, other) in probe.descriptors.iter().enumerate() {
            if k != j {
                second = second.min(distance(descriptor, other));
                if second <= bar {
                    continue 'keypoints;
                }
            }
        }
        let at = |[x, y, _]: [u8; 3]| Vec2::new(x.into(), y.into());
        matches.push(Match {
            reference: at(place),
            probe: at(probe.places[j]),
            margin: 1.0 - bar as f32 / second as f32,
        });
    }
    matches
}

/// The squared Euclidean distance (equation 29). Wrapping, which cannot happen, lets it be vectorised in every build.
#[inline(always)]
fn distance(a: &Descriptor, b: &Descriptor) -> u32 {
    let square = |(&a, &b): (&u8, &u8)| {
        let step = i32::from(i16::from(a).wrapping_sub(b.into()));
        step.wrapping_mul(step)
    };
    a.iter().zip(b).map(square).fold(0, i32::wrapping_add) as u32
}
