//! Any methods or fusions, side by side.
//!
//! An enrolment keeps each method's features as they were extracted, before any model. So it works with whichever
//! model is at hand when it is verified.

mod built_in;
mod measurement;
mod scoring;
#[cfg(test)]
mod tests;

use measurement::Measurement;
use scoring::{Probe, Reference, Scorer};
use serde_bytes::ByteBuf;

use super::MethodScore;
use super::comparator::{Comparator, Comparison, Encoded, MethodInfo, PALM, Palm, PalmRole};
use crate::frame::Frame;
use crate::gallery::{Enrolment, Measures, Presentation, View};
use crate::hand::Networks;
use crate::methods::{Extractor, Matcher, MethodSpec, Models, TrainedMethod};
use crate::{Error, Result, Sample, parallel};

/// As many as Font-Aragones et al. enrol, and then some. One view of a silhouette takes up to 200 kB.
const MAX_VIEWS: usize = 10;
/// From this many hands with two views or more, a gallery teaches a method more than synthetic people do.
const ENOUGH_HANDS: usize = 8;

/// Trains each of some methods on people of its own.
pub type Trainer = fn(&[&Matcher], Option<&Networks>) -> Vec<Result<TrainedMethod>>;

pub struct MethodSet {
    /// As chosen, with commas between.
    name: String,
    /// Those, then each fusion's parts and `palm`.
    specs: Vec<MethodSpec>,
    extractor: Extractor,
    /// For each of the extractor's methods: the given model or the built-in one, or else none until it is trained.
    models: Vec<Option<TrainedMethod>>,
    has_own_model: bool,
    trainer: Option<Trainer>,
    /// There is one once every method has a model.
    scorer: Option<Scorer>,
}

impl MethodSet {
    pub fn new(methods: &str, own: Option<Models>, trainer: Option<Trainer>) -> Result<Self> {
        let mut names: Vec<String> = methods.split(',').map(String::from).collect();
        let chosen = MethodSpec::sweep(&names, &[])?;
        if let Some(own) = &own {
            let trained = chosen.iter().filter(|spec| spec.needs_training());
            trained.flat_map(MethodSpec::parts).try_for_each(|part| own.get(part).map(drop))?;
        }
        let measured: Vec<_> = chosen.iter().filter(|spec| spec.name() != PALM).cloned().collect();
        names.extend(MethodSpec::matchers(&chosen).iter().map(|part| part.name()).chain([PALM.into()]));
        let extractor = Extractor::new(&measured, || 0.0);
        let model = |part| own.as_ref().and_then(|own| own.get(part).ok().cloned()).or_else(|| built_in::model(part));
        let mut set = Self {
            name: chosen.iter().map(MethodSpec::name).collect::<Vec<_>>().join(","),
            specs: MethodSpec::sweep(&names, &[])?,
            models: extractor.matchers().iter().map(model).collect(),
            extractor,
            has_own_model: own.is_some(),
            trainer,
            scorer: None,
        };
        set.scorer = Scorer::new(&set);
        Ok(set)
    }

    fn names_palm(&self) -> bool {
        self.name.split(',').any(|name| name == PALM)
    }

    /// Whether the deciding method has a calibration. That was fitted on good palms, so it takes no others.
    fn is_calibrated(&self) -> bool {
        self.specs[0].name() == PALM || built_in::calibration(&self.specs[0], self.has_own_model).is_some()
    }

    fn scorer(&self) -> Result<&Scorer> {
        self.scorer.as_ref().ok_or_else(|| Error::Invalid(format!("{} has not been trained", self.name)))
    }

    /// None unless there are views, and all have been measured by all of these methods.
    fn load(&self, views: &[ByteBuf]) -> Result<Option<Vec<Measurement>>> {
        let views = views.iter().map(|view| Measurement::load(&self.extractor, view)).collect::<Result<Vec<_>>>()?;
        let is_whole = |view: &Measurement| (0..self.models.len()).all(|part| view.features.of(part).is_some());
        Ok((!views.is_empty() && views.iter().all(is_whole)).then_some(views))
    }

    fn references(&self, hand: &Enrolment) -> Result<Option<Vec<Measurement>>> {
        let views = hand.measures.as_ref().map_or(&[][..], |measures| &measures.views);
        self.load(&views[..views.len().min(MAX_VIEWS)])
    }
}

impl Comparator for MethodSet {
    fn name(&self) -> &str {
        &self.name
    }

    fn describe(&self) -> MethodInfo {
        let reveals_picture = self.extractor.matchers().iter().any(|part| part.about().reveals_picture);
        MethodInfo { name: self.name.clone(), summary: "", calibrated: self.is_calibrated(), reveals_picture }
    }

    fn palm_role(&self, frame: &Frame) -> PalmRole {
        if self.names_palm() || self.is_calibrated() && !frame.is_thermal_alone() {
            PalmRole::Required
        } else if frame.thermal().is_some() {
            // A thermal camera is mostly shown the back of the hand.
            PalmRole::Unused
        } else {
            PalmRole::Optional
        }
    }

    fn is_palm_alone(&self) -> bool {
        false
    }

    fn measure(&self, sample: &Sample) -> Result<Option<ByteBuf>> {
        Ok(Some(Measurement::of(&self.extractor, sample)?.save(&self.extractor)))
    }

    /// The palm is kept too if it shows, so that the enrolment also works as a plain one.
    fn enrol(&self, mut enrolment: Enrolment, presentation: &Presentation) -> Result<Enrolment> {
        let views = presentation.measures();
        let Some(measured) = self.load(views)?.filter(|views| views.len() <= MAX_VIEWS) else {
            return Err(Error::Invalid(format!("enrolling with {} takes from 1 to {MAX_VIEWS} pictures", self.name)));
        };
        let sides = || measured.iter().filter_map(|view| view.thumb_on_right);
        let mixes_spectra = self.is_calibrated() && (1..views.len()).contains(&presentation.palms());
        if mixes_spectra || sides().any(|right| right) && sides().any(|right| !right) {
            return Err(Error::Disagreement);
        }
        enrolment.measures = Some(Measures { methods: self.name.clone(), views: views.to_vec() });
        match enrolment.clone().with_palm(presentation) {
            Err(Error::NoHand) => Ok(enrolment),
            // A palm too blurred to keep does not stand in the way of methods that do not depend on it.
            Err(Error::Unusable(_)) if !self.names_palm() && !self.is_calibrated() => Ok(enrolment),
            with_palm => with_palm,
        }
    }

    fn needs_training(&self) -> bool {
        self.scorer.is_none()
    }

    fn train(&mut self, gallery: &[Enrolment], networks: Option<&Networks>) -> Result<()> {
        let matchers = self.extractor.matchers();
        let wanted: Vec<usize> = (0..matchers.len()).filter(|&part| self.models[part].is_none()).collect();
        let hands: Vec<_> = gallery.iter().filter_map(|hand| self.references(hand).ok().flatten()).collect();
        let on_gallery = |&part: &usize| {
            let people: Vec<Vec<_>> =
                hands.iter().map(|views| views.iter().filter_map(|view| view.features.of(part)).collect()).collect();
            TrainedMethod::train(&matchers[part], &people, true)
        };
        // The trainer's people have no thermal image.
        let thermal = self.name.contains("spectrum=thermal");
        let is_enough = thermal || hands.iter().filter(|views| views.len() > 1).count() >= ENOUGH_HANDS;
        let trained = match self.trainer.filter(|_| !is_enough) {
            Some(trainer) => trainer(&wanted.iter().map(|&part| &matchers[part]).collect::<Vec<_>>(), networks),
            None => wanted.iter().map(on_gallery).collect(),
        };
        for (part, method) in wanted.into_iter().zip(trained) {
            let advise = |cause| Error::Invalid(format!("{cause}: enrol more hands with it, or give a model"));
            self.models[part] = Some(method.map_err(advise)?);
        }
        self.scorer = Scorer::new(self);
        Ok(())
    }

    fn compare(&self, presentation: &Presentation, hands: &[Enrolment]) -> Result<Vec<Comparison>> {
        let (scorer, views) = (self.scorer()?, self.load(presentation.measures())?.ok_or(Error::NoHand)?);
        let probe = scorer.probe(&views, presentation.palms() >= views.len())?;
        Ok(parallel::map(hands, |hand| {
            let Some(views) = self.references(hand)? else { return Ok(None) };
            Ok(scorer.scores(&scorer.reference(&views, hand.has_palm())?, &probe, Palm::score(presentation, hand)))
        }))
    }

    fn encode(&self, view: View) -> Result<Encoded> {
        let (scorer, is_palm) = (self.scorer()?, view.palm.is_some());
        let views = self.load(view.measures.as_slice())?.ok_or(Error::NoHand)?;
        let others = Box::new((scorer.reference(&views, is_palm)?, scorer.probe(&views, is_palm)?));
        Ok(Encoded { code: if self.names_palm() { Palm.encode(view)?.code } else { None }, others })
    }

    fn compare_pair(&self, reference: &Encoded, probe: &Encoded) -> Vec<MethodScore> {
        let palm = Palm.compare_pair(reference, probe).pop();
        let sides = reference
            .others
            .downcast_ref::<(Reference, Probe)>()
            .zip(probe.others.downcast_ref::<(Reference, Probe)>());
        let scores = self.scorer.as_ref().zip(sides).and_then(|(scorer, (a, b))| scorer.scores(&a.0, &b.1, palm));
        scores.expect("both were encoded by this set")
    }
}
