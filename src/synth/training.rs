//! Training a method on synthetic people, for want of real ones.

use std::sync::{Mutex, PoisonError};

use super::{Person, Shot};
use crate::hand::{Networks, Side, Silhouette};
use crate::methods::{Matcher, TrainedMethod};
use crate::{Input, Result, Sample};

/// Few enough to be drawn and measured while a visitor waits.
const PEOPLE: u64 = 12;
const SHOTS: u64 = 3;
/// Far from the seeds of the people that the page offers as samples.
const FIRST_SEED: u64 = 9_000;

/// Methods that have been trained on those people since the program started.
static TRAINED: Mutex<Vec<TrainedMethod>> = Mutex::new(Vec::new());

/// Trains each of `matchers` on synthetic people, who are drawn once for all of them.
pub fn train(matchers: &[&Matcher], networks: Option<&Networks>) -> Vec<Result<TrainedMethod>> {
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
