//! Enrolling and recognising with any methods or fusions, side by side.
//!
//! An enrolment keeps each method's features as they were extracted, before any model. So it works with whichever
//! model is at hand when it is verified.

mod judge;
mod stock;
#[cfg(test)]
mod tests;

pub use judge::{Claim, Judge, Reduced};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::capture::Still;
use crate::gallery::{Enrolment, Id, Measures, Name, Presentation};
use crate::hand::{Anatomy, Landmarks, Networks};
use crate::methods::{Extracted, Extractor, MethodSpec, Models, load, save};
use crate::{Error, Input, Result, Sample};

/// The default method, which every enrolment of a palm has without a panel.
const PALM: &str = "palm";
/// As many as Font-Aragones et al. enrol, and then some. One view of a silhouette takes up to 200 kB.
const MAX_VIEWS: usize = 10;

/// The methods that a person chose.
#[derive(Clone)]
pub struct Panel {
    /// As chosen, with commas between.
    name: String,
    /// Those, then each fusion's parts and `palm`.
    specs: Vec<MethodSpec>,
    extractor: Extractor,
    models: Option<Models>,
}

/// One image, as a panel's methods see it.
#[derive(Clone)]
pub struct Reading {
    extracted: Extracted,
    /// Unknown for a palm that came already cut out.
    thumb_on_right: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize)]
struct View {
    features: ByteBuf,
    thumb_on_right: Option<bool>,
}

impl Panel {
    /// Takes methods and fusions with commas between. The first decides, and the rest are scored beside it.
    pub fn new(methods: &str, models: Option<Models>) -> Result<Self> {
        let mut names: Vec<String> = methods.split(',').map(String::from).collect();
        let chosen = MethodSpec::sweep(&names, &[])?;
        if let Some(models) = &models {
            let trained = chosen.iter().filter(|spec| spec.needs_training());
            trained.flat_map(MethodSpec::parts).try_for_each(|part| models.get(part).map(drop))?;
        }
        let measured: Vec<_> = chosen.iter().filter(|spec| spec.name() != PALM).cloned().collect();
        names.extend(MethodSpec::matchers(&chosen).iter().map(|part| part.name()).chain([PALM.into()]));
        Ok(Self {
            name: chosen.iter().map(MethodSpec::name).collect::<Vec<_>>().join(","),
            specs: MethodSpec::sweep(&names, &[])?,
            extractor: Extractor::new(&measured, || 0.0),
            models,
        })
    }

    /// The methods that all these hands were enrolled with, if they share them.
    pub fn shared_by<'a>(hands: &[&'a Enrolment]) -> Option<&'a str> {
        let methods = hands.first()?.methods();
        hands.iter().all(|hand| hand.methods() == methods).then_some(methods)?
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is `palm` alone, which needs no panel.
    pub fn is_plain(&self) -> bool {
        self.name == PALM
    }

    /// Whether an image is of no use unless `palm` can read it.
    pub fn needs_palm(&self) -> bool {
        self.name.split(',').any(|name| name == PALM)
    }

    /// Whether a frame's palm is kept and compared too. A thermal camera is mostly shown the back of the hand.
    pub fn takes_palm(&self, frame: &crate::frame::Frame) -> bool {
        self.needs_palm() || frame.thermal().is_none()
    }

    /// Whether a picture of the hand could be rebuilt from an enrolment.
    pub fn reveals_picture(&self) -> bool {
        self.specs.iter().flat_map(MethodSpec::parts).any(|part| part.about().reveals_picture)
    }

    /// Each chosen method, with whether its score means a false match rate.
    pub fn calibrated(&self) -> impl Iterator<Item = bool> {
        let chosen = &self.specs[..self.name.split(',').count()];
        chosen.iter().map(|spec| spec.name() == PALM || stock::calibration(spec, self.models.is_some()).is_some())
    }

    /// Fails unless every method can measure the hand.
    pub fn read(&self, sample: &Sample) -> Result<Reading> {
        let extracted = self.extractor.extract_all(sample)?;
        let by_joints = || sample.get::<Landmarks>().map(|hand| hand.thumb_on_right()).ok();
        let thumb_on_right = by_joints().or_else(|| sample.get::<Anatomy>().map(|hand| hand.thumb_on_right).ok());
        Ok(Reading { extracted, thumb_on_right })
    }

    /// A camera's views. The capture looked only at the palm, so those that show too little of the rest are left out.
    pub fn read_stills(&self, stills: Vec<Still>, networks: &Networks) -> Result<Vec<Reading>> {
        let read = |Still { frame, hand }| self.read(&Sample::new(&frame, Input::Hand, Some(networks)).with(hand));
        let (good, bad): (Vec<_>, Vec<_>) = stills.into_iter().map(read).partition(Result::is_ok);
        if good.is_empty() { bad } else { good }.into_iter().collect()
    }

    /// With `palm`, the enrolment also works as a plain one. The back of a hand has none.
    pub fn enrol(
        &self,
        id: Id,
        name: Name,
        created: u64,
        readings: &[Reading],
        palm: Option<&Presentation>,
    ) -> Result<Enrolment> {
        let sides = || readings.iter().filter_map(|reading| reading.thumb_on_right);
        if sides().any(|right| right) && sides().any(|right| !right) {
            return Err(Error::Disagreement);
        }
        if !(1..=MAX_VIEWS).contains(&readings.len()) {
            return Err(Error::Invalid(format!("enrolling with {} takes from 1 to {MAX_VIEWS} pictures", self.name)));
        }
        let view = |Reading { extracted, thumb_on_right }: &Reading| {
            save(&View { features: self.extractor.save(extracted).into(), thumb_on_right: *thumb_on_right }).into()
        };
        let measures = Measures { methods: self.name.clone(), views: readings.iter().map(view).collect() };
        match Enrolment::measured(id, name.clone(), created, measures.clone(), palm) {
            // A palm too blurred to keep does not stand in the way of methods that do not look at it.
            Err(Error::Unusable(_)) if !self.needs_palm() => Enrolment::measured(id, name, created, measures, None),
            enrolment => enrolment,
        }
    }

    /// An enrolment's views. None unless it was made with all of this panel's methods.
    fn readings(&self, enrolment: &Enrolment) -> Result<Option<Vec<Reading>>> {
        let read = |bytes: &ByteBuf| {
            let View { features, thumb_on_right } = load(bytes, "the enrolment's features")?;
            Ok(Reading { extracted: self.extractor.load(&features)?, thumb_on_right })
        };
        let views = enrolment.measures.iter().flat_map(|measures| &measures.views);
        let readings = views.take(MAX_VIEWS).map(read).collect::<Result<Vec<_>>>()?;
        let whole =
            |reading: &Reading| (0..self.extractor.matchers().len()).all(|part| reading.extracted.of(part).is_some());
        Ok((!readings.is_empty() && readings.iter().all(whole)).then_some(readings))
    }
}
