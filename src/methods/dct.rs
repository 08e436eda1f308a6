//! `hand-dct`, `finger-dct` and `centre-dct`: the low frequencies of one region of the normalised hand, compared by the
//! Biometric Dispersion Matcher (Font-Aragones et al., sections 4 and 5).

use std::marker::PhantomData;

use glam::Vec2;
use rustdct::DctPlanner;

use super::{About, Method, Options, Person, best};
use crate::frame::Plane;
use crate::hand::normalise::{ALPHA, Normalised, ORIGIN, Posture, Wrist};
use crate::ml::Dispersion;
use crate::{Result, Sample};

const SOURCE: &str = "Font-Aragones et al., sections 4 and 5";

/// A part of the normalised hand.
pub trait Region: Send + Sync + 'static {
    const ABOUT: About;
    /// The paper's limit on the ratio of variances, for 100 coefficients of a direct, visible image (table 3).
    const THRESHOLD: f32;
    /// The key of its picture.
    const KEY: &'static str;

    fn cut(hand: &Plane) -> Plane;
}

pub struct WholeHand;

impl Region for WholeHand {
    const ABOUT: About = About {
        name: "hand-dct",
        summary: "Low frequencies of the whole normalised hand",
        source: SOURCE,
        reveals_picture: true,
    };
    const THRESHOLD: f32 = 0.65;
    const KEY: &'static str = "hand-region";

    fn cut(hand: &Plane) -> Plane {
        Wrist::Taper.finish(hand)
    }
}

pub struct IndexFinger;

impl Region for IndexFinger {
    const ABOUT: About = About {
        name: "finger-dct",
        summary: "Low frequencies of the index finger",
        source: SOURCE,
        reveals_picture: true,
    };
    const THRESHOLD: f32 = 0.60;
    const KEY: &'static str = "finger-region";

    /// Upright, from its pivot to beyond the longest finger's tip, and too narrow to take in its neighbour.
    fn cut(hand: &Plane) -> Plane {
        const WIDTH: usize = 26;
        const LENGTH: usize = 96;
        let (pivot, up) = Posture::standard_axis(1);
        hand.warp(WIDTH, LENGTH, |at| {
            pivot + up.perp() * (at.x - (WIDTH - 1) as f32 / 2.0) + up * (LENGTH as f32 - at.y)
        })
    }
}

pub struct CentralZone;

impl Region for CentralZone {
    const ABOUT: About = About {
        name: "centre-dct",
        summary: "Low frequencies of the middle of the hand, without fingers",
        source: SOURCE,
        reveals_picture: true,
    };
    const THRESHOLD: f32 = 0.81;
    const KEY: &'static str = "centre-region";

    /// The square below the knuckles that is about as wide as the hand.
    fn cut(hand: &Plane) -> Plane {
        const SIDE: usize = 66;
        hand.warp(SIDE, SIDE, |at| ORIGIN + Vec2::new(-(SIDE as f32) / 2.0, 2.0) + at)
    }
}

pub struct Dct<R> {
    coefficients: usize,
    texture: bool,
    threshold: f32,
    shrinkage: f32,
    region: PhantomData<R>,
}

impl<R: Region> Method for Dct<R> {
    const ABOUT: About = R::ABOUT;
    type Features = Vec<f32>;
    type Model = Dispersion;
    type Template = Vec<Vec<f32>>;

    fn new(options: &mut Options) -> Self {
        Self {
            coefficients: options.count("coefficients", 100, 1..=1000, "DCT coefficients taken, before selection"),
            texture: options.choice(
                "image",
                &[("direct", false), ("texture", true)],
                "The grey levels, or their high-pass",
            ),
            threshold: options.number(
                "threshold",
                R::THRESHOLD,
                0.0..=1.0,
                "Keep coefficients whose variance within a person is under this share",
            ),
            shrinkage: options.number(
                "shrinkage",
                0.15,
                0.0..=1.0,
                "The share of the covariance within a person that is ignored",
            ),
            region: PhantomData,
        }
    }

    fn extract(&self, sample: &Sample) -> Result<Vec<f32>> {
        let hand = sample.get::<Normalised>()?;
        let region = if self.texture { R::cut(&hand.appearance(ALPHA)) } else { R::cut(&hand.grey) };
        sample.show(R::KEY, || region.to_picture());
        Ok(zigzag(&transform(&region)).take(self.coefficients).collect())
    }

    fn train(&self, people: &[Person<Vec<f32>>]) -> Result<Dispersion> {
        Dispersion::fit(people, self.threshold, self.shrinkage)
    }

    fn reduce(&self, model: &Dispersion, features: &Vec<f32>) -> Result<Vec<f32>> {
        model.project(features)
    }

    fn enrol(&self, _: &Dispersion, references: &[&Vec<f32>]) -> Result<Self::Template> {
        Ok(references.iter().copied().cloned().collect())
    }

    fn similarity(&self, model: &Dispersion, template: &Self::Template, probe: &Vec<f32>) -> f32 {
        best(template, |reference| model.similarity(reference, probe))
    }
}

/// The orthonormal two-dimensional DCT-II.
pub fn transform(plane: &Plane) -> Plane {
    let mut planner = DctPlanner::new();
    // Transforms the rows and returns them as columns, so that twice does both directions.
    let mut pass = |plane: &Plane| {
        let (width, mut rows) = (plane.width(), plane.clone());
        let dct = planner.plan_dct2(width);
        rows.values_mut().chunks_exact_mut(width).for_each(|row| dct.process_dct2(row));
        let scale = |order: usize| (if order == 0 { 1.0 } else { 2.0 } / width as f32).sqrt();
        Plane::from_fn(plane.height(), width, |row, order| rows[(order, row)] * scale(order))
    };
    let columns = pass(plane);
    pass(&columns)
}

/// A plane's values from its top left corner along its diagonals, back and forth.
fn zigzag(plane: &Plane) -> impl Iterator<Item = f32> {
    let diagonal = |sum: usize| {
        (0..=sum).map(move |step| if sum.is_multiple_of(2) { (step, sum - step) } else { (sum - step, step) })
    };
    let places = (0..plane.width() + plane.height()).flat_map(diagonal);
    places.filter(|&(x, y)| x < plane.width() && y < plane.height()).map(|place| plane[place])
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(16))]
        #[test]
        fn the_transform_equals_the_papers_formula(width in 1..9usize, values in prop::collection::vec(-1.0f32..1.0, 40)) {
            let plane = Plane::from_values(width, 5, values[..width * 5].to_vec());
            let wave = |order: usize, at: usize, size: usize| {
                let alpha = (if order == 0 { 1.0 } else { 2.0 } / size as f32).sqrt();
                alpha * (PI * ((2 * at + 1) * order) as f32 / (2 * size) as f32).cos()
            };
            let slow = Plane::from_fn(width, 5, |u, v| {
                (0..width * 5).map(|at| values[at] * wave(u, at % width, width) * wave(v, at / width, 5)).sum()
            });
            prop_assert!(transform(&plane).zip(&slow, |a, b| (a - b).abs()).range().1 < 1e-4);
        }
    }

    #[test]
    fn the_zigzag_visits_every_value_from_low_orders_to_high() {
        let plane = Plane::from_fn(2, 4, |x, y| (10 * y + x) as f32);
        assert_eq!(zigzag(&plane).collect::<Vec<_>>(), [0.0, 1.0, 10.0, 20.0, 11.0, 21.0, 30.0, 31.0]);
    }
}
