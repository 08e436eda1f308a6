//! A random sequence of poses, and whether a hand's answers follow it.

use rand::{Rng, RngExt};
use serde::Serialize;

use super::Pose;
use super::movement::Evidence;
use crate::{Error, Result};

/// A challenge is one of at least this many.
const MIN_SEQUENCES: usize = 120;
/// One wrong answer is forgiven, for so many more right ones that it adds at most this share to a recording's chance.
const FORGIVEN_CHANCE: f64 = 0.0012;
/// How often in all a movement is asked for again, because the enrolled palm was not seen to make it.
const MAX_REPEATS: u32 = 3;
/// An enrolment must leave this many.
const MIN_POSES: usize = 3;

/// Why a movement check failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    WrongPose,
    TooSlow,
    HandLost,
    /// The enrolled palm was not seen to make the movements.
    OtherPalm,
}

#[derive(Debug, Clone)]
pub struct Challenge {
    /// With spare poses at its end, for after a wrong answer.
    sequence: Vec<Pose>,
    answered: usize,
    needed: usize,
    repeats: u32,
    has_flexed: bool,
}

/// Checks that an enrolment leaves enough poses to ask for.
pub fn check_skipped(skipped: &[Pose]) -> Result<()> {
    if Pose::ASKED.iter().filter(|pose| !skipped.contains(pose)).count() < MIN_POSES {
        let advice = "leave fewer out, or turn the check off";
        return Err(Error::Invalid(format!("the movement check needs at least {MIN_POSES} poses: {advice}")));
    }
    Ok(())
}

impl Challenge {
    /// Draws from the poses that a hand can make. The fewer they are, the longer the sequence is.
    pub fn new(can_make: impl Fn(Pose) -> bool, random: &mut impl Rng) -> Result<Self> {
        let mut allowed: Vec<Pose> = Pose::ASKED.into_iter().filter(|&pose| can_make(pose)).collect();
        // Turning over proves nothing about the palm, so it only makes up the number.
        if allowed.len() > MIN_POSES {
            allowed.retain(|&pose| pose != Pose::Back);
        }
        let (choices, chance) = (allowed.len(), (allowed.len() as f64).recip());
        if choices < 2 {
            let advice = "enrol it again with fewer poses left out, or turn the check off";
            return Err(Error::Invalid(format!("this hand has too few poses for the movement check: {advice}")));
        }
        let needed = (MIN_SEQUENCES - 1).ilog(choices) as usize + 1;
        let forgiven = |more: usize| needed as f64 * (1.0 - chance) * chance.powi((needed + more) as i32);
        let more = (1..).find(|&more| forgiven(more) <= FORGIVEN_CHANCE).expect("it falls with every pose");
        loop {
            let sequence: Vec<_> = (0..=needed + more).map(|_| allowed[random.random_range(0..choices)]).collect();
            if sequence[..needed].iter().filter(|&&pose| pose != Pose::Back).count() >= 2 {
                return Ok(Self { sequence, answered: 0, needed, repeats: 0, has_flexed: false });
            }
        }
    }

    /// The pose to make now, or none once all are made.
    pub fn wanted(&self) -> Option<Pose> {
        self.sequence[..self.needed].get(self.answered).copied()
    }

    /// `part` is the share of the present movement that is made.
    pub fn progress(&self, part: f32) -> f32 {
        (self.answered as f32 + part) / self.needed as f32
    }

    /// Takes a movement, and says whether to ask for it again. That gives a recording nothing: it must then make the same
    /// pose twice.
    pub fn answer(&mut self, pose: Pose, evidence: Evidence) -> std::result::Result<bool, Fault> {
        if Some(pose) != self.wanted() {
            if self.needed == self.sequence.len() {
                return Err(Fault::WrongPose);
            }
            self.needed = self.sequence.len();
        } else if self.suffices(pose, evidence) {
            self.has_flexed |= evidence == Evidence::Flexed;
        } else {
            self.repeats += 1;
            return if self.repeats > MAX_REPEATS { Err(Fault::OtherPalm) } else { Ok(true) };
        }
        self.answered += 1;
        Ok(false)
    }

    /// Nothing can be seen of a palm that turns over. A folded thumb hides the part that flexes, so a match will do if another
    /// movement gives the proof: one that is made already, or one of two to come, of which one may be forgiven.
    fn suffices(&self, pose: Pose, evidence: Evidence) -> bool {
        let to_come = self.sequence[self.answered + 1..self.needed].iter().filter(|&&pose| pose != Pose::Back).count();
        match (pose, evidence) {
            (Pose::Back, _) | (_, Evidence::Flexed) => true,
            (Pose::Thumb, Evidence::Matched) => self.has_flexed || to_come >= 2,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64;

    use super::Pose::{Back, Fist, One, Three, Thumb, Two};
    use super::*;

    const SKIPPED: [&[Pose]; 5] = [&[], &[Fist], &[Fist, Two], &[Back, One, Thumb], &[Fist, One, Two, Three]];

    fn drawn(seed: u64, skipped: &[Pose]) -> Challenge {
        Challenge::new(|pose| !skipped.contains(&pose), &mut Pcg64::seed_from_u64(seed)).unwrap()
    }

    /// Gives the number of movements that it took.
    fn run(
        mut challenge: Challenge,
        answer: impl Fn(usize, Pose) -> (Pose, bool),
    ) -> std::result::Result<usize, Fault> {
        let mut movements = 0;
        while let Some(wanted) = challenge.wanted() {
            let (pose, is_proven) = answer(movements, wanted);
            challenge.answer(pose, if is_proven { Evidence::Flexed } else { Evidence::None })?;
            movements += 1;
        }
        Ok(movements)
    }

    #[test]
    fn only_poses_that_the_hand_can_make_are_asked_and_fewer_make_a_longer_sequence() {
        for (skipped, length) in SKIPPED.into_iter().zip([3, 4, 5, 5, 7]) {
            assert!((0..200).flat_map(|seed| drawn(seed, skipped).sequence).all(|pose| !skipped.contains(&pose)));
            assert_eq!(run(drawn(1, skipped), |_, wanted| (wanted, true)), Ok(length));
        }
        assert!((0..200).all(|seed| !drawn(seed, &[]).sequence.contains(&Back)));
        assert!(check_skipped(SKIPPED[3]).is_ok() && check_skipped(SKIPPED[4]).is_err());
    }

    #[test]
    fn one_wrong_answer_is_forgiven_and_an_unproven_one_is_repeated() {
        let wrong_until = |count| move |made, wanted| (if made < count { Back } else { wanted }, true);
        assert_eq!([1, 2].map(|count| run(drawn(1, &[]), wrong_until(count))), [Ok(6), Err(Fault::WrongPose)]);
        let unproven_until = |count| move |made, wanted| (wanted, made >= count);
        assert_eq!([3, 4].map(|count| run(drawn(1, &[]), unproven_until(count))), [Ok(6), Err(Fault::OtherPalm)]);
    }

    #[test]
    fn a_match_does_for_a_folded_thumb_but_no_check_passes_without_a_palm_that_flexed() {
        let mut challenge = Challenge { sequence: vec![Thumb, Fist, Thumb, Two], ..drawn(1, &[]) };
        let answers = [(Thumb, Evidence::None), (Thumb, Evidence::Matched), (Fist, Evidence::Matched)];
        assert_eq!(answers.map(|(pose, evidence)| challenge.answer(pose, evidence)), [true, false, true].map(Ok));
        let answers = [(Fist, Evidence::Flexed), (Thumb, Evidence::Matched)];
        assert_eq!(answers.map(|(pose, evidence)| challenge.answer(pose, evidence)), [Ok(false); 2]);
        assert_eq!(challenge.wanted(), None);

        for (skipped, seed) in SKIPPED.into_iter().flat_map(|skipped| (0..5000).map(move |seed| (skipped, seed))) {
            let mut challenge = drawn(seed, skipped);
            let has_failed = (0..).map_while(|made| {
                let pose = challenge.wanted().map(|wanted| if made == seed % 8 { Pose::Open } else { wanted })?;
                Some(challenge.answer(pose, Evidence::Matched).is_err())
            });
            assert!({ has_failed }.any(|has_failed| has_failed), "{seed} passed without {skipped:?}");
        }
    }

    #[test]
    fn the_best_recordings_pass_under_one_percent() {
        for skipped in SKIPPED {
            // Each is a sequence that could itself be drawn, with some of its movements unproven.
            for (recorded, unproven) in [(0, usize::MAX), (1, usize::MAX), (2, 2), (3, 3)] {
                let poses = drawn(1_000_000 + recorded, skipped).sequence;
                let replay =
                    |made: usize, _| (poses[made % poses.len()], made % unproven != 1 || unproven == usize::MAX);
                let passes = (0..100_000).filter(|&seed| run(drawn(seed, skipped), replay).is_ok()).count();
                assert!(passes < 1000, "{passes} of 100,000 passed without {skipped:?}");
            }
        }
    }
}
