//! Any method behind one type, so that it can be chosen by name.

use std::any::Any;
use std::sync::Arc;

use super::{About, Method, Options, Person, Record, Setting};
use crate::hand::thermal::ThermalView;
use crate::{Error, Result, Sample};

type Opaque = Arc<dyn Any + Send + Sync>;

/// One image's features, by some method. Clones share them.
#[derive(Clone)]
pub struct Features(Opaque);

/// What some method learnt in training.
#[derive(Clone)]
pub struct Model(Opaque);

/// One person as some method enrolled them.
#[derive(Clone)]
pub struct Template(Opaque);

/// A [`Method`] with its options set. Its functions panic when given another method's features, model or template.
#[derive(Clone)]
pub struct Matcher {
    about: About,
    trained: bool,
    thermal: bool,
    settings: Vec<Setting>,
    method: Arc<dyn AnyMethod>,
}

impl Matcher {
    pub fn of<M: Method>(mut options: Options) -> Result<Self> {
        let method = Arc::new(M::new(&mut options));
        let spectra = [("visible", false), ("thermal", true)];
        let thermal = options.choice("spectrum", &spectra, "Which of a thermal camera's two images is measured");
        Ok(Self { about: M::ABOUT, trained: M::TRAINED, thermal, settings: options.finish(M::ABOUT.name)?, method })
    }

    pub fn about(&self) -> About {
        self.about
    }

    pub fn needs_training(&self) -> bool {
        self.trained
    }

    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The name with the options that differ from their defaults, as [`Matcher::named`] reads it.
    pub fn name(&self) -> String {
        self.about.name.to_owned() + &Setting::changes(&self.settings)
    }

    /// The features of the image of the chosen spectrum. A thermal image with no photo is measured in either.
    pub fn extract(&self, sample: &Sample) -> Result<Features> {
        if self.thermal || sample.frame().is_thermal_alone() {
            return self.method.extract(&sample.get::<ThermalView>()?.sample(sample));
        }
        self.method.extract(sample)
    }

    /// Enrols features as they were extracted.
    pub fn reduce_and_enrol(&self, model: &Model, references: &[&Features]) -> Result<Template> {
        let reduced = references.iter().map(|features| self.reduce(model, features)).collect::<Result<Vec<_>>>()?;
        self.enrol(model, &reduced.iter().collect::<Vec<_>>())
    }
}

impl std::ops::Deref for Matcher {
    type Target = dyn AnyMethod;

    fn deref(&self) -> &Self::Target {
        &*self.method
    }
}

/// The functions of [`Method`] without its types, and the saving and loading of what they make.
pub trait AnyMethod: Send + Sync {
    fn extract(&self, sample: &Sample) -> Result<Features>;
    fn train(&self, people: &[Person<Features>]) -> Result<Model>;
    fn reduce(&self, model: &Model, features: &Features) -> Result<Features>;
    fn enrol(&self, model: &Model, references: &[&Features]) -> Result<Template>;
    /// Always a finite number.
    fn similarity(&self, model: &Model, template: &Template, probe: &Features) -> f32;
    fn save_features(&self, features: &Features) -> Vec<u8>;
    fn load_features(&self, bytes: &[u8]) -> Result<Features>;
    fn save_model(&self, model: &Model) -> Vec<u8>;
    fn load_model(&self, bytes: &[u8]) -> Result<Model>;
}

/// Far beyond any real similarity, and small enough to square and sum.
const EXTREME: f32 = 1e15;

impl<M: Method> AnyMethod for M {
    fn extract(&self, sample: &Sample) -> Result<Features> {
        Ok(Features(Arc::new(Method::extract(self, sample)?)))
    }

    fn train(&self, people: &[Person<Features>]) -> Result<Model> {
        let people: Vec<_> = people.iter().filter(|person| !person.is_empty()).map(|person| open_all(person)).collect();
        Ok(Model(Arc::new(Method::train(self, &people)?)))
    }

    fn reduce(&self, model: &Model, features: &Features) -> Result<Features> {
        Ok(Features(Arc::new(Method::reduce(self, open(&model.0), open(&features.0))?)))
    }

    fn enrol(&self, model: &Model, references: &[&Features]) -> Result<Template> {
        if references.is_empty() {
            return Err(Error::Unusable("there is no usable image to enrol".into()));
        }
        Ok(Template(Arc::new(Method::enrol(self, open(&model.0), &open_all(references))?)))
    }

    fn similarity(&self, model: &Model, template: &Template, probe: &Features) -> f32 {
        let similarity = Method::similarity(self, open(&model.0), open(&template.0), open(&probe.0));
        if similarity.is_finite() { similarity.clamp(-EXTREME, EXTREME) } else { -EXTREME }
    }

    fn save_features(&self, features: &Features) -> Vec<u8> {
        save::<M::Features>(open(&features.0))
    }

    fn load_features(&self, bytes: &[u8]) -> Result<Features> {
        Ok(Features(Arc::new(load::<M::Features>(bytes, &format!("{}'s features", M::ABOUT.name))?)))
    }

    fn save_model(&self, model: &Model) -> Vec<u8> {
        save::<M::Model>(open(&model.0))
    }

    fn load_model(&self, bytes: &[u8]) -> Result<Model> {
        Ok(Model(Arc::new(load::<M::Model>(bytes, &format!("{}'s model", M::ABOUT.name))?)))
    }
}

fn open<T: 'static>(opaque: &Opaque) -> &T {
    opaque.downcast_ref().expect("a method is given only what it made")
}

fn open_all<'a, T: 'static>(features: &[&'a Features]) -> Vec<&'a T> {
    features.iter().map(|features| open(&features.0)).collect()
}

pub(crate) fn save<T: Record>(record: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(record, &mut bytes).expect("writing to memory cannot fail");
    bytes
}

pub(crate) fn load<T: Record>(bytes: &[u8], what: &str) -> Result<T> {
    ciborium::from_reader(bytes)
        .map_err(|_| Error::Invalid(format!("cannot read {what}: the data is damaged or of another kind")))
}
