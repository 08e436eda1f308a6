//! Principal component analysis.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::dot;
use crate::{Error, Result};

/// Time grows with the cube of the number of samples, so more are thinned evenly. The papers train on under 1,000.
const MAX_SAMPLES: usize = 1000;

/// Below this share of the largest variance, a component is only rounding error.
const NOISE: f64 = 1e-6;

/// The directions in which samples vary most, largest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pca {
    mean: Vec<f32>,
    /// The dimensions in which any two samples differ. Most pixels of aligned silhouettes never do.
    varying: Vec<u32>,
    /// Unit vectors over the varying dimensions.
    axes: Vec<Vec<f32>>,
    variances: Vec<f32>,
}

impl Pca {
    /// Finds up to `components` directions: fewer if the samples do not span that many.
    pub fn fit(samples: &[impl AsRef<[f32]>], components: usize) -> Result<Self> {
        let count = samples.len().min(MAX_SAMPLES);
        let samples: Vec<&[f32]> = (0..count).map(|i| samples[i * samples.len() / count].as_ref()).collect();
        let first = samples.first().copied().unwrap_or_default();
        let mut sums = vec![0.0; first.len()];
        let mut differs = vec![false; first.len()];
        for sample in &samples {
            if sample.len() != first.len() || !sample.iter().all(|value| value.is_finite()) {
                return Err(Error::Invalid("the training features are damaged or of different kinds".into()));
            }
            for (i, &value) in sample.iter().enumerate() {
                sums[i] += f64::from(value);
                differs[i] |= value != first[i];
            }
        }
        let mean: Vec<f32> = sums.iter().map(|sum| (sum / count as f64) as f32).collect();
        let varying: Vec<u32> = (0..first.len() as u32).filter(|&i| differs[i as usize]).collect();
        if varying.is_empty() {
            return Err(Error::Invalid("training needs at least two different hands".into()));
        }
        let data = DMatrix::from_fn(varying.len(), count, |row, sample| {
            samples[sample][varying[row] as usize] - mean[varying[row] as usize]
        });
        // The two products share their eigenvalues, so take the smaller. `tr_mul` would save the copy, but is slow.
        let (squares, axes) = if count < varying.len() {
            let (squares, mixes) = leading_eigenvectors(data.transpose() * &data, components);
            (squares, &data * mixes)
        } else {
            leading_eigenvectors(&data * data.transpose(), components)
        };
        let axes = axes.column_iter().map(|axis| axis.normalize().as_slice().to_vec()).collect();
        let variances = squares.iter().map(|square| square / (count - 1) as f32).collect();
        Ok(Self { mean, varying, axes, variances })
    }

    /// The training samples' variance along each component.
    pub fn variances(&self) -> &[f32] {
        &self.variances
    }

    /// A sample's coordinates along the components.
    pub fn project(&self, sample: &[f32]) -> Result<Vec<f32>> {
        let centred = self.varying.iter().map(|&i| Some(sample.get(i as usize)? - self.mean.get(i as usize)?));
        let centred = centred.collect::<Option<Vec<f32>>>().filter(|_| sample.len() == self.mean.len());
        let centred = centred.ok_or_else(super::misfit)?;
        Ok(self.axes.iter().map(|axis| dot(axis, &centred)).collect())
    }

    /// A sample's coordinates in standard deviations.
    pub fn whiten(&self, sample: &[f32]) -> Result<Vec<f32>> {
        Ok(self.project(sample)?.iter().zip(&self.variances).map(|(value, variance)| value / variance.sqrt()).collect())
    }

    /// The sample with these coordinates. Missing ones count as zero, so none gives the mean.
    pub fn rebuild(&self, coordinates: &[f32]) -> Vec<f32> {
        let mut sample = self.mean.clone();
        for (axis, coordinate) in self.axes.iter().zip(coordinates) {
            for (&i, step) in self.varying.iter().zip(axis) {
                if let Some(value) = sample.get_mut(i as usize) {
                    *value += coordinate * step;
                }
            }
        }
        sample
    }
}

fn leading_eigenvectors(symmetric: DMatrix<f32>, most: usize) -> (Vec<f32>, DMatrix<f32>) {
    let eigen = symmetric.cast::<f64>().symmetric_eigen();
    let floor = eigen.eigenvalues.max() * NOISE;
    let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).filter(|&i| eigen.eigenvalues[i] > floor).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    order.truncate(most);
    (order.iter().map(|&i| eigen.eigenvalues[i] as f32).collect(), eigen.eigenvectors.select_columns(&order).cast())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ml::Distance;

    proptest! {
        #![proptest_config(crate::seeded(24))]
        #[test]
        fn all_components_rebuild_the_samples_and_hold_their_variance(
            samples in prop::collection::vec(prop::collection::vec(-1.0f32..1.0, 9), 2..20),
        ) {
            let pca = Pca::fit(&samples, 100).unwrap();
            prop_assert!(pca.variances().len() < samples.len() && pca.variances().is_sorted_by(|a, b| a >= b));
            let mut first_squares = 0.0;
            for sample in &samples {
                let coordinates = pca.project(sample).unwrap();
                prop_assert!(Distance::L2.between(&pca.rebuild(&coordinates), sample) < 1e-4);
                first_squares += coordinates[0].powi(2);
            }
            prop_assert!((first_squares / (samples.len() - 1) as f32 - pca.variances()[0]).abs() < 1e-3);
        }
    }

    #[test]
    fn too_few_or_misfitting_samples_are_errors() {
        assert!(Pca::fit(&[[0.0; 2]; 0], 1).is_err());
        assert!(Pca::fit(&[[1.0, 2.0]; 3], 1).is_err());
        assert!(Pca::fit(&[[1.0, 2.0], [1.0, 3.0]], 1).unwrap().project(&[1.0]).is_err());
    }
}
