//! `palmaris enrol`, `verify` and `identify`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Context as _, ensure};
use palmaris::gallery::{self, Decision, Enrolment, Id, Name, Presentation, Ruling};
use palmaris::panel::Panel;
use serde_json::json;

use super::hand;
use super::store::GalleryFile;
use crate::context::{Context, Matching, decision, exit_code, in_parallel};
use crate::panel::{self, Choice, NOT_CALIBRATED};
use crate::thermal::{Pairs, Source};

const VERIFIED: [&str; 2] = ["Verified", "Not verified"];

#[derive(clap::Args)]
struct Attempt {
    /// One or more pictures of the same hand
    #[arg(required_unless_present = "thermal", value_name = "IMAGE")]
    images: Vec<PathBuf>,
    #[command(flatten)]
    matching: Matching,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    gallery: GalleryFile,
    #[command(flatten)]
    pairs: Pairs,
}

impl Attempt {
    fn panel(&self, enrolled_with: Option<&str>) -> anyhow::Result<Option<Panel>> {
        self.choice.panel(self.pairs.methods(&self.images, enrolled_with))
    }

    fn sources(&self) -> anyhow::Result<Vec<Source<'_>>> {
        self.pairs.sources(&self.images)
    }

    fn probe(&self, context: &Context) -> anyhow::Result<Presentation> {
        let (input, networks) = (self.matching.input, context.networks(self.matching.input)?);
        let read = |image: &Source| image.palm(input, networks).with_context(|| image.path.display().to_string());
        Ok(Presentation::from_stills(
            in_parallel("Reading", &self.sources()?, read).into_iter().collect::<Result<_, _>>()?,
        )?)
    }

    /// Decides between `hands` with other methods than `palm`, which may train on the `gallery`.
    fn rule(
        &self,
        panel: &Panel,
        hands: &[&Enrolment],
        gallery: &[Enrolment],
        context: &Context,
    ) -> anyhow::Result<Ruling> {
        let Matching { input, threshold } = self.matching;
        let (readings, palm) = panel::read(panel, &self.sources()?, input, context)?;
        let judge = panel.judge(&Vec::from_iter(gallery), context.networks(input)?)?;
        Ok(judge.decide(&readings, palm.as_ref(), hands, threshold)?)
    }

    fn report(&self, ruling: impl Into<Ruling>, words: [&str; 2]) -> ExitCode {
        let ruling: Ruling = ruling.into();
        let (Decision { matched, score, threshold }, calibrated) = (&ruling.decision, ruling.is_calibrated());
        let [yes, no] = if calibrated { words } else { ["Resembles", "No resemblance"] };
        let accepted = matched.as_ref().filter(|_| self.choice.can_match(calibrated));
        if self.gallery.json {
            let (id, name) = (accepted.map(|found| found.id), accepted.map(|found| &found.name));
            let resembles = matched.as_ref().filter(|_| !calibrated).map(|found| &found.name);
            let side = accepted.and_then(|found| found.side);
            let line = json!({
                "decision": decision(accepted.is_some()), "id": id, "name": name, "side": side, "resembles": resembles,
                "score": score, "threshold": threshold, "livenessChecked": false,
                "calibrated": calibrated, "scores": ruling.scores,
            });
            println!("{line}");
        } else {
            let verdict =
                matched.as_ref().map_or(no.into(), |found| format!("{yes} {} ({})", found.name, hand(found.side)));
            println!("{verdict}: score {:.1}, threshold {:.1}. Liveness was not checked.", score.0, threshold.0);
            print!("{}", panel::table(&ruling.scores));
            if !calibrated {
                println!("{NOT_CALIBRATED}");
            }
        }
        exit_code(accepted.is_some())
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
        let (name, Matching { input, threshold }) = (self.name, self.attempt.matching);
        let panel = self.attempt.panel(None)?;
        let (readings, probe) = match &panel {
            Some(panel) => panel::read(panel, &self.attempt.sources()?, input, context)?,
            None => (Vec::new(), Some(self.attempt.probe(context)?)),
        };
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|cause| anyhow::anyhow!("cannot make a random id: {cause}"))?;
        let now = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as u64;
        let id = Id::from_random(random);
        let enrolment = match &panel {
            Some(panel) => panel.enrol(id, name.clone(), now, &readings, probe.as_ref())?,
            None => Enrolment::new(id, name.clone(), now, probe.as_ref().context("no palm was read")?)?,
        };
        let (side, references) = (enrolment.side(), enrolment.references());
        let twin = self.attempt.gallery.update(|store| {
            let twin = probe.and_then(|probe| gallery::identify(&probe, &store.enrolments, threshold).matched);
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
        if panel.is_some_and(|panel| panel.reveals_picture()) {
            eprintln!("A picture of this hand can be rebuilt from the gallery: keep the file private.");
        }
        if self.attempt.gallery.json {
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
        let Attempt { gallery, matching: Matching { threshold, .. }, .. } = &self.attempt;
        // Other methods may train on other hands, so those are kept too.
        let store = gallery.read(|hand| hand.name == self.name || hand.methods().is_some())?;
        let claimed = store.named(&self.name)?;
        if let Some(panel) = self.attempt.panel(Panel::shared_by(&claimed))? {
            ensure!(!self.add_room, "only palm learns a room: add --method palm");
            let ruling = self.attempt.rule(&panel, &claimed, &store.enrolments, context)?;
            return Ok(self.attempt.report(ruling, VERIFIED));
        }
        let probe = self.attempt.probe(context)?;
        let decision = gallery::verify(&probe, claimed.iter().copied(), *threshold);
        let matched = claimed.iter().find(|hand| decision.matched.as_ref().is_some_and(|found| found.id == hand.id));
        if let Some(matched) = matched.filter(|hand| self.add_room || !hand.is_current()) {
            gallery.update(|store| {
                let enrolment = store.enrolments.iter_mut().find(|hand| hand.id == matched.id);
                let enrolment = enrolment.context("the hand was deleted meanwhile")?;
                if !enrolment.renew(&probe, *threshold) && self.add_room {
                    enrolment.add_room(&probe, *threshold)?;
                }
                Ok(())
            })?;
        }
        Ok(self.attempt.report(decision, VERIFIED))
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
        let store = self.attempt.gallery.read(|_| true)?;
        ensure!(!store.enrolments.is_empty(), "the gallery is empty: enrol a hand first");
        let (attempt, all) = (&self.attempt, &store.enrolments);
        let hands = Vec::from_iter(all);
        // A gallery of the backs of hands has nothing for `palm` to search.
        let enrolled_with = Panel::shared_by(&hands).filter(|_| !all.iter().any(Enrolment::has_palm));
        let ruling = match attempt.panel(enrolled_with)? {
            Some(panel) => attempt.rule(&panel, &hands, all, context)?,
            None => gallery::identify(&attempt.probe(context)?, all, attempt.matching.threshold).into(),
        };
        Ok(attempt.report(ruling, ["Identified", "Not recognised"]))
    }
}
