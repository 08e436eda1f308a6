//! What a panel knows without being given a model: calibrations, and models of synthetic people.

use std::sync::{LazyLock, Mutex, PoisonError};

use crate::hand::{Networks, Side, Silhouette};
use crate::methods::{Matcher, MethodSpec, Models, TrainedMethod};
use crate::score::Calibration;
use crate::synth::{Person, Shot};
use crate::{Input, Result, Sample};

/// Fitted on real impostors, one image against one; `docs/methods.md` says on which.
const CALIBRATIONS: [(&str, Calibration); 3] = [
    ("olof", Calibration { at_20: 0.63, at_40: 0.665 }),
    ("msift", Calibration { at_20: 2.95, at_40: 3.38 }),
    ("widths+msift", Calibration { at_20: 0.368, at_40: 0.487 }),
];

/// A calibration holds for one model only, so that of Morales et al.'s system is kept as a file and not made anew.
static SYSTEM: LazyLock<Models> =
    LazyLock::new(|| Models::from_bytes(include_bytes!("synthetic.model")).expect("the built-in model is whole"));

/// Few enough to be drawn and measured while a visitor waits.
const PEOPLE: u64 = 12;
const SHOTS: u64 = 3;
/// Far from the seeds of the people that the page offers as samples.
const FIRST_SEED: u64 = 9_000;

/// Methods that have been trained on those people since the program started.
static TRAINED: Mutex<Vec<TrainedMethod>> = Mutex::new(Vec::new());

pub fn calibration(spec: &MethodSpec, own_model: bool) -> Option<Calibration> {
    let known = CALIBRATIONS.iter().find(|(name, _)| *name == spec.name());
    known.filter(|_| !(own_model && spec.needs_training())).map(|&(_, calibration)| calibration)
}

pub fn built_in(matcher: &Matcher) -> Option<TrainedMethod> {
    SYSTEM.get(matcher).ok().cloned()
}

/// Trains each of `matchers` on synthetic people, who are drawn once for all of them.
pub fn synthetic(matchers: &[&Matcher], networks: Option<&Networks>) -> Vec<Result<TrainedMethod>> {
    let known = TRAINED.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let find = |matcher: &Matcher| known.iter().find(|trained| trained.matcher.name() == matcher.name()).cloned();
    let new: Vec<_> = matchers.iter().filter(|matcher| find(matcher).is_none()).collect();
    let seeds: Vec<u64> = (FIRST_SEED..).take(if new.is_empty() { 0 } else { PEOPLE as usize }).collect();
    let people = crate::parallel::map(&seeds, |&seed| {
        let hand = Person::new(seed).hand(Side::Right);
        let measure = |shot: u64| {
            let rendering = hand.render(&Shot::new(seed * SHOTS + shot));
            let sample = Sample::new(&rendering.frame, Input::Hand, networks).with(Silhouette::given(rendering.mask));
            new.iter().map(|matcher| matcher.extract(&sample).ok()).collect::<Vec<_>>()
        };
        (0..SHOTS).map(measure).collect::<Vec<_>>()
    });
    let train = |matcher: &Matcher| {
        let part = new.iter().position(|other| other.name() == matcher.name()).expect("it is either known or new");
        let people: Vec<Vec<_>> =
            people.iter().map(|shots| shots.iter().filter_map(|shot| shot[part].as_ref()).collect()).collect();
        let trained = TrainedMethod::train(matcher, &people, true)?;
        TRAINED.lock().unwrap_or_else(PoisonError::into_inner).push(trained.clone());
        Ok(trained)
    };
    matchers.iter().map(|matcher| find(matcher).map_or_else(|| train(matcher), Ok)).collect()
}
