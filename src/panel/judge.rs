//! A panel with its models, ready to compare.

use super::{PALM, Panel, Reading, stock};
use crate::gallery::{Decision, Enrolment, MethodScore, Presentation, Ruling};
use crate::hand::Networks;
use crate::methods::{Features, MethodSpec, Template, TrainedMethod};
use crate::score::fusion::Fuser;
use crate::score::{Calibration, Score};
use crate::{Error, Result, parallel};

/// From this many hands with two views or more, a gallery teaches a method more than synthetic people do.
const ENOUGH_HANDS: usize = 8;

pub struct Judge<'a> {
    panel: &'a Panel,
    /// For each of the extractor's methods.
    trained: Vec<TrainedMethod>,
    /// For each spec. There is none for `palm`, which has its own template.
    scorers: Vec<Option<Scorer>>,
}

struct Scorer {
    parts: Vec<usize>,
    fuser: Fuser,
    calibration: Calibration,
    calibrated: bool,
}

/// One hand's references, enrolled by each method.
pub struct Claim {
    templates: Vec<Template>,
    views: usize,
    thumb_on_right: Option<bool>,
}

/// One image of a probe, reduced by each method.
pub struct Reduced {
    features: Vec<Features>,
    thumb_on_right: Option<bool>,
}

impl Panel {
    /// Finds each method a model: the given one, the built-in one, or one of the `gallery` or of synthetic people.
    pub fn judge(&self, gallery: &[&Enrolment], networks: Option<&Networks>) -> Result<Judge<'_>> {
        let matchers = self.extractor.matchers();
        let ready = |matcher| {
            self.models.as_ref().and_then(|it| it.get(matcher).ok().cloned()).or_else(|| stock::built_in(matcher))
        };
        let mut trained: Vec<_> = matchers.iter().map(ready).collect();
        let wanted: Vec<usize> = (0..matchers.len()).filter(|&part| trained[part].is_none()).collect();
        if !wanted.is_empty() {
            let hands: Vec<_> = gallery.iter().filter_map(|hand| self.readings(hand).ok().flatten()).collect();
            let on_gallery = |part: usize| {
                let people: Vec<Vec<_>> =
                    hands.iter().map(|views| views.iter().filter_map(|it| it.extracted.of(part)).collect()).collect();
                TrainedMethod::train(&matchers[part], &people, true)
            };
            // Synthetic people are drawn without a thermal image.
            let thermal = self.name.contains("spectrum=thermal");
            let fresh = match thermal || hands.iter().filter(|views| views.len() > 1).count() >= ENOUGH_HANDS {
                true => wanted.iter().map(|&part| on_gallery(part)).collect(),
                false => stock::synthetic(&wanted.iter().map(|&part| &matchers[part]).collect::<Vec<_>>(), networks),
            };
            for (part, method) in wanted.into_iter().zip(fresh) {
                let advise = |cause| Error::Invalid(format!("{cause}: enrol more hands with it, or give a model"));
                trained[part] = Some(method.map_err(advise)?);
            }
        }
        let trained: Vec<TrainedMethod> = trained.into_iter().flatten().collect();
        let scorer = |spec: &MethodSpec| (spec.name() != PALM).then(|| self.scorer(spec, &trained));
        Ok(Judge { panel: self, scorers: self.specs.iter().map(scorer).collect(), trained })
    }

    fn scorer(&self, spec: &MethodSpec, trained: &[TrainedMethod]) -> Scorer {
        let parts = self.extractor.parts(spec);
        let spreads: Vec<_> = parts.iter().map(|&part| trained[part].spread).collect();
        let fuser = spec.fusion().fitted(spreads.clone());
        let calibration = stock::calibration(spec, self.models.is_some());
        // Without a calibration, the usual impostor of the training scores 10, and its best threshold 40.
        let usual = fuser.fuse(&spreads.iter().map(|spread| spread.impostor.mean as f32).collect::<Vec<_>>());
        let at_40 = fuser.fuse(&spreads.iter().map(|spread| spread.threshold() as f32).collect::<Vec<_>>());
        let rough = Calibration { at_20: at_40 - (2.0 / 3.0 * (at_40 - usual)).max(1e-6), at_40 };
        Scorer { parts, fuser, calibrated: calibration.is_some(), calibration: calibration.unwrap_or(rough) }
    }
}

impl Judge<'_> {
    pub fn enrol(&self, references: &[Reading]) -> Result<Claim> {
        let enrol = |(part, TrainedMethod { matcher, model, .. }): (usize, &TrainedMethod)| {
            matcher
                .reduce_and_enrol(model, &references.iter().filter_map(|it| it.extracted.of(part)).collect::<Vec<_>>())
        };
        let templates = self.trained.iter().enumerate().map(enrol).collect::<Result<_>>()?;
        Ok(Claim {
            templates,
            views: references.len(),
            thumb_on_right: references.iter().find_map(|it| it.thumb_on_right),
        })
    }

    pub fn reduce(&self, probe: &Reading) -> Result<Reduced> {
        let reduce = |(part, TrainedMethod { matcher, model, .. }): (usize, &TrainedMethod)| {
            matcher.reduce(model, probe.extracted.of(part).ok_or(Error::NoHand)?)
        };
        let features = self.trained.iter().enumerate().map(reduce).collect::<Result<_>>()?;
        Ok(Reduced { features, thumb_on_right: probe.thumb_on_right })
    }

    /// Each method's score for a whole attempt. `palm` is left out unless its score is given.
    pub fn scores(&self, claim: &Claim, probes: &[Reduced], palm: Option<Score>) -> Vec<MethodScore> {
        // A person's two hands are far more alike than two strangers', and no calibration here covers them.
        let same_side = |probe: &&Reduced| probe.thumb_on_right.zip(claim.thumb_on_right).is_none_or(|(a, b)| a == b);
        let compare = |probe: &Reduced| {
            let parts = self.trained.iter().zip(&claim.templates).zip(&probe.features);
            parts.map(|((it, template), features)| it.matcher.similarity(&it.model, template, features)).collect()
        };
        let similarities: Vec<Vec<f32>> = probes.iter().filter(same_side).map(compare).collect();
        let score = |(spec, scorer): (&MethodSpec, &Option<Scorer>)| {
            let Some(Scorer { parts, fuser, calibration, calibrated }) = scorer else {
                return palm.map(|Score(score)| MethodScore { method: PALM.into(), score, calibrated: true });
            };
            let fused =
                similarities.iter().map(|all| fuser.fuse(&parts.iter().map(|&part| all[part]).collect::<Vec<_>>()));
            let best = Score(fused.map(|similarity| calibration.score(similarity).0).fold(0.0, f32::max));
            let tries = if *calibrated { claim.views * probes.len() } else { 1 };
            Some(MethodScore { method: spec.name(), score: best.best_of(tries).0, calibrated: *calibrated })
        };
        self.panel.specs.iter().zip(&self.scorers).filter_map(score).collect()
    }

    /// Is the probe one of `hands`? That is verification if they are one name's, and identification if they are all.
    ///
    /// Hands that were enrolled without these methods are passed over.
    pub fn decide(
        &self,
        probe: &[Reading],
        palm: Option<&Presentation>,
        hands: &[&Enrolment],
        threshold: Score,
    ) -> Result<Ruling> {
        let probes = probe.iter().map(|reading| self.reduce(reading)).collect::<Result<Vec<_>>>()?;
        let compared = parallel::map(hands, |&hand| {
            let Some(references) = self.panel.readings(hand)? else { return Ok(None) };
            let palm = palm.filter(|_| hand.has_palm()).map(|palm| hand.score(palm));
            let scores = self.scores(&self.enrol(&references)?, &probes, palm);
            let decides = scores.first().is_some_and(|first| first.method == self.panel.specs[0].name());
            Ok(decides.then_some((hand, scores)))
        });
        // One record that cannot be read does not lock out the others.
        let damage = compared.iter().find_map(|outcome: &Result<_>| outcome.as_ref().err().cloned());
        let compared: Vec<_> = compared.into_iter().flatten().flatten().collect();
        let count = compared.len();
        let Some((hand, mut scores)) = compared.into_iter().max_by(|a, b| a.1[0].score.total_cmp(&b.1[0].score)) else {
            let name = &self.panel.name;
            return Err(damage
                .unwrap_or(Error::Invalid(format!("no hand to compare was enrolled with {name}: enrol one with it"))));
        };
        scores.iter_mut().filter(|it| it.calibrated).for_each(|it| it.score = Score(it.score).best_of(count).0);
        // A false match rate cannot be asked of a score that means none.
        let mut decision = Decision::undecided(if scores[0].calibrated { threshold } else { Score::DEFAULT_THRESHOLD });
        decision.consider(hand, Score(scores[0].score));
        Ok(Ruling { decision, scores })
    }
}
