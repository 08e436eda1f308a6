//! Putting a gallery in order: guesses at how the probe lies, each tried on fewer sketches than the one before.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2};

use super::code::Code;
use super::elastic::{SCALE_STEP, TURN_STEP};
use super::sketch::{Sketch, SketchComparator};
use super::warp::CENTRE;

/// Landmarks place the knuckles well and the wrist badly, so a palm is mostly stretched or skewed from this point.
const KNUCKLES: Vec2 = Vec2::new(CENTRE.x, 8.0);

/// The probe's width and length against the reference's, its skew, its turn, and whether to shift it by a cell, which
/// reaches between a sketch comparator's own shifts. The first two share the usual range between them.
const GUESSES: [(f32, f32, f32, f32, bool); 22] = [
    (1.05, 1.08, 0.0, 0.0, true),
    (0.91, 0.87, 0.0, 0.0, false),
    (1.0, 1.0, 0.0, 0.0, false),
    (1.1, 1.15, 0.0, 0.0, true),
    (1.0, 1.0, -0.18, 0.0, false),
    (1.0, 1.0, 0.18, 0.0, false),
    (1.0, 1.0, 0.0, 0.0, true),
    (1.0, 1.0, 0.0, 0.0, false),
    (1.1, 1.15, 0.0, 0.0, false),
    (0.91, 0.87, 0.0, 0.0, true),
    (1.1, 1.15, -0.18, 0.0, false),
    (0.91, 0.87, 0.18, 0.0, false),
    (1.1, 1.15, 0.18, 0.0, false),
    (0.91, 0.87, -0.18, 0.0, false),
    (1.0, 0.87, 0.0, 0.0, true),
    (1.0, 1.15, 0.0, 0.0, false),
    (0.91, 0.77, 0.0, 0.0, true),
    (1.1, 1.3, 0.0, 0.0, false),
    (1.0, 1.0, 0.0, -0.12, false),
    (1.0, 1.0, 0.0, 0.12, false),
    (1.0, 1.15, 0.0, 0.0, true),
    (1.0, 0.87, 0.0, 0.0, false),
];

/// From this guess on, all of a hand's sketches are tried and not only its first. The plain guess then comes again.
const EVERY_VIEW: usize = 6;

/// How many of the likeliest hands a guess is tried on.
fn tried_on(guess: usize, hands: usize) -> usize {
    let share = if guess < 2 { 1.0 } else { 0.3 * 0.65f32.powi(guess as i32 - 2) };
    ((share * hands as f32) as usize).max(100).min(hands)
}

fn about(point: Vec2, map: Mat2) -> Affine2 {
    Affine2::from_mat2_translation(map, point - map * point)
}

/// A palm that came already cut out may be turned by 40 degrees, off its middle, or of another size.
fn rough_cuts() -> impl Iterator<Item = Affine2> {
    let turns = [-1.0, 1.0, -2.0, 2.0, -3.0, 3.0].map(|steps| about(CENTRE, Mat2::from_angle(steps * TURN_STEP)));
    let shifts = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|way| Affine2::from_translation(9.0 * way));
    let scales = [SCALE_STEP, SCALE_STEP.recip()].map(|scale| about(CENTRE, Mat2::IDENTITY * scale));
    turns.into_iter().chain(shifts).chain(scales)
}

/// A hand's sketches, and which of the probe's codes they are compared with.
#[derive(Debug, Clone)]
pub struct Entry<Owner> {
    pub owner: Owner,
    pub code: usize,
    pub sketches: Arc<[Sketch]>,
}

#[derive(Debug)]
pub struct Preselection<Owner> {
    codes: Vec<Code>,
    /// The likeliest first, each with its three highest likenesses so far.
    entries: Vec<(Entry<Owner>, [f32; 3])>,
    /// The ways in which the whole probe may lie, from the present one on.
    starts: VecDeque<Affine2>,
    guesses: usize,
}

impl<Owner: Copy + Ord> Preselection<Owner> {
    pub fn new(codes: Vec<Code>, entries: impl Iterator<Item = Entry<Owner>>) -> Self {
        let placed = codes.iter().all(|code| code.side.is_some());
        let starts = std::iter::once(Affine2::IDENTITY).chain(rough_cuts().filter(|_| !placed)).collect();
        Self { codes, entries: entries.map(|entry| (entry, [0.0; 3])).collect(), starts, guesses: 0 }
    }

    /// Orders the entries by the first guess alone, which brings most owners to the top.
    pub fn glance(&mut self) {
        self.rank(1);
    }

    pub fn finish(&mut self) {
        self.rank(GUESSES.len());
    }

    /// Starts again with the probe laid another way, if there is one left to try.
    pub fn restart(&mut self) -> bool {
        self.entries.iter_mut().for_each(|(_, highest)| *highest = [0.0; 3]);
        self.guesses = 0;
        self.starts.pop_front();
        !self.starts.is_empty()
    }

    /// Takes out the likeliest owner.
    pub fn take(&mut self) -> Option<Owner> {
        (!self.entries.is_empty()).then(|| self.entries.remove(0).0.owner)
    }

    fn rank(&mut self, guesses: usize) {
        let Some(&start) = self.starts.front() else { return };
        for (guess, &(width, length, skew, tilt, shifted)) in
            GUESSES.iter().enumerate().take(guesses).skip(self.guesses)
        {
            let to_probe = start
                * Affine2::from_translation(Vec2::splat(shifted.into()))
                * about(KNUCKLES, Mat2::from_angle(tilt) * Mat2::from_cols_array(&[width, 0.0, skew, length]));
            let count = tried_on(guess, self.entries.len());
            let entries = &mut self.entries[..count];
            for (index, code) in self.codes.iter().enumerate() {
                let views = if guess < EVERY_VIEW { 1 } else { usize::MAX };
                let own = entries.iter().filter(|(entry, _)| entry.code == index);
                let sketches: Vec<_> = own.flat_map(|(entry, _)| entry.sketches.iter().take(views)).collect();
                let mut likeness = SketchComparator::new(code, to_probe).likeness(&sketches).into_iter();
                for (entry, highest) in entries.iter_mut().filter(|(entry, _)| entry.code == index) {
                    highest[2] = likeness.by_ref().take(views.min(entry.sketches.len())).fold(highest[2], f32::max);
                    highest.sort_by(|a, b| b.total_cmp(a));
                }
            }
            // The owner fits several guesses, where a stranger fits one by chance.
            let counted = if guess < 2 {
                1
            } else if guess < 7 {
                2
            } else {
                3
            };
            entries.sort_by_cached_key(|(entry, highest)| {
                (Reverse(highest[..counted].iter().sum::<f32>().to_bits()), entry.owner)
            });
            self.guesses = guess + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::CELLS;
    use super::*;
    use crate::hand::Side;

    #[test]
    fn a_stretched_or_skewed_palm_comes_first_among_many() {
        // Cells change slowly from one to the next, as a palm's do.
        let moved = |seed: u64, map: Mat2| {
            let Code { signs, .. } = Code::random(seed);
            let sign = |cell: usize| {
                let at = KNUCKLES + map * (Vec2::new((cell % CELLS) as f32, (cell / CELLS % CELLS) as f32) - KNUCKLES);
                signs[((at.y + 40.0) / 3.0) as usize * CELLS + ((at.x + 40.0) / 3.0) as usize]
            };
            Code { signs: (0..signs.len()).map(sign).collect(), side: Some(Side::Left), ..Code::random(seed) }
        };
        let entry = |owner| Entry { owner, code: 0, sketches: [Sketch::of(&moved(owner, Mat2::IDENTITY))].into() };
        let entries: Vec<_> = (0..500).map(entry).collect();
        for map in [[1.0, 0.0, 0.0, 1.0], [1.1, 0.0, 0.0, 1.27], [0.9, 0.0, 0.0, 0.8], [1.0, 0.0, 0.2, 1.0]] {
            let mut preselection =
                Preselection::new(vec![moved(321, Mat2::from_cols_array(&map).inverse())], entries.iter().cloned());
            preselection.finish();
            assert_eq!(preselection.take(), Some(321), "{map:?}");
            assert!(!preselection.restart());
        }
    }
}
