//! One image against another, with no gallery.

use super::{Decision, Encoded, MethodChoice, QualityGate};
use crate::hand::Networks;
use crate::score::Score;
use crate::{Result, Sample};

pub struct PairComparator(QualityGate);

impl PairComparator {
    /// It asks for the `networks` only if a method has to be trained.
    pub fn new<'a>(choice: &MethodChoice, networks: impl FnOnce() -> Result<Option<&'a Networks>>) -> Result<Self> {
        let mut comparator = choice.comparator([])?;
        if comparator.needs_training() {
            comparator.train(&[], networks()?)?;
        }
        Ok(Self(QualityGate::new(comparator.into())))
    }

    pub fn gate(&self) -> &QualityGate {
        &self.0
    }

    /// Each image is encoded once, however many pairs it is in.
    pub fn encode(&self, sample: &Sample) -> Result<Encoded> {
        self.0.comparator.encode(self.0.admit(sample)?)
    }

    /// It panics if either was encoded for other methods.
    pub fn decide(&self, reference: &Encoded, probe: &Encoded, threshold: Score) -> Decision {
        Decision::new(self.0.comparator.compare_pair(reference, probe), threshold)
    }
}
