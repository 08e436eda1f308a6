//! The Biometric Dispersion Matcher, as in Font-Aragones et al., section 4.
//!
//! The difference of two samples is taken to be Gaussian, with one covariance when they are of an equal person (E) and
//! another when not (U). The discriminant is g = ln p(x|U) - ln p(x|E), with equal priors.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{Distance, dot};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dispersion {
    /// For each feature, the variance within a person over the whole variance.
    ratios: Vec<f32>,
    selected: Vec<u32>,
    /// Over the selected features. Along these, both covariances are diagonal and g is a plain sum of squares.
    axes: Vec<Vec<f32>>,
    /// What -g is for two identical samples.
    peak: f32,
}

impl Dispersion {
    /// Learns from each person's samples, keeping the features whose ratio of variances is under `threshold`.
    ///
    /// `shrinkage`, from 0 to 1, is the share of the covariance between features within a person that is ignored. A few
    /// hundred samples are too few to trust all of it.
    pub fn fit(people: &[Vec<impl AsRef<[f32]>>], threshold: f32, shrinkage: f32) -> Result<Self> {
        let people: Vec<_> = people.iter().filter(|person| !person.is_empty()).collect();
        let samples = || people.iter().flat_map(|person| person.iter().map(AsRef::as_ref));
        let (count, size) = (samples().count(), samples().next().map_or(0, <[f32]>::len));
        if people.len() < 2 || count == people.len() {
            return Err(Error::Invalid(
                "the dispersion matcher learns how one hand varies: train it on two people or more, with two images or more each".into(),
            ));
        }
        if samples().any(|sample| sample.len() != size || !sample.iter().all(|value| value.is_finite())) {
            return Err(Error::Invalid("the training features are damaged or of different kinds".into()));
        }

        // Samples are columns, less the mean of all and less their own person's.
        let mut whole = DMatrix::from_iterator(size, count, samples().flatten().map(|&value| f64::from(value)));
        centre(&mut whole, 0, count);
        let (mut within, mut first) = (whole.clone(), 0);
        for person in &people {
            centre(&mut within, first, person.len());
            first += person.len();
        }
        let (within, whole) = (within / ((count - people.len()) as f64).sqrt(), whole / ((count - 1) as f64).sqrt());

        let ratio =
            |feature: usize| (within.row(feature).norm_squared() + 1e-30) / (whole.row(feature).norm_squared() + 1e-30);
        let ratios: Vec<f32> = (0..size).map(|feature| ratio(feature) as f32).collect();
        let selected: Vec<usize> = (0..size).filter(|&feature| ratios[feature] < threshold.min(1.0)).collect();
        if selected.is_empty() {
            return Err(Error::Invalid(format!(
                "no feature varies less within a person than {threshold} of its whole variance: raise the threshold, and check the subjects"
            )));
        }

        // A difference of two samples has twice the covariance of one.
        let [mut equal, mut unequal] =
            [within, whole].map(|data| data.select_rows(&selected)).map(|data| &data * data.transpose() * 2.0);
        // Both get the same correction, which leaves the covariance between people as it is. The floor is for copies of
        // one image, which do not vary at all.
        let diagonal: DVector<f64> = equal.diagonal() * f64::from(shrinkage) + unequal.diagonal() * 1e-4;
        let correction = DMatrix::from_diagonal(&diagonal) - &equal * f64::from(shrinkage);
        equal += &correction;
        unequal += &correction;

        let singular = || Error::Invalid("the training features do not vary: train on more images".into());
        let root = equal.cholesky().ok_or_else(singular)?.unpack();
        let whiten =
            root.solve_lower_triangular(&DMatrix::identity(selected.len(), selected.len())).ok_or_else(singular)?;
        let eigen = (&whiten * unequal * whiten.transpose()).symmetric_eigen();
        let directions = eigen.eigenvectors.transpose() * whiten;
        let (mut axes, mut peak) = (Vec::new(), 0.0);
        // Along a direction in which strangers differ no more than one person's samples, there is nothing to learn.
        for (direction, &spread) in directions.row_iter().zip(&eigen.eigenvalues).filter(|axis| *axis.1 > 1.0) {
            axes.push(direction.iter().map(|value| (value * (0.5 - 0.5 / spread).sqrt()) as f32).collect());
            peak += 0.5 * spread.ln() as f32;
        }
        Ok(Self { ratios, selected: selected.iter().map(|&feature| feature as u32).collect(), axes, peak })
    }

    /// For each feature, the variance within a person over the whole variance. The lower, the more it tells.
    pub fn ratios(&self) -> &[f32] {
        &self.ratios
    }

    /// The features that were kept.
    pub fn selected(&self) -> &[u32] {
        &self.selected
    }

    /// A sample in the form that [`Self::similarity`] takes.
    pub fn project(&self, sample: &[f32]) -> Result<Vec<f32>> {
        let kept: Option<Vec<f32>> =
            self.selected.iter().map(|&feature| sample.get(feature as usize).copied()).collect();
        let kept = kept.filter(|_| sample.len() == self.ratios.len()).ok_or_else(super::misfit)?;
        Ok(self.axes.iter().map(|axis| dot(axis, &kept)).collect())
    }

    /// -g for two projected samples: the log of the odds that they are of one person.
    pub fn similarity(&self, a: &[f32], b: &[f32]) -> f32 {
        self.peak - Distance::L2.between(a, b)
    }
}

/// Takes their mean from `count` columns.
fn centre(data: &mut DMatrix<f64>, first: usize, count: usize) {
    let mut columns = data.columns_mut(first, count);
    let mean = columns.column_mean();
    columns.column_iter_mut().for_each(|mut column| column -= &mean);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Two features that tell people apart and share their noise, and a third that is only noise.
    fn people(seed: u64) -> Vec<Vec<[f32; 3]>> {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let mut draw = move || [(); 3].map(|()| random.random_range(-1.0f32..1.0));
        let person = |_| {
            let [a, b, _] = draw();
            (0..5).map(|_| draw()).map(|[u, v, w]| [a + 0.2 * u, 3.0 * b + 0.3 * u + 0.2 * v, 9.0 * w]).collect()
        };
        (0..40).map(person).collect()
    }

    /// The log density, less a constant, of the Gaussian whose covariance is that of these differences.
    fn log_density(differences: &[glam::Vec2], at: glam::Vec2) -> f32 {
        let products = differences.iter().map(|&d| glam::Mat2::from_cols(d * d.x, d * d.y));
        let covariance = products.sum::<glam::Mat2>() / differences.len() as f32;
        -0.5 * (at.dot(covariance.inverse() * at) + covariance.determinant().ln())
    }

    proptest! {
        #![proptest_config(crate::seeded(8))]
        #[test]
        fn the_similarity_is_the_log_ratio_of_the_densities_of_pairs(seed: u64) {
            let people = people(seed);
            let model = Dispersion::fit(&people, 0.65, 0.0).unwrap();
            prop_assert_eq!(model.selected(), [0, 1]);

            let samples: Vec<_> = people.iter().flatten().map(|sample| glam::Vec2::from_slice(sample)).collect();
            let pairs = |equal: bool| -> Vec<_> {
                let all = (0..200).flat_map(|i| (0..i).map(move |j| (i, j)));
                all.filter(|(i, j)| (i / 5 == j / 5) == equal).map(|(i, j)| samples[i] - samples[j]).collect()
            };
            for other in [1, 7, 63] {
                let difference = samples[0] - samples[other];
                let slow = log_density(&pairs(true), difference) - log_density(&pairs(false), difference);
                let [a, b] = [0, other].map(|i| model.project(&people[i / 5][i % 5]).unwrap());
                prop_assert!((model.similarity(&a, &b) - slow).abs() < 0.15 + 0.05 * slow.abs());
            }
        }
    }

    #[test]
    fn more_features_than_samples_and_copies_of_one_image_still_train() {
        let sample = |person: usize| (0..50).map(|feature| ((feature * person) as f32).sin()).collect::<Vec<_>>();
        let model = Dispersion::fit(&[1, 2, 3].map(|person| vec![sample(person); 2]), 0.65, 0.0).unwrap();
        let [a, b] = [1, 2].map(|person| model.project(&sample(person)).unwrap());
        assert!(model.similarity(&a, &a) > 0.0 && model.similarity(&a, &b) < 0.0);
    }

    #[test]
    fn training_that_cannot_work_says_why() {
        let why =
            |people: &[Vec<[f32; 3]>], threshold| Dispersion::fit(people, threshold, 0.1).unwrap_err().to_string();
        assert!(why(&[vec![[1.0; 3]], vec![[2.0; 3]]], 0.65).contains("two images"));
        assert!(why(&people(1), 0.0001).contains("raise the threshold"));
        assert!(Dispersion::fit(&people(1), 0.65, 0.1).unwrap().project(&[1.0; 2]).is_err());
    }
}
