//! Which keypoints of two palms match.

use fearless_simd::{Level, dispatch};
use glam::Vec2;
use wide::{i16x8, i32x4, u8x16, u8x32};

use super::keypoints::{Block, Columns, Descriptor, Keypoints, LANES};
use crate::methods::Options;

/// How many of two descriptors' 64 signs may differ. More finds few further matches and takes longer.
const MOST_SIGNS: u8 = 22;
/// 34 degrees, in 256ths of a turn. Regions are already turned upright.
const MOST_TURN: u8 = 24;
/// The squared distance of an unrelated descriptor. It stands in for the next best of those screened out.
const UNRELATED: u32 = 512 * 512 * 4 / 5;
/// How far skin stretches from the shared displacement, in pixels.
const TOLERANCE: f32 = 7.0;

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
    reach: u8,
    validation: Validation,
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
            screen: options.switch(
                "screen",
                true,
                "Try only keypoints that are near and alike; off, the paper's, is far slower",
            ),
            reach: options.count("reach", 24, 1..=100, "How near, in pixels") as u8,
            validation: options.choice("validation", &validations, "Which displacements count; mean is the paper's"),
        }
    }

    /// The number of matches, whose mean margin breaks ties. Its logarithm keeps the order, and keeps a few pairs with
    /// hundreds of matches from flattening the rest when scores are fused.
    pub(super) fn similarity(&self, reference: &Keypoints, probe: &Keypoints) -> f32 {
        let matches = self.matches(reference, probe);
        let margin = matches.iter().map(|it| it.margin).sum::<f32>() / matches.len().max(1) as f32;
        (matches.len() as f32 + margin).ln_1p()
    }

    /// The matches that pass validation.
    pub fn matches(&self, reference: &Keypoints, probe: &Keypoints) -> Vec<Match> {
        let mut matches = dispatch!(Level::new(), _ => distinctive(self, &reference.0, &probe.0));
        let moves: Vec<Vec2> = matches.iter().map(|it| it.probe - it.reference).collect();
        let (centre, limit) = match self.validation {
            Validation::Off => return matches,
            Validation::Mean => {
                let mean = moves.iter().sum::<Vec2>() / moves.len() as f32;
                (mean, 1.5 * moves.iter().map(|it| it.distance_squared(mean)).sum::<f32>() / moves.len() as f32)
            }
            Validation::Consensus => {
                let limit = TOLERANCE * TOLERANCE;
                let support = |centre: &Vec2| moves.iter().filter(|it| it.distance_squared(*centre) <= limit).count();
                (moves.iter().copied().max_by_key(support).unwrap_or_default(), limit)
            }
        };
        matches.retain(|it| (it.probe - it.reference).distance_squared(centre) <= limit);
        matches
    }
}

/// The pairs that pass the ratio test (equation 30), among the candidates that screening leaves.
#[inline(always)]
fn distinctive(matching: &Matching, reference: &Columns, probe: &Columns) -> Vec<Match> {
    let mut matches = Vec::new();
    for (index, (descriptor, &place)) in reference.descriptors.iter().zip(&reference.places).enumerate() {
        let (mut best, mut second, mut partner) = (u32::MAX, u32::MAX, 0);
        let mut consider = |candidate: usize| {
            let distance = distance(descriptor, &probe.descriptors[candidate]);
            partner = if distance < best { candidate } else { partner };
            (best, second) = (best.min(distance), second.min(best.max(distance)));
        };
        if matching.screen {
            let mut signs = [0; 8];
            for (byte, lanes) in signs.iter_mut().zip(&reference.blocks[index / LANES].signs) {
                *byte = lanes[index % LANES];
            }
            for block in probe.band(place, matching.reach.into()) {
                let mut lanes = screen(matching, place, signs, &probe.blocks[block]);
                while lanes != 0 {
                    consider(block * LANES + lanes.trailing_zeros() as usize);
                    lanes &= lanes - 1;
                }
            }
            second = second.min(UNRELATED);
        } else {
            (0..probe.descriptors.len()).for_each(consider);
        }
        let margin = 1.0 - matching.ratio * best as f32 / second as f32;
        if margin > 0.0 {
            let at = |[x, y, _]: [u8; 3]| Vec2::new(x.into(), y.into());
            matches.push(Match { reference: at(place), probe: at(probe.places[partner]), margin });
        }
    }
    matches
}

/// A bit for each keypoint of the block that is near in place, angle and signs. Written so that it is vectorised.
#[inline(always)]
#[expect(clippy::needless_range_loop)]
fn screen(matching: &Matching, [x, y, angle]: [u8; 3], signs: [u8; 8], block: &Block) -> u32 {
    let mut passed = [0u8; LANES];
    for lane in 0..LANES {
        let mut differing = 0u8;
        for byte in 0..8 {
            differing = differing.wrapping_add((signs[byte] ^ block.signs[byte][lane]).count_ones() as u8);
        }
        let near = block.places[0][lane].abs_diff(x).max(block.places[1][lane].abs_diff(y)) <= matching.reach;
        let turn = (block.places[2][lane].wrapping_sub(angle) as i8).unsigned_abs();
        passed[lane] = if near & (turn <= MOST_TURN) & (differing <= MOST_SIGNS) { u8::MAX } else { 0 };
    }
    u8x32::from(passed).to_bitmask()
}

/// The squared Euclidean distance (equation 29).
#[inline(always)]
fn distance(a: &Descriptor, b: &Descriptor) -> u32 {
    let mut sums = i32x4::ZERO;
    for (&a, &b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        let (a, b) = (u8x16::from_array(a), u8x16::from_array(b));
        let low = i16x8::from_u8x16_low(a) - i16x8::from_u8x16_low(b);
        let high = i16x8::from_u8x16_high(a) - i16x8::from_u8x16_high(b);
        sums += low.dot(low) + high.dot(high);
    }
    sums.reduce_add() as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Random keypoints, all moved to the right, and with every fourth moved down as well.
    fn keypoints(seed: u64, right: u8, down: u8) -> Keypoints {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let one = |index: u8| {
            let mut packed: [u8; 131] = std::array::from_fn(|_| random.random_range(0..100));
            (packed[0], packed[1]) = (packed[0] + right, packed[1] + if index.is_multiple_of(4) { down } else { 0 });
            packed
        };
        Keypoints::unpack((0..80).map(one).collect())
    }

    fn count(options: &[&str], reference: &Keypoints, probe: &Keypoints) -> usize {
        Matching::new(&mut Options::parse(options.iter().copied()).unwrap()).matches(reference, probe).len()
    }

    #[test]
    fn validation_drops_the_matches_that_move_apart_from_the_rest() {
        let (reference, probe) = (keypoints(1, 0, 0), keypoints(1, 9, 20));
        assert_eq!(
            ["validation=off", "validation=mean", "validation=consensus"].map(|it| count(&[it], &reference, &probe)),
            [80, 60, 60]
        );
        assert!(count(&[], &reference, &keypoints(2, 0, 0)) < 3);
    }

    #[test]
    fn damaged_keypoints_are_refused() {
        let bytes: serde_bytes::ByteBuf = keypoints(1, 0, 0).into();
        assert_eq!(Keypoints::try_from(bytes.clone()), Ok(keypoints(1, 0, 0)));
        assert!(Keypoints::try_from(serde_bytes::ByteBuf::from(&bytes[1..])).is_err());
        assert!(Keypoints::try_from(serde_bytes::ByteBuf::from([200; 131])).is_err());
    }

    proptest! {
        #![proptest_config(crate::seeded(16))]
        #[test]
        fn screening_finds_what_trying_all_finds_within_its_reach(seed: u64, right in 0..=24u8, down in 0..=24u8) {
            let (reference, probe) = (keypoints(seed, 0, 0), keypoints(seed, right, down));
            prop_assert_eq!(count(&["validation=off"], &reference, &probe), count(&["validation=off", "screen=off"], &reference, &probe));
            prop_assert!(count(&[], &reference, &keypoints(seed, 25, 0)) < 3);
            let [a, b] = [0, 1].map(|index| reference.0.descriptors[index]);
            prop_assert_eq!(distance(&a, &b), a.iter().zip(b).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>());
        }
    }
}
