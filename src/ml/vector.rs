//! Products and distances of vectors. Where two differ in length, the longer one's end is ignored.

use wide::f32x8;

/// How far apart two vectors are (Yörük et al., section 4).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Distance {
    L1,
    /// The sum of squared differences.
    L2,
    /// One minus the cosine of their angle.
    Cosine,
}

impl Distance {
    pub fn between(self, a: &[f32], b: &[f32]) -> f32 {
        match self {
            Self::L1 => sum_over(a, b, |a, b| (a - b).abs()),
            Self::L2 => sum_over(a, b, |a, b| (a - b) * (a - b)),
            Self::Cosine => 1.0 - dot(a, b) / (dot(a, a).sqrt() * dot(b, b).sqrt()).max(f32::MIN_POSITIVE),
        }
    }
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| a * b)
}

/// Sums `term` over pairs of elements, eight at a time.
#[inline]
fn sum_over(a: &[f32], b: &[f32], term: impl Fn(f32x8, f32x8) -> f32x8) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let (mut sums, mut rest) = (f32x8::ZERO, 0.0);
    for index in 0..a.len() {
        sums += term(a[index].into(), b[index].into());
    }
    for index in 0..a_rest.len() {
        rest += term(a_rest[index].into(), b_rest[index].into()).to_array()[0];
    }
    sums.reduce_add() + rest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(32))]
        #[test]
        fn distances_equal_their_slow_twins(pairs in prop::collection::vec((0.1f32..1.0, 0.1f32..1.0), 1..40)) {
            let (a, b): (Vec<f32>, Vec<f32>) = pairs.iter().copied().unzip();
            let sum = |term: fn(f32, f32) -> f32| pairs.iter().map(|&(a, b)| term(a, b)).sum::<f32>();
            let cosine = sum(|a, b| a * b) / (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt();
            prop_assert!((Distance::L1.between(&a, &b) - sum(|a, b| (a - b).abs())).abs() < 1e-4);
            prop_assert!((Distance::L2.between(&a, &b) - sum(|a, b| (a - b).powi(2))).abs() < 1e-4);
            prop_assert!((Distance::Cosine.between(&a, &b) - (1.0 - cosine)).abs() < 1e-4);
        }
    }
}
