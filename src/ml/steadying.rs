//! Within-class covariance normalisation: shrinks the directions in which one person's own samples differ.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::dot;

/// A linear map after which the training samples have a total variance of one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Steadying {
    rows: Vec<Vec<f32>>,
}

impl Steadying {
    /// `trust`, from 0 to below 1, is the share of the measured covariance that is used; the rest is spread evenly.
    ///
    /// None if the samples are all alike, of different lengths or not numbers.
    pub fn fit(classes: &[Vec<&[f32]>], trust: f32) -> Option<Self> {
        let size = classes.iter().flatten().next()?.len();
        let centred = |samples: &[&[f32]]| {
            let samples = DMatrix::from_fn(size, samples.len(), |row, sample| f64::from(samples[sample][row]));
            let mean: DVector<f64> = samples.column_mean();
            DMatrix::from_fn(size, samples.ncols(), |row, sample| samples[(row, sample)] - mean[row])
        };
        if classes.iter().flatten().any(|sample| sample.len() != size) {
            return None;
        }
        let mut within = DMatrix::zeros(size, size);
        for offsets in classes.iter().map(|class| centred(class)) {
            within.gemm(1.0, &offsets, &offsets.transpose(), 1.0);
        }
        let even = (within.trace() / size as f64).max(f64::MIN_POSITIVE.sqrt());
        let blended = within * (f64::from(trust) / even) + DMatrix::identity(size, size) * f64::from(1.0 - trust);
        let map = blended.cholesky()?.l().try_inverse()?;
        let all = &map * centred(&classes.concat());
        let deviation = (all.norm_squared() / all.ncols() as f64).sqrt();
        let rows = map.row_iter().map(|row| row.iter().map(|value| (value / deviation) as f32).collect());
        (deviation > 0.0).then(|| Self { rows: rows.collect() })
    }

    pub fn apply(&self, sample: &[f32]) -> Vec<f32> {
        self.rows.iter().map(|row| dot(row, sample)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ml::Distance;

    #[test]
    fn a_direction_that_varies_within_everyone_counts_for_less() {
        let points = [[0.0, 0.0], [4.0, 4.0], [1.0, -1.0], [5.0, 3.0]];
        let classes: Vec<Vec<&[f32]>> =
            points.chunks(2).map(|class| class.iter().map(|it| &it[..]).collect()).collect();
        let own_is_nearer = |trust| {
            let [a, own, other, _] = points.map(|point| Steadying::fit(&classes, trust).unwrap().apply(&point));
            Distance::L2.between(&a, &own) < Distance::L2.between(&a, &other)
        };
        assert!(own_is_nearer(0.95) && !own_is_nearer(0.0));
        assert!(Steadying::fit(&[vec![&[1.0]], vec![&[1.0]]], 0.5).is_none());
    }
}
