//! Puts transform coefficients on one scale. As they come, the few largest decide every distance.

use serde::{Deserialize, Serialize};

use crate::learn::misfit;
use crate::methods::Options;
use crate::{Error, Result};

/// Each coefficient's mean and standard deviation over the training hands.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Standard(Vec<[f32; 2]>);

impl Standard {
    pub fn wanted(options: &mut Options) -> bool {
        options.switch("standardise", true, "Measure each coefficient in standard deviations from the training mean")
    }

    pub fn fit(measures: &[&Vec<f32>]) -> Result<Self> {
        if measures.len() < 2 {
            return Err(Error::Invalid("training needs at least two different hands".into()));
        }
        if measures.iter().any(|measure| measure.len() != measures[0].len()) {
            return Err(misfit());
        }
        let moments = |index: usize| {
            let values = || measures.iter().map(|measure| measure[index]);
            let mean = values().sum::<f32>() / measures.len() as f32;
            [mean, (values().map(|value| (value - mean).powi(2)).sum::<f32>() / measures.len() as f32).sqrt()]
        };
        Ok(Self((0..measures[0].len()).map(moments).collect()))
    }

    /// Without a standard, the measure stays as it is.
    pub fn apply(standard: Option<&Self>, measure: &[f32]) -> Result<Vec<f32>> {
        let Some(Self(moments)) = standard else { return Ok(measure.to_vec()) };
        let scaled =
            |(value, &[mean, spread]): (&f32, &[f32; 2])| if spread > 0.0 { (value - mean) / spread } else { 0.0 };
        (measure.len() == moments.len()).then(|| measure.iter().zip(moments).map(scaled).collect()).ok_or_else(misfit)
    }
}
