//! What is done with the features of a manifest's images, apart from scoring them.

use super::protocol::Labels;
use super::{Failure, Manifest};
use crate::Result;
use crate::methods::{Extracted, Extractor, Features, Models, Person, TrainedMethod};

impl Extractor {
    /// Trains every method on all the images of a manifest, which `extracted` follows row by row.
    pub fn train(&self, manifest: &Manifest, extracted: &[Extracted]) -> Result<Models> {
        let subjects = Labels::new(&manifest.entries, |entry| &entry.subject);
        let train = |(part, matcher)| {
            let mut people: Vec<Person<Features>> = vec![Vec::new(); subjects.names.len()];
            for (&subject, extracted) in subjects.of.iter().zip(extracted) {
                people[subject].extend(extracted.of(part));
            }
            TrainedMethod::train(matcher, &people, true)
        };
        let trained = self.matchers.iter().enumerate().map(train).collect::<Result<_>>();
        Ok(Models { trained: trained?, seen: extracted.iter().map(|extracted| extracted.digest).collect() })
    }

    /// One failure for each distinct reason that an image gave.
    pub fn failures(&self, path: &str, extracted: &Extracted) -> Vec<Failure> {
        self.group(path, &extracted.reasons())
    }

    pub(super) fn group(&self, path: &str, reasons: &[Option<String>]) -> Vec<Failure> {
        let mut failures: Vec<Failure> = Vec::new();
        for (matcher, reason) in self.matchers.iter().zip(reasons) {
            let Some(reason) = reason else { continue };
            match failures.iter_mut().find(|failure| failure.reason == *reason) {
                Some(failure) => failure.methods.push(matcher.name()),
                None => {
                    failures.push(Failure { path: path.into(), reason: reason.clone(), methods: vec![matcher.name()] })
                }
            }
        }
        failures
    }
}
