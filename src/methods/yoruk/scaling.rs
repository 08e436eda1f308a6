//! Puts a transform's coefficients on one scale. As they come, the few largest decide every distance.

use serde::{Deserialize, Serialize};

use super::{Components, POWER, weighted};
use crate::methods::Options;
use crate::ml::{Pca, misfit};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scaling {
    /// Standard, then weighted principal components. A thumb held a little differently moves many coefficients
    /// together, and this counts that once.
    Decorrelated,
    /// In standard deviations from the training mean.
    Standard,
    /// As the paper has them.
    Raw,
}

/// What a [`Scaling`] learnt from the training hands.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scale {
    /// Each coefficient's mean and standard deviation.
    moments: Option<Vec<[f32; 2]>>,
    components: Option<Pca>,
}

impl Scaling {
    pub fn new(options: &mut Options) -> Self {
        let choices = [("decorrelated", Self::Decorrelated), ("standard", Self::Standard), ("raw", Self::Raw)];
        options.choice("scaling", &choices, "How coefficients are weighed against each other")
    }

    pub fn learn(self, measures: &[&Vec<f32>], people: usize) -> Result<Scale> {
        if self == Self::Raw {
            return Ok(Scale::default());
        }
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
        let mut scale = Scale { moments: Some((0..measures[0].len()).map(moments).collect()), components: None };
        if self == Self::Decorrelated {
            let standard = measures.iter().map(|measure| scale.apply(measure)).collect::<Result<Vec<_>>>()?;
            scale.components = Some(Pca::fit(&standard, Components::AUTOMATIC.for_people(people))?);
        }
        Ok(scale)
    }
}

impl Scale {
    pub fn apply(&self, measure: &[f32]) -> Result<Vec<f32>> {
        let Some(moments) = &self.moments else { return Ok(measure.to_vec()) };
        if measure.len() != moments.len() {
            return Err(misfit());
        }
        let scaled =
            |(value, &[mean, spread]): (&f32, &[f32; 2])| if spread > 0.0 { (value - mean) / spread } else { 0.0 };
        let standard: Vec<f32> = measure.iter().zip(moments).map(scaled).collect();
        match &self.components {
            Some(pca) => weighted(pca, &standard, POWER),
            None => Ok(standard),
        }
    }
}
