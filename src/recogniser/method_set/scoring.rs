//! From trained methods' similarities to a score for each method and fusion.

use super::{Measurement, MethodSet, built_in};
use crate::methods::{Features, MethodSpec, Template, TrainedMethod};
use crate::recogniser::{MethodScore, PALM};
use crate::score::fusion::Fuser;
use crate::score::{Calibration, Score};
use crate::{Error, Result};

pub struct Scorer {
    /// For each of the extractor's methods.
    trained: Vec<TrainedMethod>,
    /// For each spec. There is none for `palm`, which has its own template.
    scales: Vec<Option<Scale>>,
}

/// How one method's or fusion's similarities become a score.
struct Scale {
    name: String,
    parts: Vec<usize>,
    fuser: Fuser,
    calibration: Option<Calibration>,
    /// Where that is missing or does not hold, the usual impostor of the training scores 10, and its best threshold 40.
    rough: Calibration,
}

/// One hand's views, enrolled by each method.
pub struct Reference {
    templates: Vec<Template>,
    views: usize,
    thumb_on_right: Option<bool>,
    /// Whether it passed the quality gate as a palm.
    is_palm: bool,
}

pub struct Probe {
    /// Each view's features, reduced by each method, and its side.
    views: Vec<(Vec<Features>, Option<bool>)>,
    is_palm: bool,
}

impl Scale {
    fn new(set: &MethodSet, spec: &MethodSpec, trained: &[TrainedMethod]) -> Self {
        let parts = set.extractor.parts(spec);
        let spreads: Vec<_> = parts.iter().map(|&part| trained[part].spread).collect();
        let fuser = spec.fusion().fitted(spreads.clone());
        let usual = fuser.fuse(&spreads.iter().map(|spread| spread.impostor.mean as f32).collect::<Vec<_>>());
        let at_40 = fuser.fuse(&spreads.iter().map(|spread| spread.threshold() as f32).collect::<Vec<_>>());
        let rough = Calibration { at_20: at_40 - (2.0 / 3.0 * (at_40 - usual)).max(1e-6), at_40 };
        Self { name: spec.name(), parts, fuser, calibration: built_in::calibration(spec, set.has_own_model), rough }
    }
}

impl Scorer {
    /// There is none while a method lacks its model.
    pub fn new(set: &MethodSet) -> Option<Self> {
        let trained: Vec<_> = set.models.iter().cloned().collect::<Option<_>>()?;
        let scale = |spec: &MethodSpec| (spec.name() != PALM).then(|| Scale::new(set, spec, &trained));
        Some(Self { scales: set.specs.iter().map(scale).collect(), trained })
    }

    pub fn reference(&self, views: &[Measurement], is_palm: bool) -> Result<Reference> {
        let enrol = |(part, TrainedMethod { matcher, model, .. }): (usize, &TrainedMethod)| {
            matcher.reduce_and_enrol(model, &views.iter().filter_map(|it| it.features.of(part)).collect::<Vec<_>>())
        };
        let templates = self.trained.iter().enumerate().map(enrol).collect::<Result<_>>()?;
        let thumb_on_right = views.iter().find_map(|view| view.thumb_on_right);
        Ok(Reference { templates, views: views.len(), thumb_on_right, is_palm })
    }

    pub fn probe(&self, views: &[Measurement], is_palm: bool) -> Result<Probe> {
        let reduce = |view: &Measurement| {
            let each = self.trained.iter().enumerate().map(|(part, TrainedMethod { matcher, model, .. })| {
                matcher.reduce(model, view.features.of(part).ok_or(Error::NoHand)?)
            });
            Ok((each.collect::<Result<_>>()?, view.thumb_on_right))
        };
        Ok(Probe { views: views.iter().map(reduce).collect::<Result<_>>()?, is_palm })
    }

    /// Each method's score for a whole attempt. `palm` is left out unless its score is given, and if it is the one that
    /// decides there are then none.
    pub fn scores(&self, reference: &Reference, probe: &Probe, palm: Option<MethodScore>) -> Option<Vec<MethodScore>> {
        // A person's two hands are far more alike than two strangers', and no calibration here covers them.
        let same_side =
            probe.views.iter().filter(|view| view.1.zip(reference.thumb_on_right).is_none_or(|(a, b)| a == b));
        let compare = |(features, _): &(Vec<Features>, _)| {
            let parts = self.trained.iter().zip(&reference.templates).zip(features);
            parts.map(|((it, template), features)| it.matcher.similarity(&it.model, template, features)).collect()
        };
        let similarities: Vec<Vec<f32>> = same_side.map(compare).collect();
        let mut scores = self.scales.iter().map(|scale| {
            let Some(Scale { name, parts, fuser, calibration, rough }) = scale else { return palm.clone() };
            let calibration = calibration.filter(|_| reference.is_palm && probe.is_palm);
            let fused =
                similarities.iter().map(|all| fuser.fuse(&parts.iter().map(|&part| all[part]).collect::<Vec<_>>()));
            let best = Score(fused.map(|fused| calibration.unwrap_or(*rough).score(fused).0).fold(0.0, f32::max));
            let tries = if calibration.is_some() { reference.views * probe.views.len() } else { 1 };
            Some(MethodScore { method: name.clone(), score: best.best_of(tries).0, calibrated: calibration.is_some() })
        });
        let deciding = scores.next()??;
        Some(std::iter::once(deciding).chain(scores.flatten()).collect())
    }
}
