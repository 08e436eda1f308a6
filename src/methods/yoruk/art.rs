//! `shape-art` and `appearance-art`: the angular radial transform (section 3.3).

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::scaling::{Scale, Scaling};
use super::{Description, Picture};
use crate::frame::Plane;
use crate::hand::normalise::SIDE;
use crate::methods::{About, Options};
use crate::{Result, Sample};

/// The unit disc's radius in pixels: enough for the whole hand.
const RADIUS: f32 = 0.55 * SIDE as f32;

pub struct Art<const APPEARANCE: bool> {
    components: usize,
    picture: Picture,
    scaling: Scaling,
}

impl<const APPEARANCE: bool> Description for Art<APPEARANCE> {
    const ABOUT: About = About {
        name: if APPEARANCE { "appearance-art" } else { "shape-art" },
        summary: if APPEARANCE {
            "Angular radial transform of the normalised hand's shape and texture"
        } else {
            "Angular radial transform of the normalised silhouette"
        },
        source: "Yörük et al. (2006), section 3.3",
        reveals_picture: APPEARANCE,
    };
    type Model = Scale;

    fn new(options: &mut Options) -> Self {
        Self {
            components: options.count("components", 200, 2..=1000, "Coefficients kept"),
            picture: Picture::new(options, APPEARANCE),
            scaling: Scaling::new(options),
        }
    }

    fn measure(&self, sample: &Sample) -> Result<Vec<f32>> {
        // Fingers make a hand vary faster around the centre than away from it, so there are twice the angular orders.
        let radial = (self.components as f32 / 2.0).sqrt().round() as usize;
        let mut coefficients = transform(&self.picture.of(sample)?, radial, self.components.div_ceil(radial));
        coefficients.truncate(self.components);
        sample.show("art-bases", || bases(4, 8).to_picture());
        Ok(coefficients.iter().map(|coefficient| coefficient.length()).collect())
    }

    fn learn(&self, measures: &[&Vec<f32>], people: usize) -> Result<Scale> {
        self.scaling.learn(measures, people)
    }

    fn vector(&self, model: &Scale, measure: &[f32]) -> Result<Vec<f32>> {
        model.apply(measure)
    }
}

/// Where a pixel of the normalised picture lies in the unit disc.
pub fn in_disc(x: usize, y: usize) -> Vec2 {
    (Vec2::new(x as f32, y as f32) - (SIDE - 1) as f32 / 2.0) / RADIUS
}

fn radial_function(order: usize, radius: f32) -> f32 {
    if order == 0 { 1.0 } else { 2.0 * (PI * order as f32 * radius).cos() }
}

/// The basis function of radial order `n` and angular order `m` at a point of the unit disc, as a complex number.
pub fn basis(n: usize, m: usize, at: Vec2) -> Vec2 {
    let radial = if at.length() < 1.0 { radial_function(n, at.length()) } else { 0.0 };
    Vec2::from_angle(m as f32 * at.to_angle()) * radial / TAU
}

/// The real parts of the first basis functions, side by side.
fn bases(radial: usize, angular: usize) -> Plane {
    const TILE: usize = 80;
    let within = |pixel: usize| ((pixel % TILE) as f32 + 0.5) / TILE as f32 * 2.0 - 1.0;
    Plane::from_fn(angular * TILE, radial * TILE, |x, y| basis(y / TILE, x / TILE, Vec2::new(within(x), within(y))).x)
}

/// A normalised picture's complex coefficients, with the radial order changing fastest.
pub fn transform(picture: &Plane, radial: usize, angular: usize) -> Vec<Vec2> {
    let (mut sums, mut weights) = (vec![Vec2::ZERO; radial * angular], vec![0.0; radial]);
    for (x, y) in (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| (x, y))) {
        let (at, value) = (in_disc(x, y), picture[(x, y)]);
        if value == 0.0 || at.length() >= 1.0 {
            continue;
        }
        for (order, weight) in weights.iter_mut().enumerate() {
            *weight = value * radial_function(order, at.length()) / TAU;
        }
        let (step, mut wave) = (Vec2::new(at.x, -at.y).normalize(), Vec2::X);
        for sums in sums.chunks_exact_mut(radial) {
            for (sum, &weight) in sums.iter_mut().zip(&weights) {
                *sum += wave * weight;
            }
            wave = wave.rotate(step);
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(12))]
        #[test]
        fn the_transform_equals_its_slow_twin(dots in prop::collection::vec((0..SIDE, 0..SIDE, 0.1f32..1.0), 1..20)) {
            let mut picture = Plane::new(SIDE, SIDE);
            dots.iter().for_each(|&(x, y, value)| picture[(x, y)] += value);
            for (index, fast) in transform(&picture, 4, 9).into_iter().enumerate() {
                let slow: Vec2 = dots.iter().map(|&(x, y, value)| basis(index % 4, index / 4, in_disc(x, y)) * value).sum();
                prop_assert!(fast.distance(Vec2::new(slow.x, -slow.y)) < 1e-4);
            }
        }
    }
}
