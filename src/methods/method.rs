//! What a recognition method is.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Options;
use crate::{Result, Sample};

/// What users are told about a method.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct About {
    /// As typed on the command line.
    pub name: &'static str,
    pub summary: &'static str,
    /// Its paper and section.
    pub source: &'static str,
    /// Whether a picture of the hand can be rebuilt from its features.
    pub reveals_picture: bool,
}

/// Data that can be saved or sent to another worker. It may come back damaged, so never index it unchecked.
pub trait Record: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Record for T {}

/// One person's training samples.
pub type Person<'a, F> = Vec<&'a F>;

/// A way to recognise hands. One that learns nothing implements the shorter [`Pairwise`] instead.
///
/// `extract` runs on every image and `train` once. Every image's features then go through `reduce`, and only reduced
/// features are enrolled or compared.
pub trait Method: Send + Sync + Sized + 'static {
    const ABOUT: About;
    /// Whether `train` needs samples.
    const TRAINED: bool = true;

    type Features: Record;
    type Model: Record;
    /// What is kept of one person: often just `Vec<Self::Features>`.
    type Template: Send + Sync + 'static;

    /// Declares each option, with the paper's value as its default, and takes the value that the user chose.
    fn new(options: &mut Options) -> Self;

    fn extract(&self, sample: &Sample) -> Result<Self::Features>;

    fn train(&self, people: &[Person<Self::Features>]) -> Result<Self::Model>;

    /// Applies the model to one image's features, as by projecting them on its components.
    fn reduce(&self, _model: &Self::Model, features: &Self::Features) -> Result<Self::Features> {
        Ok(features.clone())
    }

    /// There is at least one reference.
    fn enrol(&self, model: &Self::Model, references: &[&Self::Features]) -> Result<Self::Template>;

    /// Higher for more alike hands, so a distance is negated.
    fn similarity(&self, model: &Self::Model, template: &Self::Template, probe: &Self::Features) -> f32;
}

/// A [`Method`] that needs no training, and scores a probe by the reference that is most like it.
pub trait Pairwise: Send + Sync + Sized + 'static {
    const ABOUT: About;

    type Features: Record;

    fn new(options: &mut Options) -> Self;

    fn extract(&self, sample: &Sample) -> Result<Self::Features>;

    /// Higher for more alike hands, so a distance is negated.
    fn compare(&self, reference: &Self::Features, probe: &Self::Features) -> f32;
}

impl<P: Pairwise> Method for P {
    const ABOUT: About = <P as Pairwise>::ABOUT;
    const TRAINED: bool = false;

    type Features = P::Features;
    type Model = ();
    type Template = Vec<P::Features>;

    fn new(options: &mut Options) -> Self {
        <P as Pairwise>::new(options)
    }

    fn extract(&self, sample: &Sample) -> Result<P::Features> {
        Pairwise::extract(self, sample)
    }

    fn train(&self, _: &[Person<P::Features>]) -> Result<()> {
        Ok(())
    }

    fn enrol(&self, (): &(), references: &[&P::Features]) -> Result<Self::Template> {
        Ok(references.iter().copied().cloned().collect())
    }

    fn similarity(&self, (): &(), template: &Self::Template, probe: &P::Features) -> f32 {
        best(template, |reference| self.compare(reference, probe))
    }
}

/// The highest similarity to any of the references.
pub fn best<F>(references: &[F], similarity: impl Fn(&F) -> f32) -> f32 {
    references.iter().map(similarity).fold(f32::NEG_INFINITY, f32::max)
}
