//! Independent component analysis by FastICA, in architecture 2: a sample's coefficients are what is independent.

use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Pca, dot};
use crate::Result;

/// With barely more samples than components FastICA never settles, and further rounds only turn it about.
const MAX_ROUNDS: usize = 40;

/// One minus the cosine of the largest turn in a round, below which it has settled.
const SETTLED: f64 = 1e-5;

/// Whitening by PCA, then the rotation that makes the coefficients least Gaussian.
///
/// A rotation changes neither L2 nor cosine distances, so with those only the whitening and the number of components
/// matter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ica {
    pca: Pca,
    rotation: Vec<Vec<f32>>,
}

impl Ica {
    /// Finds up to `components` sources: fewer if the samples do not span that many.
    pub fn fit(samples: &[impl AsRef<[f32]> + Sync], components: usize) -> Result<Self> {
        let pca = Pca::fit(samples, components)?;
        let white = crate::parallel::map(samples, |sample| pca.whiten(sample.as_ref()));
        let white = white.into_iter().collect::<Result<Vec<_>>>()?;
        let rotation = fast_ica(&DMatrix::from_fn(pca.variances().len(), white.len(), |i, j| f64::from(white[j][i])));
        let rotation = rotation.row_iter().map(|row| row.iter().map(|&value| value as f32).collect()).collect();
        Ok(Self { pca, rotation })
    }

    pub fn components(&self) -> usize {
        self.rotation.len()
    }

    /// A sample's coefficients, each of unit variance over the training samples.
    pub fn project(&self, sample: &[f32]) -> Result<Vec<f32>> {
        let white = self.pca.whiten(sample)?;
        Ok(self.rotation.iter().map(|row| dot(row, &white)).collect())
    }

    /// The sample with these coefficients. Missing ones count as zero, so none gives the mean.
    pub fn rebuild(&self, coefficients: &[f32]) -> Vec<f32> {
        let mut coordinates = vec![0.0; self.pca.variances().len()];
        for (row, coefficient) in self.rotation.iter().zip(coefficients) {
            for ((coordinate, weight), variance) in coordinates.iter_mut().zip(row).zip(self.pca.variances()) {
                *coordinate += coefficient * weight * variance.sqrt();
            }
        }
        self.pca.rebuild(&coordinates)
    }
}

/// The symmetric fixed-point iteration with the tanh contrast, on white samples in columns.
fn fast_ica(white: &DMatrix<f64>) -> DMatrix<f64> {
    let (size, count) = (white.nrows(), white.ncols() as f64);
    let across = white.transpose() / count;
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut rotation = DMatrix::from_fn(size, size, |_, _| random.random_range(-1.0..1.0)).qr().q();
    for _ in 0..MAX_ROUNDS {
        let squashed = (&rotation * white).map(f64::tanh);
        let mut next = &squashed * &across;
        for i in 0..size {
            let slope = 1.0 - squashed.row(i).norm_squared() / count;
            next.row_mut(i).zip_apply(&rotation.row(i), |value, old| *value -= slope * old);
        }
        let Some(next) = nearest_rotation(next) else { break };
        let turn = (0..size).map(|i| 1.0 - next.row(i).dot(&rotation.row(i)).abs()).fold(0.0, f64::max);
        rotation = next;
        if turn < SETTLED {
            break;
        }
    }
    rotation
}

/// (W Wᵀ)^(-1/2) W, unless W is singular.
fn nearest_rotation(matrix: DMatrix<f64>) -> Option<DMatrix<f64>> {
    let eigen = (&matrix * matrix.transpose()).symmetric_eigen();
    let inverse_root = DMatrix::from_diagonal(&eigen.eigenvalues.map(|value| value.powf(-0.5)));
    (eigen.eigenvalues.min() > 1e-11 * eigen.eigenvalues.max())
        .then(|| &eigen.eigenvectors * inverse_root * eigen.eigenvectors.transpose() * matrix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ml::Distance;

    #[test]
    fn mixed_sources_are_separated_and_mixed_again() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(2);
        let sources: Vec<[f32; 2]> = (0..800).map(|_| [(); 2].map(|()| random.random_range(-1.0..1.0))).collect();
        let mixed: Vec<[f32; 3]> = sources.iter().map(|[a, b]| [a + 0.6 * b, a - 0.2 * b + 3.0, 0.5 * a + b]).collect();
        let ica = Ica::fit(&mixed, 5).unwrap();
        assert_eq!(ica.components(), 2);
        let found: Vec<Vec<f32>> = mixed.iter().map(|sample| ica.project(sample).unwrap()).collect();
        for source in 0..2 {
            let truth: Vec<f32> = sources.iter().map(|sample| sample[source]).collect();
            let likeness =
                |k: usize| 1.0 - Distance::Cosine.between(&truth, &found.iter().map(|f| f[k]).collect::<Vec<_>>());
            assert!(likeness(0).abs().max(likeness(1).abs()) > 0.99);
        }
        assert!(Distance::L2.between(&ica.rebuild(&found[0]), &mixed[0]) < 1e-6);
    }
}
