//! `palmaris enrol`, `verify` and `identify`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Context as _, ensure};
use palmaris::gallery::{self, Decision, Enrolment, Id, Name, Probe};
use serde_json::json;

use super::hand;
use super::store::Place;
use crate::context::{Context, Matching, exit_code, in_parallel, read_palm};

#[derive(clap::Args)]
struct Attempt {
    /// One or more pictures of the same palm
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    #[command(flatten)]
    matching: Matching,
    #[command(flatten)]
    place: Place,
}

impl Attempt {
    fn probe(&self, context: &Context) -> anyhow::Result<Probe> {
        let (input, networks) = (self.matching.input, context.networks(self.matching.input)?);
        let read = |path: &PathBuf| read_palm(path, input, networks).with_context(|| path.display().to_string());
        Ok(Probe::from_stills(in_parallel("Reading", &self.images, read).into_iter().collect::<Result<_, _>>()?)?)
    }

    fn report(&self, decision: &Decision, [yes, no]: [&str; 2]) -> ExitCode {
        let Decision { matched, score, threshold } = decision;
        if self.place.json {
            let verdict = if matched.is_some() { "match" } else { "no-match" };
            let (id, name) = (matched.as_ref().map(|found| found.id), matched.as_ref().map(|found| &found.name));
            let side = matched.as_ref().and_then(|found| found.side);
            let line = json!({
                "decision": verdict, "id": id, "name": name, "side": side,
                "score": score, "threshold": threshold, "livenessChecked": false,
            });
            println!("{line}");
        } else {
            let verdict =
                matched.as_ref().map_or(no.into(), |found| format!("{yes} {} ({})", found.name, hand(found.side)));
            println!("{verdict}: score {:.1}, threshold {:.1}. Liveness was not checked.", score.0, threshold.0);
        }
        exit_code(matched.is_some())
    }
}

/// Add a hand to the gallery. A name can have both hands
#[derive(clap::Args)]
pub struct Enrol {
    #[arg(value_parser = Name::new)]
    name: Name,
    #[command(flatten)]
    attempt: Attempt,
}

impl Enrol {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let (name, threshold, probe) = (self.name, self.attempt.matching.threshold, self.attempt.probe(context)?);
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|cause| anyhow::anyhow!("cannot make a random id: {cause}"))?;
        let now = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as u64;
        let (id, side) = (Id::from_random(random), probe.side());
        let enrolment = Enrolment::new(id, name.clone(), now, &probe)?;
        let references = enrolment.references();
        let twin = self.attempt.place.update(|store| {
            let twin = gallery::identify(&probe, &store.enrolments, threshold).matched;
            let taken = store.enrolments.iter().any(|known| known.name == name && known.side() == side)
                || twin.as_ref().is_some_and(|twin| twin.name == name);
            ensure!(
                !taken,
                "\"{name}\" already has this {}: add to it with `verify --add-room`, or delete it",
                hand(side)
            );
            store.enrolments.push(enrolment);
            Ok(twin.map(|twin| twin.name))
        })?;
        if self.attempt.place.json {
            println!(
                "{}",
                json!({ "id": id, "name": name, "side": side, "references": references, "alsoEnrolledAs": twin })
            );
        } else {
            let twin = twin.map(|twin| format!(" This hand is also enrolled as {twin}.")).unwrap_or_default();
            println!("Enrolled {name} ({}).{twin}", hand(side));
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Check that a hand is the one enrolled under a name
#[derive(clap::Args)]
pub struct Verify {
    #[arg(value_parser = Name::new)]
    name: Name,
    #[command(flatten)]
    attempt: Attempt,
    /// If it is, keep this view too, so that its room and camera are recognised more easily
    #[arg(long)]
    add_room: bool,
}

impl Verify {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let Attempt { place, matching: Matching { threshold, .. }, .. } = &self.attempt;
        let store = place.read()?;
        let claimed = store.named(&self.name)?;
        let probe = self.attempt.probe(context)?;
        let decision = gallery::verify(&probe, claimed.iter().copied(), *threshold);
        let matched = claimed.iter().find(|hand| decision.matched.as_ref().is_some_and(|found| found.id == hand.id));
        if let Some(matched) = matched.filter(|hand| self.add_room || !hand.is_current()) {
            place.update(|store| {
                let enrolment = store.enrolments.iter_mut().find(|hand| hand.id == matched.id);
                let enrolment = enrolment.context("the hand was deleted meanwhile")?;
                if !enrolment.renew(&probe, *threshold) && self.add_room {
                    enrolment.add_room(&probe, *threshold)?;
                }
                Ok(())
            })?;
        }
        Ok(self.attempt.report(&decision, ["Verified", "Not verified"]))
    }
}

/// Find whose hand this is
#[derive(clap::Args)]
pub struct Identify {
    #[command(flatten)]
    attempt: Attempt,
}

impl Identify {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let store = self.attempt.place.read()?;
        ensure!(!store.enrolments.is_empty(), "the gallery is empty: enrol a hand first");
        let decision =
            gallery::identify(&self.attempt.probe(context)?, &store.enrolments, self.attempt.matching.threshold);
        Ok(self.attempt.report(&decision, ["Identified", "Not recognised"]))
    }
}
