//! Everything that an evaluation found.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::searches::View;
use super::studies::Studies;
use super::{Evaluation, Failure, Protocol, Rates, Scored, Settings};
use crate::methods::{MethodSpec, Models};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    /// A map by name, in the order asked for.
    #[serde(serialize_with = "by_name")]
    pub methods: Vec<MethodReport>,
    pub settings: Settings,
    pub images: usize,
    pub subjects: usize,
    pub references: usize,
    pub probes: usize,
    /// Such probes flatter a method. Missing if no probe has a session.
    pub probes_sharing_a_session: Option<usize>,
    /// What to know when reading the rates.
    pub notes: Vec<String>,
    pub bad_rows: usize,
    pub failures: Vec<Failure>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MethodReport {
    pub name: String,
    /// Over the comparisons that could be made.
    #[serde(flatten)]
    pub rates: Rates,
    /// The share of images that gave no features.
    pub fta: f64,
    /// The share of enrolments that gave no template.
    pub fte: f64,
    /// Rank-1 if every search that those failures prevented counts as a miss.
    pub rank1_with_failures: Option<f64>,
    pub times: Times,
    #[serde(flatten)]
    pub studies: Studies,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Times {
    /// For one image, without reading its file.
    pub extract_ms: f64,
    /// For all training and enrolment.
    pub train_ms: f64,
    /// For one probe against one template.
    pub compare_ms: f64,
}

fn by_name<S: serde::Serializer>(methods: &[MethodReport], out: S) -> std::result::Result<S::Ok, S::Error> {
    out.collect_map(methods.iter().map(|method| (&method.name, method)))
}

impl Evaluation {
    pub fn report(&self) -> Result<Report> {
        if !self.is_prepared() {
            return Err(Error::Invalid("the evaluation has not finished training".into()));
        }
        self.expect(&self.plan.probes)?;
        let mut failures = self.manifest.bad_rows.clone();
        for (entry, scored) in self.entries().iter().zip(&self.scored) {
            failures.extend(scored.iter().flat_map(|scored| self.extractor.group(&entry.path, &scored.reasons)));
        }
        Ok(Report {
            methods: self.specs.iter().map(|spec| self.method_report(spec)).collect(),
            settings: self.settings.clone(),
            images: self.used().count(),
            subjects: self.plan.subjects.names.len(),
            references: self.references().len(),
            probes: self.plan.probes.len(),
            probes_sharing_a_session: self.sharing_a_session(),
            notes: self.notes(),
            bad_rows: self.manifest.bad_rows.len(),
            failures,
        })
    }

    /// What was trained on the references, in the first gallery, for use on other images.
    pub fn models(&self) -> Models {
        let trained = self.enrolled[0].iter().filter_map(|enrolled| enrolled.trained.clone().ok()).collect();
        let seen =
            self.plan.galleries[0].iter().flatten().filter_map(|&image| Some(self.scored[image].as_ref()?.digest));
        self.given.clone().unwrap_or_else(|| Models { trained, seen: seen.collect() })
    }

    pub(super) fn view(&self, spec: &MethodSpec) -> View<'_> {
        View::new(self, self.extractor.parts(spec), spec.fusion())
    }

    fn used(&self) -> impl Iterator<Item = &Scored> {
        self.scored.iter().flatten()
    }

    fn method_report(&self, spec: &MethodSpec) -> MethodReport {
        let view = self.view(spec);
        let rates = Rates::new(view.all(), &self.settings);
        let failed = self.used().filter(|scored| view.parts.iter().any(|&part| scored.reasons[part].is_some()));
        let (mut enrolments, mut unenrolled, mut planned) = (0, 0, 0);
        for (slots, enrolled) in self.plan.galleries.iter().zip(&self.enrolled) {
            for slot in (0..slots.len()).filter(|&slot| !slots[slot].is_empty()) {
                enrolments += 1;
                unenrolled += u32::from(view.parts.iter().any(|&part| enrolled[part].templates[slot].is_none()));
            }
            let mated = |&&probe: &&usize| self.plan.own_slots(probe).any(|slot| !slots[slot].is_empty());
            planned += self.plan.probes.iter().filter(mated).count();
        }
        MethodReport {
            name: spec.name(),
            fta: failed.count() as f64 / self.used().count() as f64,
            fte: f64::from(unenrolled) / f64::from(enrolments.max(1)),
            rank1_with_failures: rates.brief.rank1.map(|rank1| rank1 * rates.searches as f64 / planned as f64),
            times: self.times(&view.parts, rates.genuine + rates.impostor),
            studies: Studies::new(&view, spec.fusion()),
            rates,
        }
    }

    fn times(&self, parts: &[usize], comparisons: u64) -> Times {
        let mut times = Times::default();
        for &part in parts {
            let total =
                |kind: usize| self.used().map(|scored| 1e3 * f64::from(scored.seconds[part][kind])).sum::<f64>();
            times.extract_ms += total(0) / self.used().count() as f64;
            times.compare_ms += total(1) / comparisons.max(1) as f64;
            times.train_ms += self.enrolled.iter().map(|gallery| 1e3 * f64::from(gallery[part].seconds)).sum::<f64>();
        }
        times
    }

    fn sharing_a_session(&self) -> Option<usize> {
        let visit = |image: usize| (self.plan.subjects.of[image], &self.entries()[image].session);
        let mut references = HashMap::new();
        self.references().into_iter().for_each(|image| *references.entry(visit(image)).or_insert(0) += 1);
        // With all pairs, a probe is itself one of the references.
        let itself = i32::from(self.settings.protocol == Protocol::Pairs);
        let dated: Vec<_> =
            self.plan.probes.iter().map(|&probe| visit(probe)).filter(|visit| !visit.1.is_empty()).collect();
        let sharing = dated.iter().filter(|visit| references.get(*visit).is_some_and(|&count| count > itself));
        (!dated.is_empty()).then(|| sharing.count())
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (matcher, part) in self.extractor.matchers.iter().zip(0..) {
            let error = self.enrolled.iter().find_map(|gallery| gallery[part].trained.as_ref().err());
            notes.extend(error.map(|error| format!("{} could not be trained: {error}.", matcher.name())));
        }
        let mut digests = HashSet::new();
        let is_copy = |&(_, scored): &(_, &Option<Scored>)| {
            scored.as_ref().is_some_and(|it| it.digest != 0 && !digests.insert(it.digest))
        };
        let copies: Vec<_> = self.entries().iter().zip(&self.scored).filter(is_copy).collect();
        if let [(first, _), ..] = copies[..] {
            let (count, path) = (copies.len(), &first.path);
            notes.push(format!(
                "Images with the same pixels as an earlier one distort the rates. There are {count}, first {path}."
            ));
        }
        if let Some(count) = self.settings.impostors.filter(|_| self.plan.is_sampled()) {
            notes.push(format!(
                "Each probe met {count} sampled impostors, so ranks and open-set rates are among those."
            ));
        }
        let untrained_weights = |spec: &&MethodSpec| {
            let unseen =
                |&part: &usize| self.enrolled[0][part].trained.as_ref().is_ok_and(|it| it.spread.genuine.count == 0);
            spec.is_fusion() && self.extractor.parts(spec).iter().any(unseen)
        };
        if let Some(spec) = self.specs.iter().find(untrained_weights) {
            notes.push(format!("Training had one image of each subject, so {} could not learn weights.", spec.name()));
        }
        notes
    }
}

impl Report {
    /// What was evaluated, in a sentence or two.
    pub fn summary(&self) -> String {
        let Self { images, subjects, references, probes, .. } = self;
        let sessions = match self.probes_sharing_a_session {
            Some(count) => format!("{count} probes share a session with a reference"),
            None => "Sessions are not given, so probes may share one with a reference".into(),
        };
        format!("{images} images of {subjects} subjects: {references} references and {probes} probes. {sessions}.")
    }
}
