//! Several methods' similarities to one.

use serde::{Deserialize, Serialize};

/// The count, mean and variance of some scores, gathered one at a time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub count: u64,
    pub mean: f64,
    squares: f64,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, score: f32) {
        let step = f64::from(score) - self.mean;
        self.count += 1;
        self.mean += step / self.count as f64;
        self.squares += step * (f64::from(score) - self.mean);
    }

    pub fn variance(&self) -> f64 {
        self.squares / self.count.max(1) as f64
    }

    /// d': how far these scores lie above `others`, in their pooled standard deviation.
    pub fn separation(&self, others: &Self) -> Option<f64> {
        let deviation = ((self.variance() + others.variance()) / 2.0).sqrt();
        (self.count > 0 && others.count > 0 && deviation > 0.0).then(|| (self.mean - others.mean) / deviation)
    }
}

/// How one method's training scores fell. It is all that fusion learns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreStatistics {
    pub genuine: Moments,
    pub impostor: Moments,
    lowest: f32,
    highest: f32,
}

impl ScoreStatistics {
    pub fn add(&mut self, score: f32, genuine: bool) {
        let first = self.genuine.count + self.impostor.count == 0;
        (self.lowest, self.highest) =
            if first { (score, score) } else { (self.lowest.min(score), self.highest.max(score)) };
        (if genuine { &mut self.genuine } else { &mut self.impostor }).add(score);
    }

    /// Standard deviations above the impostors' mean.
    pub fn z(&self, score: f32) -> f64 {
        self.scaler(Scale::Z)(score)
    }

    fn scaler(&self, scale: Scale) -> impl Fn(f32) -> f64 {
        let (zero, unit) = match scale {
            Scale::MinMax => (self.lowest.into(), f64::from(self.highest - self.lowest)),
            Scale::Z => (self.impostor.mean, self.impostor.variance().sqrt()),
            Scale::Raw | Scale::Posterior => (0.0, 1.0),
        };
        move |score| {
            let scaled = (f64::from(score) - zero) / unit.max(1e-9);
            if scale == Scale::Posterior { logistic(scaled) } else { scaled }
        }
    }

    /// The score that is as many deviations from the genuine mean as from the impostors'.
    pub fn threshold(&self) -> f64 {
        let [own, other] = [self.genuine, self.impostor].map(|scores| scores.variance().sqrt().max(1e-9));
        // With no genuine scores to go by, three deviations pass about one Gaussian impostor in a thousand.
        let deviations =
            if self.genuine.count < 2 { 3.0 } else { (self.genuine.mean - self.impostor.mean) / (own + other) };
        // Training on two or three people can leave the genuine scores no higher, which would leave no scale at all.
        self.impostor.mean + deviations.max(0.25) * other
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rule {
    /// A sum weighted by each method's squared d' in training (Morales et al., section 6.6).
    Trained,
    /// A sum with this weight on the first method and the rest shared equally (Font-Aragones et al., equation 4).
    Weighted(f32),
    /// The number of methods that accept; their mean score breaks ties.
    Vote,
    Product,
    Mean,
    Median,
    Max,
    Min,
}

/// How similarities are brought to one scale.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    MinMax,
    Z,
    Raw,
    /// For similarities that are log odds, as the dispersion matcher's are.
    Posterior,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fusion {
    pub rule: Rule,
    pub scale: Scale,
}

impl Fusion {
    /// Takes the spread of each method that is fused.
    pub fn fitted(self, spreads: Vec<ScoreStatistics>) -> Fuser {
        let count = spreads.len() as f64;
        let squares = spreads.iter().map(|spread| Some(spread.genuine.separation(&spread.impostor)?.max(0.0).powi(2)));
        let weights = match (self.rule, squares.collect::<Option<Vec<f64>>>()) {
            (Rule::Trained, Some(squares)) if squares.iter().sum::<f64>() > 0.0 => {
                squares.iter().map(|square| square / squares.iter().sum::<f64>()).collect()
            }
            (Rule::Weighted(first), _) => {
                let weight = |i| if i == 0 { f64::from(first) } else { f64::from(1.0 - first) / (count - 1.0) };
                (0..spreads.len()).map(weight).collect()
            }
            _ => vec![1.0 / count; spreads.len()],
        };
        Fuser { fusion: self, spreads, weights }
    }
}

/// A fusion with what it learnt.
#[derive(Debug, Clone)]
pub struct Fuser {
    fusion: Fusion,
    spreads: Vec<ScoreStatistics>,
    weights: Vec<f64>,
}

impl Fuser {
    /// They sum to one.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Takes one similarity for each method. A single method's stays as it is.
    pub fn fuse(&self, similarities: &[f32]) -> f32 {
        self.fuse_rows(&Vec::from_iter(similarities.chunks(1)))[0]
    }

    /// Fuses many comparisons at once, from a row for each method. One with a NaN gives NaN.
    pub fn fuse_rows(&self, rows: &[&[f32]]) -> Vec<f32> {
        if let [only] = rows {
            return only.to_vec();
        }
        let Fusion { rule, scale } = self.fusion;
        let scale_row =
            |(row, spread): (&&[f32], &ScoreStatistics)| row.iter().copied().map(spread.scaler(scale)).collect();
        let scaled: Vec<Vec<f64>> = rows.iter().zip(&self.spreads).map(scale_row).collect();
        let mut sums = vec![0.0; scaled.first().map_or(0, Vec::len)];
        for (row, weight) in scaled.iter().zip(&self.weights) {
            sums.iter_mut().zip(row).for_each(|(sum, score)| *sum += score * weight);
        }
        let log = |value: f64| value.max(f64::MIN_POSITIVE).ln();
        let fuse = |(column, &sum): (usize, &f64)| {
            let scaled = scaled.iter().map(|row| row[column]);
            let fused = match rule {
                _ if sum.is_nan() => return f32::NAN,
                Rule::Trained | Rule::Weighted(_) | Rule::Mean => sum,
                Rule::Max => scaled.fold(f64::NEG_INFINITY, f64::max),
                Rule::Min => scaled.fold(f64::INFINITY, f64::min),
                Rule::Median => {
                    let mut sorted: Vec<f64> = scaled.collect();
                    sorted.sort_by(f64::total_cmp);
                    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
                }
                Rule::Vote => {
                    let parts = rows.iter().zip(&self.spreads);
                    let votes = parts.filter(|(row, spread)| f64::from(row[column]) > spread.threshold()).count();
                    return (votes as f64 + 0.5 * sum / (1.0 + sum.abs())) as f32;
                }
                // Only scores from 0 to 1 can be multiplied: two negative ones would make a good match.
                Rule::Product => {
                    let unbounded = matches!(scale, Scale::Z | Scale::Raw);
                    return scaled.map(|score| log(if unbounded { logistic(score) } else { score })).sum::<f64>()
                        as f32;
                }
            };
            // Most posteriors are too near zero for an f32. Their logarithm keeps their order.
            (if scale == Scale::Posterior { log(fused) } else { fused }) as f32
        };
        sums.iter().enumerate().map(fuse).collect()
    }
}

fn logistic(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn spread(genuine: [f32; 2], impostor: [f32; 2]) -> ScoreStatistics {
        let mut spread = ScoreStatistics::default();
        genuine.into_iter().for_each(|score| spread.add(score, true));
        impostor.into_iter().for_each(|score| spread.add(score, false));
        spread
    }

    #[test]
    fn the_better_separated_method_weighs_more_whatever_its_units() {
        let spreads = vec![spread([4.0, 6.0], [0.0, 2.0]), spread([200.0, 400.0], [0.0, 200.0])];
        let fuser = Fusion { rule: Rule::Trained, scale: Scale::MinMax }.fitted(spreads);
        assert_eq!(fuser.weights(), [0.8, 0.2]);
        assert_eq!(fuser.fuse(&[3.0, 400.0]), 0.6);
    }

    #[test]
    fn each_fixed_rule_gives_its_value() {
        let fuse = |rule| {
            Fusion { rule, scale: Scale::MinMax }
                .fitted(vec![spread([8.0, 10.0], [0.0, 2.0]); 3])
                .fuse(&[1.0, 9.0, 8.0])
        };
        assert_eq!(
            [Rule::Mean, Rule::Median, Rule::Max, Rule::Min, Rule::Weighted(1.0)].map(fuse),
            [0.6, 0.8, 0.9, 0.1, 0.1]
        );
        assert!((fuse(Rule::Product).exp() - 0.072).abs() < 1e-6);
        assert_eq!(fuse(Rule::Vote).round(), 2.0);
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]
        #[test]
        fn a_better_similarity_never_lowers_the_fused_one(a in -20.0f32..20.0, b in -20.0f32..20.0, gain in 0.0f32..5.0) {
            for rule in [Rule::Trained, Rule::Weighted(0.3), Rule::Vote, Rule::Product, Rule::Mean, Rule::Median, Rule::Max, Rule::Min] {
                for scale in [Scale::MinMax, Scale::Z, Scale::Raw, Scale::Posterior] {
                    let fuser = Fusion { rule, scale }.fitted(vec![spread([4.0, 6.0], [-3.0, 2.0]); 2]);
                    prop_assert!(fuser.fuse(&[a + gain, b]) >= fuser.fuse(&[a, b]), "{rule:?} {scale:?}");
                }
            }
        }
    }
}
