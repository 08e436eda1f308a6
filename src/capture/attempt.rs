//! One enrolment, verification or identification, from a camera or from stills.

use rand::Rng;
use serde::Serialize;

use super::{Capture, Fault};
use crate::frame::Frame;
use crate::gallery::{self, Decision, Enrolment, Id, Index, Match, MethodScore, Presentation, Ruling, Search};
use crate::hand::{Networks, Patch};
use crate::score::Score;
use crate::{Error, Input, Result, Sample};

/// Whether the hand was seen to move as it was asked to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Liveness {
    Checked,
    NotChecked,
    Failed,
}

/// How a verification or an identification ended.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Outcome {
    /// Who it is. There is none unless the palm matched and no movement check failed.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Pick<Hand, 'id' | 'name' | 'side'> | undefined"))]
    pub matched: Option<Match>,
    /// -10 log10 of the share of strangers who would do as well.
    pub score: f32,
    pub threshold: f32,
    pub method: String,
    /// Whether the score means a false match rate. If not, nobody is `matched`.
    pub calibrated: bool,
    /// Whose hand it is like, by a method that is not calibrated. This verifies nothing.
    pub resembles: Option<String>,
    /// Each method's score, if the hand was enrolled with other methods than `palm`.
    pub scores: Vec<MethodScore>,
    pub liveness: Liveness,
    /// Why the movement check failed.
    pub fault: Option<Fault>,
}

enum Source {
    Camera(Box<Capture>),
    Stills(Option<Presentation>),
}

pub struct Attempt {
    source: Source,
    /// For one hand. A search raises it.
    threshold: Score,
    search: Option<Search>,
    decision: Option<Decision>,
    resembles: Option<String>,
    /// Whether that hand has no palm, so that resembling it is the most that its owner can do.
    resemblance_suffices: bool,
    scores: Vec<MethodScore>,
    /// The enrolment that the decision names.
    matched: Option<Enrolment>,
    movement_asked: bool,
}

impl Attempt {
    /// Without a capture, it takes stills.
    pub fn new(capture: Option<Capture>, threshold: Score) -> Self {
        let source = capture.map_or(Source::Stills(None), |capture| Source::Camera(Box::new(capture)));
        Self {
            source,
            threshold,
            search: None,
            decision: None,
            resembles: None,
            resemblance_suffices: false,
            scores: Vec::new(),
            matched: None,
            movement_asked: false,
        }
    }

    pub fn capture(&mut self) -> Result<&mut Capture> {
        match &mut self.source {
            Source::Camera(capture) => Ok(capture),
            Source::Stills(..) => Err(Error::Invalid("this attempt takes stills, not a camera".into())),
        }
    }

    pub fn add_still(&mut self, networks: &Networks, frame: &Frame) -> Result<()> {
        let Source::Stills(probe) = &mut self.source else {
            return Err(Error::Invalid("this attempt takes a camera, not stills".into()));
        };
        Presentation::extend(probe, Patch::usable(&Sample::new(frame, Input::Hand, Some(networks)))?);
        Ok(())
    }

    pub fn probe(&self) -> Result<&Presentation> {
        self.source.probe()
    }

    /// Compares the palm with the hands of one name.
    pub fn verify(&mut self, claimed: Vec<Enrolment>) -> Result<()> {
        self.decide(gallery::verify(self.probe()?, &claimed, self.threshold), claimed);
        Ok(())
    }

    /// Starts to look for the palm among all hands, and says which to [`offer`](Self::offer) first.
    pub fn search(&mut self, index: &Index) -> Result<Vec<Id>> {
        self.search = Some(index.search(self.probe()?, self.threshold));
        self.offer(Vec::new())
    }

    /// Says which enrolments to offer next. The search is over when there are none.
    pub fn offer(&mut self, enrolments: Vec<Enrolment>) -> Result<Vec<Id>> {
        let search = self.search.as_mut().ok_or_else(|| Error::Invalid("no search was started".into()))?;
        for enrolment in &enrolments {
            search.offer(self.source.probe()?, enrolment);
        }
        let (wanted, decision) = (search.wanted(), search.decision().clone());
        self.decide(decision, enrolments);
        Ok(wanted)
    }

    pub fn threshold(&self) -> Score {
        self.threshold
    }

    /// Takes the decision of other methods on `candidates`.
    pub fn accept(&mut self, ruling: Ruling, candidates: Vec<Enrolment>) {
        let calibrated = ruling.is_calibrated();
        let Ruling { mut decision, scores } = ruling;
        let like = decision.matched.take_if(|_| !calibrated);
        let is_like = |hand: &&Enrolment| like.as_ref().is_some_and(|like| like.id == hand.id);
        self.resemblance_suffices = candidates.iter().find(is_like).is_some_and(|hand| !hand.has_palm());
        self.resembles = like.map(|like| like.name.to_string());
        self.scores = scores;
        self.decide(decision, candidates);
    }

    fn decide(&mut self, decision: Decision, candidates: Vec<Enrolment>) {
        let named = |hand: &Enrolment| decision.matched.as_ref().is_some_and(|found| found.id == hand.id);
        self.matched = candidates.into_iter().chain(self.matched.take()).find(named);
        self.decision = Some(decision);
    }

    /// Starts the movement check if a camera saw a palm that matched, and says whether it did.
    pub fn check_movement(&mut self, random: &mut impl Rng) -> Result<bool> {
        if let (Source::Camera(capture), Some(enrolment)) = (&mut self.source, &self.matched) {
            self.movement_asked = true;
            capture.check_movement(enrolment.clone(), self.threshold, random)?;
        }
        Ok(self.movement_asked)
    }

    pub fn outcome(&self) -> Result<Outcome> {
        let decision = self.decision.as_ref().ok_or_else(|| Error::Invalid("nothing was compared yet".into()))?;
        let (liveness, fault) = match &self.source {
            Source::Camera(capture) if self.movement_asked => match capture.checked() {
                Some(Ok(())) => (Liveness::Checked, None),
                unfinished => (Liveness::Failed, Some(unfinished.and_then(|end| end.err()).unwrap_or(Fault::TooSlow))),
            },
            _ => (Liveness::NotChecked, None),
        };
        Ok(Outcome {
            matched: decision.matched.clone().filter(|_| fault.is_none()),
            score: decision.score.0,
            threshold: decision.threshold.0,
            method: self.scores.first().map_or("palm".into(), |first| first.method.clone()),
            calibrated: self.scores.first().is_none_or(|first| first.calibrated),
            resembles: self.resembles.clone(),
            scores: self.scores.clone(),
            liveness,
            fault,
        })
    }

    /// Whether the run of failed guesses ends. An owner who tries out an uncalibrated method is known by the others.
    pub fn clears_guesses(&self) -> bool {
        let passed = |it: &MethodScore| it.calibrated && Score(it.score) >= self.threshold;
        let is_known = |end: Outcome| end.matched.is_some() || !end.calibrated && end.scores.iter().any(passed);
        self.resemblance_suffices || self.outcome().is_ok_and(is_known)
    }

    /// The enrolment that was recognised, made anew from this attempt if it was of another release's encoder.
    pub fn renewed(&self) -> Option<Enrolment> {
        let mut enrolment = self.matched.clone().filter(|hand| self.is_by(hand))?;
        enrolment.renew(self.probe().ok()?, self.threshold).then_some(enrolment)
    }

    /// Adds this attempt's view to the enrolment that it was recognised as.
    pub fn add_room(&self, enrolment: &mut Enrolment) -> Result<()> {
        if !self.is_by(enrolment) {
            return Err(Error::Invalid("only the hand that was just recognised can add a room".into()));
        }
        enrolment.add_room(self.probe()?, self.threshold)
    }

    fn is_by(&self, enrolment: &Enrolment) -> bool {
        self.outcome().is_ok_and(|outcome| outcome.matched.is_some_and(|found| found.id == enrolment.id))
    }
}

impl Source {
    fn probe(&self) -> Result<&Presentation> {
        match self {
            Self::Camera(capture) => capture.probe(),
            Self::Stills(probe) => probe.as_ref(),
        }
        .ok_or(Error::NoHand)
    }
}
