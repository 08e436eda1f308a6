//! Scores that mean a false match rate.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// -10 log10 of the share of impostors who would do as well: 40 means one in 10,000.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Score(pub f32);

impl Score {
    /// One false match in 10,000 attempts.
    pub const DEFAULT_THRESHOLD: Self = Self(40.0);

    /// The threshold that lets this share of impostors pass.
    pub fn for_false_match_rate(rate: f64) -> Result<Self> {
        if rate > 0.0 && rate < 1.0 {
            return Ok(Self(-10.0 * rate.log10() as f32));
        }
        Err(Error::Invalid(format!("a false match rate lies between 0 and 1, such as 0.0001; {rate} does not")))
    }

    /// The threshold for the lowest of some rates, or the default if there are none. So one can never loosen another.
    pub fn for_strictest_of(rates: impl IntoIterator<Item = f64>) -> Result<Self> {
        let thresholds = rates.into_iter().map(Self::for_false_match_rate).collect::<Result<Vec<_>>>()?;
        Ok(thresholds.into_iter().map(|it| it.0).reduce(f32::max).map_or(Self::DEFAULT_THRESHOLD, Self))
    }

    pub fn false_match_rate(self) -> f64 {
        10f64.powf(f64::from(self.0) / -10.0)
    }

    /// What this score is worth as the best of several tries, each of which gave an impostor a chance.
    pub fn best_of(self, tries: usize) -> Self {
        Self((self.0 - decibels(tries)).max(0.0))
    }

    /// The threshold that keeps this one's promise when a probe is compared with several hands.
    pub fn among(self, hands: usize) -> Self {
        Self(self.0 + decibels(hands))
    }
}

fn decibels(count: usize) -> f32 {
    10.0 * (count.max(1) as f32).log10()
}

/// Maps a method's raw similarity to a [`Score`], by a straight line through the tail of its impostors.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// The similarity that one impostor in 100 reaches.
    pub at_20: f32,
    /// The similarity that one impostor in 10,000 reaches.
    pub at_40: f32,
}

impl Calibration {
    pub fn score(self, similarity: f32) -> Score {
        let line = 20.0 + 20.0 * (similarity - self.at_20) / (self.at_40 - self.at_20);
        // The line holds in the tail alone. Below it, this bends towards zero, which keeps the order of all pairs.
        Score(if line >= 10.0 { line } else { 10.0 * (line / 10.0 - 1.0).exp() }.max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_rate_and_its_threshold_agree() {
        assert_eq!(Score::for_false_match_rate(1e-4).unwrap(), Score::DEFAULT_THRESHOLD);
        assert!((Score(30.0).false_match_rate() - 1e-3).abs() < 1e-12);
        assert_eq!(Score(40.0).among(1000), Score(70.0));
        assert_eq!(Score(50.0).best_of(10), Score(40.0));
        assert!([0.0, 1.0, -0.1, f64::NAN].into_iter().all(|rate| Score::for_false_match_rate(rate).is_err()));
    }

    proptest! {
        #![proptest_config(crate::seeded(100))]
        #[test]
        fn a_higher_similarity_scores_higher(similarity in -1.0f32..1.0, more in 0.001f32..1.0) {
            let calibration = Calibration { at_20: 0.1, at_40: 0.2 };
            prop_assert!(calibration.score(similarity + more) > calibration.score(similarity));
            prop_assert!(calibration.score(similarity) >= Score(0.0));
        }
    }
}
