//! What methods and their fusion learn, and the file that keeps it.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::matcher::{load, save};
use super::{Features, Matcher, Model, Person};
use crate::score::fusion::ScoreStatistics;
use crate::{Error, Result};

/// Enough people for the mean and variance of their scores: 200 give 400 genuine scores.
const SPREAD_PEOPLE: usize = 200;
/// How many other people each held-out image is compared with.
const SPREAD_IMPOSTORS: usize = 60;

/// What one method learnt.
#[derive(Clone)]
pub struct TrainedMethod {
    pub matcher: Matcher,
    pub model: Model,
    pub spread: ScoreStatistics,
}

impl TrainedMethod {
    /// Trains the method. Its spread, which only fusion needs, is measured on request and is otherwise empty.
    pub fn train(matcher: &Matcher, people: &[Person<Features>], with_spread: bool) -> Result<Self> {
        let people: Vec<_> = people.iter().filter(|person| !person.is_empty()).cloned().collect();
        if people.len() < 2 && (with_spread || matcher.needs_training()) {
            let name = matcher.name();
            return Err(Error::Invalid(format!("training {name} needs usable images of at least two people")));
        }
        let mut trained =
            Self { matcher: matcher.clone(), model: matcher.train(&people)?, spread: ScoreStatistics::default() };
        if with_spread {
            let some: Vec<_> = people.iter().step_by(people.len().div_ceil(SPREAD_PEOPLE)).cloned().collect();
            for first in [true, false] {
                trained.hold_out(&some, first)?;
            }
        }
        Ok(trained)
    }

    /// Scores each person's first or last image against a model and templates made without it. A model scores the
    /// images that it was trained on far better than any probe, which would make fusion trust it too much.
    fn hold_out(&mut self, people: &[Person<Features>], first: bool) -> Result<()> {
        let matcher = &self.matcher;
        let (held, kept): (Vec<_>, Vec<_>) = people
            .iter()
            .map(|person| match (&person[..], first) {
                ([held, kept @ ..], true) | ([kept @ .., held], false) if !kept.is_empty() => (*held, kept.to_vec()),
                _ => (person[0], person.clone()),
            })
            .unzip();
        // Some methods cannot learn from the one image of each person that may be left.
        let model = matcher.train(&kept).unwrap_or_else(|_| self.model.clone());
        let templates = crate::parallel::map(&kept, |references| matcher.reduce_and_enrol(&model, references));
        let templates = templates.into_iter().collect::<Result<Vec<_>>>()?;
        let scores = crate::parallel::map(&(0..people.len()).collect::<Vec<_>>(), |&person| {
            let probe = matcher.reduce(&model, held[person])?;
            let offsets = usize::from(people[person].len() < 2)..people.len().min(SPREAD_IMPOSTORS + 1);
            let score = |offset| matcher.similarity(&model, &templates[(person + offset) % people.len()], &probe);
            Ok(offsets.map(|offset| (score(offset), offset == 0)).collect::<Vec<_>>())
        });
        for (score, genuine) in scores.into_iter().collect::<Result<Vec<_>>>()?.concat() {
            self.spread.add(score, genuine);
        }
        Ok(())
    }
}

/// What several methods learnt: a model file.
#[derive(Clone, Default)]
pub struct Models {
    pub trained: Vec<TrainedMethod>,
    /// The digest of each training image, by which an evaluation refuses to probe with one.
    pub seen: Vec<u64>,
}

const FORMAT: &str = "palmaris model 1";

#[derive(Clone, Serialize, Deserialize)]
struct File {
    format: String,
    methods: Vec<(String, ByteBuf, ScoreStatistics)>,
    seen: Vec<u64>,
}

impl Models {
    pub fn get(&self, matcher: &Matcher) -> Result<&TrainedMethod> {
        let wanted = matcher.name();
        self.trained.iter().find(|trained| trained.matcher.name() == wanted).ok_or_else(|| {
            let names: Vec<_> = self.trained.iter().map(|trained| trained.matcher.name()).collect();
            Error::Invalid(format!("the model is for {}: train one for {wanted}", names.join(", ")))
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let saved = |TrainedMethod { matcher, model, spread }: &TrainedMethod| {
            (matcher.name(), matcher.save_model(model).into(), *spread)
        };
        save(&File {
            format: FORMAT.into(),
            methods: self.trained.iter().map(saved).collect(),
            seen: self.seen.clone(),
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file: File = load(bytes, "the model, which should come from `palmaris train` or the Lab")?;
        if file.format != FORMAT {
            return Err(Error::Invalid("the model is of another version of Palmaris: train it again".into()));
        }
        let loaded = |(name, model, spread): (String, ByteBuf, ScoreStatistics)| {
            let matcher = Matcher::named(&name)?;
            Ok(TrainedMethod { model: matcher.load_model(&model)?, matcher, spread })
        };
        Ok(Self { trained: file.methods.into_iter().map(loaded).collect::<Result<_>>()?, seen: file.seen })
    }
}
