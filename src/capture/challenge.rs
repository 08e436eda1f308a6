//! A random sequence of poses, and whether a hand goes through it.

use rand::{Rng, RngExt};
use serde::Serialize;

use super::Pose;
use crate::{Error, Result};

/// A challenge is one of at least this many.
const MIN_SEQUENCES: usize = 100;
/// With two poses, each would give the next away.
const MIN_POSES: usize = 3;
/// A pose that is held for this many seconds is the answer, right or wrong. As what was asked plays no part in
/// reading it, a recording gives one sequence of answers, and passes only if that very one was drawn.
const HOLD: f64 = 0.45;
/// One frame counts for at most this many seconds, so that on a slow device one misreading is still no answer.
const MAX_STEP: f64 = 0.2;
/// Seconds allowed for each pose.
pub const TIME_LIMIT: f64 = 10.0;

/// Why a movement check failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    WrongPose,
    TooSlow,
    HandLost,
    /// The palm after the poses was not the one before them.
    OtherPalm,
}

#[derive(Debug, Clone)]
pub struct Challenge {
    allowed: Vec<Pose>,
    sequence: Vec<Pose>,
    answered: usize,
    /// For how long each allowed pose has lately been shown.
    held: Vec<f64>,
    asked: f64,
    last: f64,
}

/// The poses that are left to ask for, if they are enough.
pub fn allowed_poses(skipped: impl Fn(Pose) -> bool) -> Result<Vec<Pose>> {
    let allowed: Vec<Pose> = Pose::ASKED.into_iter().filter(|&pose| !skipped(pose)).collect();
    if allowed.len() < MIN_POSES {
        let advice = "leave fewer out, or turn the check off";
        return Err(Error::Invalid(format!("the movement check needs at least {MIN_POSES} poses: {advice}")));
    }
    Ok(allowed)
}

impl Challenge {
    /// Draws from [`allowed_poses`]. The fewer they are, the longer the sequence is.
    pub fn new(allowed: Vec<Pose>, random: &mut impl Rng, time: f64) -> Self {
        let (mut sequence, mut sequences) = (Vec::new(), 1);
        while sequences < MIN_SEQUENCES {
            let choices: Vec<Pose> = allowed.iter().copied().filter(|pose| sequence.last() != Some(pose)).collect();
            sequence.push(choices[random.random_range(0..choices.len())]);
            sequences *= choices.len();
        }
        Self { held: vec![0.0; allowed.len()], allowed, sequence, answered: 0, asked: time, last: time }
    }

    /// The pose to make now, or none once all are made.
    pub fn wanted(&self) -> Option<Pose> {
        self.sequence.get(self.answered).copied()
    }

    pub fn progress(&self) -> f32 {
        let held = self.allowed.iter().zip(&self.held).find(|(pose, _)| Some(**pose) == self.wanted());
        (self.answered as f32 + held.map_or(0.0, |(_, held)| (held / HOLD) as f32)) / self.sequence.len() as f32
    }

    /// Takes what one frame shows.
    pub fn step(&mut self, shown: Option<Pose>, time: f64) -> std::result::Result<(), Fault> {
        let step = (time - std::mem::replace(&mut self.last, time)).clamp(0.0, MAX_STEP);
        // The last answer may linger while the next pose is read.
        let shown = shown.filter(|pose| self.sequence[..self.answered].last() != Some(pose));
        for (pose, held) in self.allowed.iter().zip(&mut self.held) {
            *held = (*held + if shown == Some(*pose) { step } else { -step }).max(0.0);
        }
        if self.held.iter().any(|&held| held >= HOLD) {
            if shown != self.wanted() {
                return Err(Fault::WrongPose);
            }
            self.held.fill(0.0);
            (self.answered, self.asked) = (self.answered + 1, time);
        }
        if time - self.asked > TIME_LIMIT { Err(Fault::TooSlow) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;
    use rand_pcg::Pcg64;

    use super::*;

    fn drawn(seed: u64, skipped: &[Pose]) -> Challenge {
        let allowed = allowed_poses(|pose| skipped.contains(&pose)).unwrap();
        Challenge::new(allowed, &mut Pcg64::seed_from_u64(seed), 0.0)
    }

    /// Shows thirty frames a second until the challenge ends, and gives the time that it took.
    fn run(mut challenge: Challenge, show: impl Fn(&Challenge, f64) -> Pose) -> std::result::Result<f64, Fault> {
        let mut time = 0.0;
        while challenge.wanted().is_some() {
            time += 1.0 / 30.0;
            challenge.step(Some(show(&challenge, time)), time)?;
        }
        Ok(time)
    }

    #[test]
    fn there_are_a_hundred_sequences_whichever_poses_are_left_out() {
        for skipped in (0..=3).map(|count| &Pose::ASKED[..count]) {
            let sequences: Vec<_> = (0..4000).map(|seed| drawn(seed, skipped).sequence).collect();
            assert!(sequences.iter().flatten().all(|pose| !skipped.contains(pose)));
            assert!(sequences.iter().map(|poses| format!("{poses:?}")).collect::<HashSet<_>>().len() >= 100);
        }
        assert!(allowed_poses(|pose| Pose::ASKED[..4].contains(&pose)).is_err());
    }

    #[test]
    fn a_hand_that_lingers_and_passes_through_other_poses_passes_in_about_five_seconds() {
        for seed in 0..100 {
            let time = run(drawn(seed, &[]), |challenge, time| match time - challenge.asked {
                ..0.7 => *challenge.sequence[..challenge.answered].last().unwrap_or(&Pose::Open),
                ..0.95 => Pose::Thumb,
                _ => challenge.wanted().unwrap(),
            });
            assert!(time.is_ok_and(|time| time < 5.0), "{time:?}");
        }
    }

    #[test]
    fn a_held_wrong_pose_fails_and_so_does_none() {
        let wrong =
            |challenge: &Challenge, _| if challenge.wanted() == Some(Pose::One) { Pose::Two } else { Pose::One };
        assert_eq!(run(drawn(1, &[]), wrong), Err(Fault::WrongPose));
        assert_eq!(run(drawn(1, &[]), |_, _| Pose::Open), Err(Fault::TooSlow));
    }

    #[test]
    fn a_recording_of_every_pose_passes_under_two_percent_at_any_speed() {
        for seconds in [0.03, 0.1, 0.25, 0.4, 0.45, 0.5, 0.7, 1.0, 3.0] {
            for skipped in [&[][..], &[Pose::Fist, Pose::Two]] {
                let replay = |_: &Challenge, time: f64| Pose::ASKED[(time / seconds) as usize % Pose::ASKED.len()];
                let passes = (0..2000).filter(|&seed| run(drawn(seed, skipped), replay).is_ok()).count();
                assert!(passes < 40, "{passes} of 2000 passed at {seconds} s a pose");
            }
        }
    }
}
