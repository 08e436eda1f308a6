//! The least-squares support vector machine of Suykens and Vandewalle, with a Gaussian kernel.

use nalgebra::{DMatrix, DVector};

use super::{Distance, dot};
use crate::score::curve::Curve;
use crate::score::fusion::Moments;

/// A sample and its class.
pub type Labelled<'a> = (usize, &'a [f32]);

/// Scores samples of one class near +1 and all others near -1.
#[derive(Debug, Clone, PartialEq)]
pub struct LsSvm {
    /// One for each training sample, which the caller keeps.
    weights: Vec<f32>,
    bias: f32,
}

/// The kernel exp(-d² / `width`) between a sample and each of some others.
pub fn kernel<'a>(sample: &[f32], others: impl IntoIterator<Item = &'a [f32]>, width: f32) -> Vec<f32> {
    others.into_iter().map(|other| (-Distance::L2.between(sample, other) / width).exp()).collect()
}

impl LsSvm {
    /// One machine for each of `classes`, against all other samples. None if a sample is not a number.
    pub fn fit(samples: &[Labelled], classes: &[usize], width: f32, gamma: f32) -> Option<Vec<Self>> {
        let count = samples.len();
        // Cholesky reads only the lower triangle.
        let mut system = DMatrix::zeros(count, count);
        for (column, (_, sample)) in samples.iter().enumerate() {
            for (row, value) in (column..).zip(kernel(sample, samples[column..].iter().map(|it| it.1), width)) {
                system[(row, column)] = f64::from(value) + if row == column { 1.0 / f64::from(gamma) } else { 0.0 };
            }
        }
        let system = system.cholesky()?;
        let for_bias = system.solve(&DVector::repeat(count, 1.0));
        let machine = |class: &usize| {
            let targets =
                DVector::from_iterator(count, samples.iter().map(|it| if it.0 == *class { 1.0 } else { -1.0 }));
            let unbiased = system.solve(&targets);
            // The bias is what makes the weights sum to zero.
            let bias = unbiased.sum() / for_bias.sum();
            Self {
                weights: (unbiased - &for_bias * bias).iter().map(|&weight| weight as f32).collect(),
                bias: bias as f32,
            }
        };
        Some(classes.iter().map(machine).collect())
    }

    /// Takes the [`kernel`] between a sample and the training samples.
    pub fn score(&self, kernel: &[f32]) -> f32 {
        dot(&self.weights, kernel) + self.bias
    }

    /// Of `widths`, the one whose machines for `classes` have the lowest EER on `held` samples. Their d' breaks ties.
    pub fn best_width(
        samples: &[Labelled],
        held: &[Labelled],
        classes: &[usize],
        widths: &[f32],
        gamma: f32,
    ) -> Option<f32> {
        let tried = crate::parallel::map(widths, |&width| {
            let machines = Self::fit(samples, classes, width, gamma)?;
            let (mut scores, mut moments) = ([Vec::new(), Vec::new()], [Moments::default(); 2]);
            for (label, sample) in held {
                let kernel = kernel(sample, samples.iter().map(|it| it.1), width);
                for (class, machine) in classes.iter().zip(&machines) {
                    let (kind, score) = (usize::from(class != label), machine.score(&kernel));
                    scores[kind].push(score);
                    moments[kind].add(score);
                }
            }
            Some((Curve::of(&scores[0], &scores[1])?.eer(), moments[0].separation(&moments[1])?, width))
        });
        tried.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1))).map(|best| best.2)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(24))]
        #[test]
        fn the_solution_meets_its_optimality_conditions(points in prop::collection::vec(prop::array::uniform3(-1.0f32..1.0), 2..20)) {
            let samples: Vec<Labelled> = points.iter().enumerate().map(|(i, point)| (i % 2, &point[..])).collect();
            let machine = LsSvm::fit(&samples, &[0], 0.7, 20.0).unwrap().remove(0);
            prop_assert!(machine.weights.iter().sum::<f32>().abs() < 1e-3);
            for ((class, sample), weight) in samples.iter().zip(&machine.weights) {
                let score = machine.score(&kernel(sample, samples.iter().map(|it| it.1), 0.7));
                prop_assert!((score + weight / 20.0 - [1.0, -1.0][*class]).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn the_search_finds_a_width_that_can_follow_stripes() {
        let points: Vec<[f32; 1]> = (0..80).map(|i| [i as f32]).collect();
        let half = |odd: usize| (odd..80).step_by(2).map(|i| (i / 8 % 2, &points[i][..])).collect::<Vec<Labelled>>();
        assert_eq!(LsSvm::best_width(&half(0), &half(1), &[0], &[0.001, 20.0, 1e5], 20.0), Some(20.0));
    }
}
