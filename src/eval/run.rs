//! An evaluation, step by step: take the references, train and enrol, then score each probe and forget its features.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::protocol::Plan;
use super::{Entry, Manifest, Protocol, Settings};
use crate::methods::{Clock, Extracted, Extractor, Features, MethodSpec, Models, Person, Template, TrainedMethod};
use crate::{Error, Result, parallel};

/// Images or templates in one step: enough to fill the cores, and few enough for a quick cancel.
const BATCH: usize = 64;

/// Scores are kept at four bytes each, so this is 8 GB.
const MAX_SCORES: u64 = 2_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    References,
    Training,
    Probes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Progress {
    pub phase: Phase,
    pub done: usize,
    pub total: usize,
}

/// What is kept of one image. It can be made in one worker and added in another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    image: usize,
    pub(super) digest: u64,
    /// For each method, why it failed on the image.
    pub(super) reasons: Vec<Option<String>>,
    /// For each method, the seconds spent on extracting and on comparing.
    pub(super) seconds: Vec<[f32; 2]>,
    /// For each gallery and method, a similarity for each candidate; NaN where it has no template.
    pub(super) similarities: Vec<Vec<Option<Vec<f32>>>>,
}

/// One method in one gallery.
pub(super) struct Enrolled {
    pub trained: Result<TrainedMethod>,
    pub templates: Vec<Option<Template>>,
    pub seconds: f32,
}

enum Task {
    Train {
        gallery: usize,
        part: usize,
    },
    Enrol {
        gallery: usize,
        part: usize,
        slots: Range<usize>,
    },
    /// With all pairs, the references are the probes too.
    Score(Range<usize>),
}

/// An evaluation under way.
///
/// 1. [`add_reference`](Self::add_reference) for each of [`references`](Self::references), in any order.
/// 2. [`prepare`](Self::prepare) until it returns `None`.
/// 3. [`score`](Self::score) and [`add_scores`](Self::add_scores) for each of [`probes`](Self::probes), in any order.
/// 4. [`report`](Self::report).
///
/// Nothing can be learnt from a probe, because none is taken until all training is done.
pub struct Evaluation {
    pub(super) manifest: Manifest,
    pub(super) settings: Settings,
    pub(super) specs: Vec<MethodSpec>,
    pub(super) extractor: Extractor,
    pub(super) plan: Plan,
    pub(super) given: Option<Models>,
    /// By gallery and method.
    pub(super) enrolled: Vec<Vec<Enrolled>>,
    /// By image.
    pub(super) scored: Vec<Option<Scored>>,
    held: Vec<Option<Extracted>>,
    trained_on: HashSet<u64>,
    tasks: VecDeque<Task>,
    task_count: usize,
}

impl Evaluation {
    /// Without `models`, methods and fusions are trained on the references, as in the papers.
    pub fn new(
        manifest: Manifest,
        specs: Vec<MethodSpec>,
        settings: Settings,
        models: Option<Models>,
        clock: Clock,
    ) -> Result<Self> {
        let plan = Plan::new(&manifest.entries, &settings)?;
        let extractor = Extractor::new(&specs, clock);
        let all_pairs = settings.protocol == Protocol::Pairs;
        for spec in specs.iter().filter(|spec| spec.needs_training()) {
            match &models {
                Some(models) => spec.parts().iter().try_for_each(|part| models.get(part).map(drop))?,
                None if all_pairs => {
                    let name = spec.name();
                    return Err(Error::Invalid(format!(
                        "with all pairs every image is a probe, so {name} needs a model trained on other people"
                    )));
                }
                None => {}
            }
        }
        if let Some(fmr) = settings.fmrs.iter().find(|fmr| !(0.0..=1.0).contains(*fmr)) {
            return Err(Error::Invalid(format!("{fmr} is not a false match rate: give a fraction, such as 0.001")));
        }
        let subjects = plan.subjects.names.len();
        if let Some(size) = settings.populations.iter().find(|size| !(2..=subjects).contains(*size)) {
            return Err(Error::Invalid(format!(
                "a population cannot be {size}: it is from 2 to the {subjects} subjects"
            )));
        }
        let batches = |count: usize| (0..count).step_by(BATCH).map(move |start| start..count.min(start + BATCH));
        let mut tasks = VecDeque::new();
        for gallery in 0..plan.galleries.len() {
            for part in 0..extractor.matchers.len() {
                tasks.push_back(Task::Train { gallery, part });
                tasks.extend(batches(plan.slots.len()).map(|slots| Task::Enrol { gallery, part, slots }));
            }
        }
        let images = manifest.entries.len();
        tasks.extend(batches(if all_pairs { images } else { 0 }).map(Task::Score));
        let evaluation = Self {
            enrolled: plan.galleries.iter().map(|_| Vec::new()).collect(),
            scored: vec![None; images],
            held: vec![None; images],
            trained_on: models.iter().flat_map(|models| &models.seen).copied().filter(|&seen| seen != 0).collect(),
            given: models,
            task_count: tasks.len(),
            tasks,
            manifest,
            settings,
            specs,
            extractor,
            plan,
        };
        match evaluation.comparisons() * evaluation.extractor.matchers.len() as u64 {
            0..=MAX_SCORES => Ok(evaluation),
            scores => Err(Error::Invalid(format!(
                "that would be {scores} scores, and the limit is {MAX_SCORES}: sample the impostors"
            ))),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.manifest.entries
    }

    pub fn extractor(&self) -> &Extractor {
        &self.extractor
    }

    /// The entries whose features are needed first.
    pub fn references(&self) -> Vec<usize> {
        self.plan.references()
    }

    /// The entries whose features are needed after training. No entry is asked for twice.
    pub fn probes(&self) -> &[usize] {
        if self.settings.protocol == Protocol::Pairs { &[] } else { &self.plan.probes }
    }

    /// About how many times each method compares a probe with a template, for an estimate of the time.
    pub fn comparisons(&self) -> u64 {
        let Plan { probes, galleries, .. } = &self.plan;
        [probes.len(), galleries.len(), self.plan.candidates(probes[0]).len()]
            .iter()
            .map(|&count| count as u64)
            .product()
    }

    pub fn add_reference(&mut self, image: usize, extracted: Extracted) -> Result<()> {
        if self.tasks.len() < self.task_count || image >= self.held.len() || self.probes().binary_search(&image).is_ok()
        {
            return Err(Error::Invalid(format!("entry {image} is not a reference that the evaluation is waiting for")));
        }
        self.scored[image] = Some(Scored::new(image, &extracted));
        self.held[image] = Some(extracted);
        Ok(())
    }

    /// Does the next piece of training or enrolment, or returns `None` when there is none left.
    pub fn prepare(&mut self) -> Result<Option<Progress>> {
        if self.tasks.len() == self.task_count {
            self.expect(&self.references())?;
        }
        match self.tasks.pop_front() {
            Some(Task::Train { gallery, part }) => {
                let (trained, seconds) = self.extractor.timed(|| self.train(gallery, part));
                self.enrolled[gallery].push(Enrolled { trained, templates: Vec::new(), seconds });
            }
            Some(Task::Enrol { gallery, part, slots }) => {
                let (templates, seconds) = self.extractor.timed(|| {
                    parallel::map(&self.plan.galleries[gallery][slots], |images| {
                        let TrainedMethod { matcher, model, .. } =
                            self.enrolled[gallery][part].trained.as_ref().ok()?;
                        matcher.reduce_and_enrol(model, &self.features(images, part)).ok()
                    })
                });
                self.enrolled[gallery][part].templates.extend(templates);
                self.enrolled[gallery][part].seconds += seconds;
            }
            Some(Task::Score(images)) => {
                let score = |&image: &usize| self.held[image].as_ref().map(|held| self.compare(image, held));
                for scored in parallel::map(&images.collect::<Vec<_>>(), score).into_iter().flatten() {
                    self.add_scores(scored)?;
                }
            }
            None => {
                self.held = Vec::new();
                return Ok(None);
            }
        }
        Ok(Some(Progress { phase: Phase::Training, done: self.task_count - self.tasks.len(), total: self.task_count }))
    }

    fn features(&self, images: &[usize], part: usize) -> Person<'_, Features> {
        images.iter().filter_map(|&image| self.held[image].as_ref()?.of(part)).collect()
    }

    fn train(&self, gallery: usize, part: usize) -> Result<TrainedMethod> {
        let matcher = &self.extractor.matchers[part];
        if let Some(trained) = self.given.as_ref().and_then(|models| models.get(matcher).ok()) {
            return Ok(trained.clone());
        }
        let people: Vec<_> = self.plan.galleries[gallery].iter().map(|images| self.features(images, part)).collect();
        let fused = self.specs.iter().any(|spec| spec.is_fusion() && self.extractor.parts(spec).contains(&part));
        TrainedMethod::train(matcher, &people, fused)
    }

    /// Compares a probe with the templates. Workers that were given the same references can share this work.
    pub fn score(&self, image: usize, extracted: &Extracted) -> Result<Scored> {
        if !self.tasks.is_empty() || self.probes().binary_search(&image).is_err() {
            return Err(Error::Invalid(format!("entry {image} is not a probe that the evaluation is waiting for")));
        }
        Ok(self.compare(image, extracted))
    }

    fn compare(&self, image: usize, extracted: &Extracted) -> Scored {
        let mut scored = Scored::new(image, extracted);
        let candidates = self.plan.candidates(image);
        for gallery in &self.enrolled {
            let compare = |(part, enrolled): (usize, &Enrolled)| {
                let TrainedMethod { matcher, model, .. } = enrolled.trained.as_ref().ok()?;
                let probe = matcher.reduce(model, extracted.of(part)?);
                let probe = probe.map_err(|error| scored.reasons[part] = Some(error.to_string())).ok()?;
                let templates = candidates.iter().map(|&slot| enrolled.templates[slot].as_ref());
                let similarity = |template| matcher.similarity(model, template, &probe);
                let (row, seconds) =
                    self.extractor.timed(|| templates.map(|known| known.map_or(f32::NAN, similarity)).collect());
                scored.seconds[part][1] += seconds;
                Some(row)
            };
            let rows = gallery.iter().enumerate().map(compare).collect();
            scored.similarities.push(rows);
        }
        scored
    }

    pub fn add_scores(&mut self, scored: Scored) -> Result<()> {
        let (image, parts) = (scored.image, self.extractor.matchers.len());
        let fits = |rows: &Vec<Option<Vec<f32>>>| {
            rows.len() == parts && rows.iter().flatten().all(|row| row.len() == self.plan.candidates(image).len())
        };
        if self.plan.probes.binary_search(&image).is_err()
            || [scored.reasons.len(), scored.seconds.len(), scored.similarities.len()]
                != [parts, parts, self.enrolled.len()]
            || !scored.similarities.iter().all(fits)
        {
            return Err(Error::Invalid("these scores belong to another evaluation".into()));
        }
        if self.trained_on.contains(&scored.digest) {
            let path = &self.entries()[image].path;
            return Err(Error::Invalid(format!("the model was trained on the probe {path}: train it on other images")));
        }
        self.scored[image] = Some(scored);
        Ok(())
    }

    pub(super) fn expect(&self, images: &[usize]) -> Result<()> {
        match images.iter().find(|&&image| self.scored[image].is_none()) {
            Some(&image) => {
                Err(Error::Invalid(format!("the evaluation is still waiting for {}", self.entries()[image].path)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn is_prepared(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Takes every step, on all cores. `extract` is called once for each image.
    pub fn run(
        &mut self,
        extract: impl Fn(&Entry, &Extractor) -> Extracted + Sync,
        mut tell: impl FnMut(Progress),
    ) -> Result<()> {
        let references = self.references();
        for (batch, images) in references.chunks(BATCH).enumerate() {
            tell(Progress { phase: Phase::References, done: batch * BATCH, total: references.len() });
            let extracted = parallel::map(images, |&image| extract(&self.entries()[image], &self.extractor));
            images.iter().zip(extracted).try_for_each(|(&image, extracted)| self.add_reference(image, extracted))?;
        }
        while let Some(progress) = self.prepare()? {
            tell(progress);
        }
        let probes = self.probes().to_vec();
        for (batch, images) in probes.chunks(BATCH).enumerate() {
            tell(Progress { phase: Phase::Probes, done: batch * BATCH, total: probes.len() });
            let score = |&image: &usize| self.compare(image, &extract(&self.entries()[image], &self.extractor));
            parallel::map(images, score).into_iter().try_for_each(|scored| self.add_scores(scored))?;
        }
        Ok(())
    }
}

impl Scored {
    fn new(image: usize, extracted: &Extracted) -> Self {
        let seconds = extracted.seconds.iter().map(|&seconds| [seconds, 0.0]).collect();
        Self { image, digest: extracted.digest, reasons: extracted.reasons(), seconds, similarities: Vec::new() }
    }
}
