//! How long an evaluation will take, from a trial on a few of its images.

use serde::Serialize;

use super::Experiment;
use crate::Result;
use crate::eval::{Entry, Evaluation, Manifest, Protocol, Settings};
use crate::methods::{Clock, Extracted};

/// Comparing for longer than this many seconds is worth avoiding by sampling the impostors.
const PATIENCE: f64 = 120.0;
/// Fewer impostors for each probe say little about ranks.
const FEWEST_IMPOSTORS: f64 = 20.0;
/// The trial compares this many probes with as many templates.
const TRIAL: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Estimate {
    /// Without training, which no small trial can foretell.
    pub seconds: f64,
    /// If the comparisons take too long: how many impostors each probe should meet, and the seconds then.
    pub sampled: Option<(usize, f64)>,
}

impl Estimate {
    /// `tried` are the features of a few images, which took `seconds_each` to read and extract.
    pub fn new(
        experiment: &Experiment,
        tried: &[Extracted],
        seconds_each: f64,
        workers: usize,
        clock: Clock,
    ) -> Result<Self> {
        let evaluation = experiment.begin(clock)?;
        let (images, workers) = (evaluation.references().len() + evaluation.probes().len(), workers.max(1) as f64);
        // All pairs are compared where the references are held, by one worker.
        let comparers = if experiment.protocol == Protocol::Pairs { 1.0 } else { workers };
        let each = seconds_to_compare(experiment, tried, clock)? / comparers;
        let with =
            |impostors| Ok(Experiment { impostors, ..experiment.clone() }.begin(clock)?.comparisons() as f64 * each);
        Self::of(images as f64 * seconds_each / workers, experiment.impostors, with)
    }

    /// `comparing` gives the seconds of all comparisons, for a number of impostors.
    fn of(reading: f64, impostors: Option<usize>, comparing: impl Fn(Option<usize>) -> Result<f64>) -> Result<Self> {
        let all = comparing(impostors)?;
        let mut estimate = Self { seconds: reading + all, sampled: None };
        if all > PATIENCE && impostors.is_none() {
            let (first, second) = (comparing(Some(1))?, comparing(Some(2))?);
            let count = (1.0 + (PATIENCE - first) / (second - first)).max(FEWEST_IMPOSTORS) as usize;
            let some = comparing(Some(count))?;
            estimate.sampled = (some < all).then_some((count, reading + some));
        }
        Ok(estimate)
    }
}

/// For one probe against one template by every method, in a small evaluation that uses the same features many times.
fn seconds_to_compare(experiment: &Experiment, tried: &[Extracted], clock: Clock) -> Result<f64> {
    if tried.is_empty() {
        return Ok(0.0);
    }
    let entry = |image: usize| Entry { subject: (image % TRIAL).to_string(), ..Entry::default() };
    let manifest = Manifest { entries: (0..3 * TRIAL).map(entry).collect(), bad_rows: Vec::new() };
    let settings = Settings { enrol: 2, resamples: 0, ..Settings::default() };
    let mut trial = Evaluation::new(manifest, experiment.specs()?, settings, experiment.models()?, clock)?;
    let features = |image: usize| &tried[(image + image / TRIAL) % tried.len()];
    trial.references().into_iter().try_for_each(|image| trial.add_reference(image, features(image).clone()))?;
    while trial.prepare()?.is_some() {}
    let start = clock();
    trial.probes().iter().try_for_each(|&image| trial.score(image, features(image)).map(drop))?;
    Ok((clock() - start) / trial.comparisons() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impostors_are_sampled_only_when_all_would_take_too_long() {
        let estimate =
            |each: f64| Estimate::of(10.0, None, |count| Ok(each * (1 + count.unwrap_or(299).min(299)) as f64));
        assert_eq!(estimate(0.25), Ok(Estimate { seconds: 85.0, sampled: None }));
        assert_eq!(estimate(2.0), Ok(Estimate { seconds: 610.0, sampled: Some((59, 130.0)) }));
        assert_eq!(estimate(100.0).unwrap().sampled, Some((20, 2110.0)));
    }
}
