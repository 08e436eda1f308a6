//! A method's or a fusion's scores, probe by probe. They are fused when they are read, so only the parts' are kept.

use super::Evaluation;
use crate::score::fusion::{Fuser, Fusion};

/// A probe against one template.
#[derive(Debug, Clone, Copy)]
pub(super) struct Comparison {
    pub slot: usize,
    pub subject: usize,
    pub person: usize,
    pub score: f32,
}

/// A probe against one gallery.
#[derive(Debug, Clone)]
pub(super) struct Search {
    pub probe: usize,
    pub gallery: usize,
    pub subject: usize,
    pub person: usize,
    pub comparisons: Vec<Comparison>,
}

impl Search {
    pub fn genuine(&self) -> impl Iterator<Item = &Comparison> {
        self.comparisons.iter().filter(|comparison| comparison.subject == self.subject)
    }

    pub fn impostors(&self) -> impl Iterator<Item = &Comparison> {
        self.comparisons.iter().filter(|comparison| comparison.subject != self.subject)
    }

    /// The best score of the probe's own subject, and its rank among subjects from 1. A tie counts against it.
    pub fn mate(&self) -> Option<(f32, usize)> {
        let own = self.genuine().map(|comparison| comparison.score).reduce(f32::max)?;
        let mut ahead: Vec<usize> =
            self.impostors().filter(|other| other.score >= own).map(|other| other.subject).collect();
        ahead.sort_unstable();
        ahead.dedup();
        Some((own, ahead.len() + 1))
    }
}

/// Searches that can be gone through more than once.
pub(super) trait Searches: Iterator<Item = Search> + Clone {}

impl<T: Iterator<Item = Search> + Clone> Searches for T {}

/// Some of an evaluation's methods under one fusion.
pub(super) struct View<'a> {
    pub evaluation: &'a Evaluation,
    pub parts: Vec<usize>,
    /// By gallery.
    pub fusers: Vec<Fuser>,
}

impl<'a> View<'a> {
    pub fn new(evaluation: &'a Evaluation, parts: Vec<usize>, fusion: Fusion) -> Self {
        let fusers = evaluation.enrolled.iter().map(|gallery| {
            let spread =
                |&part: &usize| gallery[part].trained.as_ref().map(|trained| trained.spread).unwrap_or_default();
            fusion.fitted(parts.iter().map(spread).collect())
        });
        Self { evaluation, fusers: fusers.collect(), parts }
    }

    /// None if any of the methods failed on the probe.
    pub fn search(&self, gallery: usize, probe: usize) -> Option<Search> {
        let plan = &self.evaluation.plan;
        let kept = self.evaluation.scored[probe].as_ref()?.similarities.get(gallery)?;
        let rows = self.parts.iter().map(|&part| kept[part].as_deref()).collect::<Option<Vec<_>>>()?;
        let (candidates, fused) = (plan.candidates(probe), self.fusers[gallery].fuse_rows(&rows));
        let mut comparisons = Vec::with_capacity(candidates.len());
        for (slot, score) in candidates.into_iter().zip(fused) {
            if !score.is_nan() {
                let (subject, person) = (plan.subjects.of[plan.slots[slot]], plan.people.of[plan.slots[slot]]);
                comparisons.push(Comparison { slot, subject, person, score });
            }
        }
        Some(Search { probe, gallery, subject: plan.subjects.of[probe], person: plan.people.of[probe], comparisons })
    }

    /// The searches of the galleries and probes that `wanted` picks.
    pub fn some(&self, wanted: impl Fn(usize, usize) -> bool + Clone) -> impl Searches {
        let probes = &self.evaluation.plan.probes;
        let all = (0..self.fusers.len()).flat_map(move |gallery| probes.iter().map(move |&probe| (gallery, probe)));
        all.filter(move |&(gallery, probe)| wanted(gallery, probe))
            .filter_map(|(gallery, probe)| self.search(gallery, probe))
    }

    pub fn all(&self) -> impl Searches {
        self.some(|_, _| true)
    }
}
