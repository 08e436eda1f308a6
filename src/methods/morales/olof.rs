//! Orthogonal line ordinal features: at each point, which of two crossed lines is the darker.

use std::f32::consts::PI;

use fearless_simd::{Level, dispatch};
use glam::Vec2;
use image::RgbImage;
use serde::{Deserialize, Serialize};

use super::region::{Region, SIDE};
use crate::frame::Plane;
use crate::methods::{About, Options, Pairwise};
use crate::ml::dot;
use crate::{Result, Sample};

/// The code's side.
const CELLS: usize = 50;
const ANGLES: [f32; 3] = [0.0, PI / 6.0, PI / 3.0];
const WORDS: usize = CELLS * ANGLES.len();

pub struct Olof {
    filters: [Plane; 3],
    shift: usize,
}

/// For each row, a word of 50 bits from each filter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Code(Vec<u64>);

impl Pairwise for Olof {
    const ABOUT: About = About {
        name: "olof",
        summary: "Which of two crossed lines is darker, at each point of the palm",
        source: "Morales et al. (2012), section 5",
        reveals_picture: false,
    };

    type Features = Code;

    fn new(options: &mut Options) -> Self {
        // The paper gives only a range for the scales, 0.5 to 10. Equal ones would cancel.
        let along = options.number("along", 9.0, 1.0..=20.0, "The Gaussian's scale along the line, in pixels");
        let across =
            options.number("across", 3.0, 0.5..=20.0, "Its scale across the line; keep it under a third of that");
        let shift = options.count("shift", 4, 0..=15, "How many cells one code may slide over the other");
        Self { filters: ANGLES.map(|angle| filter(angle, Vec2::new(along, across))), shift }
    }

    fn extract(&self, sample: &Sample) -> Result<Code> {
        let code = self.encode(&sample.get::<Region>()?.0);
        sample.show("olof-code", || {
            let bit = |x: u32, y: u32, angle: usize| (code.0[y as usize * 3 + angle] >> x & 1) as u8 * 255;
            RgbImage::from_fn(CELLS as u32, CELLS as u32, |x, y| [0, 1, 2].map(|angle| bit(x, y, angle)).into())
        });
        Ok(code)
    }

    fn compare(&self, reference: &Code, probe: &Code) -> f32 {
        match (reference.0.as_array(), probe.0.as_array()) {
            (Some(reference), Some(probe)) => dispatch!(Level::new(), _ => agreement(reference, probe, self.shift)),
            _ => 0.0,
        }
    }
}

impl Olof {
    /// Filters only at the pixels that the reduction to 50 by 50 keeps.
    fn encode(&self, region: &Plane) -> Code {
        let (size, step) = (self.filters[0].width(), SIDE / CELLS);
        let padded = region.warp(SIDE + size, SIDE + size, |at| at + (step / 2) as f32 - (size / 2) as f32);
        let mut words = vec![0; WORDS];
        // A column of cells at a time: cut to the filters' width, each cell's window is one run of values.
        for x in 0..CELLS {
            let strip = Vec::from_iter((0..padded.height()).map(|y| &padded.row(y)[x * step..][..size])).concat();
            for (index, word) in words.iter_mut().enumerate() {
                let (y, filter) = (index / ANGLES.len(), &self.filters[index % ANGLES.len()]);
                *word |= u64::from(dot(filter.values(), &strip[y * step * size..]) < 0.0) << x;
            }
        }
        Code(words)
    }
}

/// Equations 19 and 20. Over a square, the two Gaussians have one sum, so the filter's mean is zero.
fn filter(angle: f32, scales: Vec2) -> Plane {
    let reach = (2.0 * scales.max_element()).ceil();
    let size = 2 * reach as usize + 1;
    Plane::from_fn(size, size, |x, y| {
        let turned = Vec2::from_angle(-angle).rotate(Vec2::new(x as f32, y as f32) - reach);
        (-(turned / scales).length_squared()).exp() - (-(turned.perp() / scales).length_squared()).exp()
    })
}

/// The share of overlapping bits that agree, at the best shift (equation 21).
#[inline(always)]
fn agreement(reference: &[u64; WORDS], probe: &[u64; WORDS], shift: usize) -> f32 {
    let mut least = 1.0f32;
    for (a, b, first) in [(reference, probe, 0), (probe, reference, 1)] {
        for columns in first..=shift {
            let overlap = (1 << (CELLS - columns)) - 1;
            let (mut slid, mut cut) = (*a, *b);
            slid.iter_mut().for_each(|word| *word = *word >> columns & overlap);
            cut.iter_mut().for_each(|word| *word &= overlap);
            for (upper, lower, first) in [(&slid, &cut, 0), (&cut, &slid, 1)] {
                for rows in first..=shift {
                    let pairs = upper[rows * ANGLES.len()..].iter().zip(lower);
                    let bits = pairs.len() * (CELLS - columns);
                    let differing = pairs.fold(0u64, |sum, (a, b)| sum.wrapping_add((a ^ b).count_ones().into()));
                    least = least.min(differing as u32 as f32 / bits as f32);
                }
            }
        }
    }
    1.0 - least
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn slow_agreement(a: &[u64], b: &[u64], shift: i32) -> f32 {
        let bit = |code: &[u64], x: i32, y: i32, angle: i32| {
            ((0..50).contains(&x) && (0..50).contains(&y)).then(|| code[(y * 3 + angle) as usize] >> x & 1)
        };
        let at = |dx: i32, dy: i32| {
            let places = (0..7500).map(|i| (i % 50, i / 50 % 50, i / 2500));
            let same: Vec<_> =
                places.filter_map(|(x, y, k)| Some(bit(a, x, y, k)? == bit(b, x + dx, y + dy, k)?)).collect();
            same.iter().filter(|&&same| same).count() as f32 / same.len() as f32
        };
        (-shift..=shift).flat_map(|dx| (-shift..=shift).map(move |dy| at(dx, dy))).fold(0.0, f32::max)
    }

    proptest! {
        #![proptest_config(crate::seeded(12))]
        #[test]
        fn agreement_equals_its_slow_twin(codes in prop::array::uniform2(prop::collection::vec(any::<u64>(), WORDS)), shift in 0..5) {
            let fast = agreement(codes[0].as_array().unwrap(), codes[1].as_array().unwrap(), shift as usize);
            prop_assert!((fast - slow_agreement(&codes[0], &codes[1], shift)).abs() < 1e-6);
        }
    }

    #[test]
    fn a_shifted_brighter_palm_agrees_and_another_does_not() {
        let olof = <Olof as Pairwise>::new(&mut Options::default());
        let lines = |pitch: f32, offset: f32, light: f32| {
            let level = |at: Vec2| {
                light + 20.0 * (at.x * pitch + (at.y * 0.13).sin() * 3.0).sin() + 20.0 * (at.y * pitch).sin()
            };
            olof.encode(&Plane::from_fn(SIDE, SIDE, |x, y| level(Vec2::new(x as f32, y as f32) + offset)))
        };
        assert!(olof.compare(&lines(0.3, 0.0, 60.0), &lines(0.3, 9.0, 180.0)) > 0.95);
        assert!(olof.compare(&lines(0.3, 0.0, 60.0), &lines(0.41, 0.0, 60.0)) < 0.7);
    }
}
