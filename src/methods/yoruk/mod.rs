//! The seven methods of Yörük, Dutağacı and Sankur (2006). Each turns the normalised hand into one vector.

pub mod art;
mod ica;
mod pca;
pub mod rings;
mod scaling;

pub use art::Art;
pub use ica::HandIca;
pub use pca::{AppearancePca, ContourPca};
pub use rings::DistanceDft;

use super::{About, Method, Options, Person, Record, best};
use crate::frame::Plane;
use crate::hand::normalise::{ALPHA, Normalised, Shape, Wrist};
use crate::ml::{Distance, Pca};
use crate::{Result, Sample};

/// What differs between the seven: what is measured, and what is learnt to make a vector of it.
pub trait Description: Send + Sync + Sized + 'static {
    const ABOUT: About;
    type Model: Record;

    fn new(options: &mut Options) -> Self;
    fn measure(&self, sample: &Sample) -> Result<Vec<f32>>;
    /// The `measures` are of so many `people`.
    fn learn(&self, measures: &[&Vec<f32>], people: usize) -> Result<Self::Model>;
    fn vector(&self, model: &Self::Model, measure: &[f32]) -> Result<Vec<f32>>;
}

/// Scores a probe by its distance from the nearest reference (section 4).
pub struct Nearest<D> {
    description: D,
    distance: Distance,
}

impl<D: Description> Method for Nearest<D> {
    const ABOUT: About = D::ABOUT;
    type Features = Vec<f32>;
    type Model = D::Model;
    type Template = Vec<Vec<f32>>;

    fn new(options: &mut Options) -> Self {
        let distances = [("cosine", Distance::Cosine), ("l1", Distance::L1), ("l2", Distance::L2)];
        Self {
            description: D::new(options),
            distance: options.choice("distance", &distances, "How vectors are compared"),
        }
    }

    fn extract(&self, sample: &Sample) -> Result<Vec<f32>> {
        self.description.measure(sample)
    }

    fn train(&self, people: &[Person<Vec<f32>>]) -> Result<D::Model> {
        self.description.learn(&people.concat(), people.len())
    }

    fn reduce(&self, model: &D::Model, features: &Vec<f32>) -> Result<Vec<f32>> {
        self.description.vector(model, features)
    }

    fn enrol(&self, _: &D::Model, references: &[&Vec<f32>]) -> Result<Self::Template> {
        Ok(references.iter().copied().cloned().collect())
    }

    fn similarity(&self, _: &D::Model, template: &Self::Template, probe: &Vec<f32>) -> f32 {
        best(template, |reference| -self.distance.between(reference, probe))
    }
}

/// The number of components to learn.
struct Components(usize);

impl Components {
    const AUTOMATIC: Self = Self(0);

    fn new(options: &mut Options) -> Self {
        Self(options.count(
            "components",
            0,
            0..=1000,
            "Components kept; 0 keeps one for each training person, from 20 to 200",
        ))
    }

    /// The paper's best was 200, for 458 people. Components beyond the number of people describe how one hand's images
    /// differ, and scaling them up adds noise.
    fn for_people(&self, people: usize) -> usize {
        if self.0 == 0 { people.clamp(20, 200) } else { self.0 }
    }
}

/// Squared differences are divided by this power of a component's variance. Equation 1 has 0.5, which leaves too much
/// to the first few components, and those are mostly pose.
const POWER: f32 = 0.7;

/// Principal components, scaled so that their L2 distance is equation 1a with this power, and is 2 on average.
fn weighted(pca: &Pca, measure: &[f32], power: f32) -> Result<Vec<f32>> {
    let total: f32 = pca.variances().iter().map(|variance| variance.powf(1.0 - power)).sum();
    let scaled = |(value, variance): (&f32, &f32)| value / (variance.powf(power) * total).sqrt();
    Ok(pca.project(measure)?.iter().zip(pca.variances()).map(scaled).collect())
}

/// Which picture of the normalised hand a method reads.
struct Picture {
    /// The weight of the texture beside the shape.
    alpha: f32,
    wrist: Wrist,
}

impl Picture {
    fn new(options: &mut Options, textured: bool) -> Self {
        let help = "The texture's standard deviation, where the shape's height is 1";
        Self {
            alpha: if textured { options.number("texture", ALPHA, 0.0..=10.0, help) } else { 0.0 },
            wrist: options.choice("wrist", &[("taper", Wrist::Taper), ("cut", Wrist::Cut)], "How the hand ends"),
        }
    }

    fn of(&self, sample: &Sample) -> Result<Plane> {
        Ok(if self.alpha == 0.0 {
            self.wrist.finish(&sample.get::<Shape>()?.0)
        } else {
            self.wrist.finish(&sample.get::<Normalised>()?.appearance(self.alpha))
        })
    }
}

#[cfg(test)]
mod tests;
