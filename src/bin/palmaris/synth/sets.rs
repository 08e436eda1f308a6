//! `palmaris synth people` and `synth thermal`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use clap::value_parser;
use palmaris::frame::png;
use palmaris::synth::{Shot, Warmth};

use super::{Look, Participant, cannot_write};
use crate::context::in_parallel;

#[derive(clap::Args)]
struct Set {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How many people, with seeds from --person upwards
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u64).range(1..=100_000))]
    count: u64,
}

/// One person's picture in one visit.
struct Take<'a> {
    participant: &'a Participant<'a>,
    /// The visit's seed, and the picture's place in it from 1.
    visit: u64,
    number: u64,
    /// For its files' names.
    stem: String,
}

impl Set {
    /// `draw` saves a take's files, and gives its cells for the manifest's first `columns`.
    fn write(
        &self,
        look: &Look,
        [sessions, shots]: [u64; 2],
        columns: &str,
        draw: impl Fn(Take) -> anyhow::Result<String> + Sync,
    ) -> anyhow::Result<()> {
        // A manifest of real hands may have taken hours to make.
        let manifest = self.folder.join("manifest.csv");
        ensure!(!manifest.exists(), "{} exists: choose another folder, or delete this one", manifest.display());
        let seeds: Vec<u64> = (look.person.into()..).take(self.count as usize).collect();
        let rows = in_parallel("Drawing", &seeds, |&person| {
            let (participant, subject, mut rows) =
                (&look.participant(person), format!("{person:03}-{}", look.side()), String::new());
            for (session, number) in (1..=sessions).flat_map(|session| (1..=shots).map(move |shot| (session, shot))) {
                let visit = (u64::from(look.shot) << 44) ^ (person << 16) ^ (session << 8);
                let cells = draw(Take { participant, visit, number, stem: format!("{subject}-{session}-{number}") })?;
                rows += &format!("{cells},{subject},{session},synthetic\n");
            }
            anyhow::Ok(rows)
        });
        let rows: String = rows.into_iter().collect::<anyhow::Result<_>>()?;
        save(&manifest, format!("{columns},subject,session,device\n{rows}"))
    }
}

fn save(file: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    fs::create_dir_all(file.with_file_name(""))
        .and_then(|()| fs::write(file, bytes))
        .with_context(|| cannot_write(file))
}

/// A folder of people, with a manifest.csv for `eval`
#[derive(clap::Args)]
pub struct People {
    #[command(flatten)]
    set: Set,
    /// Visits by each person, each in its own room and light
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u64).range(1..=100))]
    sessions: u64,
    /// Pictures in each visit
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u64).range(1..=100))]
    shots: u64,
    /// Also write each picture's true silhouette to DIR/masks/
    #[arg(long)]
    masks: bool,
}

impl People {
    pub(super) fn write(&self, look: &Look) -> anyhow::Result<()> {
        self.set.write(look, [self.sessions, self.shots], "path", |Take { participant, visit, number, stem }| {
            let shot = look.posed(look.shot(visit + number, visit), (number - 1) as f32);
            let (rendering, name) = (participant.render(shot, number as f32), format!("{stem}.png"));
            save(&self.set.folder.join(&name), png(rendering.frame.pixels().clone()))?;
            if self.masks {
                save(&self.set.folder.join("masks").join(&name), png(rendering.mask.image().clone()))?;
            }
            Ok(name)
        })
    }
}

/// A folder of photos and thermal images of the backs of hands, with a manifest.csv and the true calibration.json
#[derive(clap::Args)]
pub struct Pairs {
    #[command(flatten)]
    set: Set,
    /// Visits by each person, each with the hand's warmth of that day
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u64).range(1..=100))]
    sessions: u64,
    /// Pairs in each visit
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u64).range(1..=100))]
    shots: u64,
    /// Make every finger as cold as the table
    #[arg(long)]
    cold: bool,
}

impl Pairs {
    pub(super) fn write(&self, look: &Look) -> anyhow::Result<()> {
        let shoot = |seed: u64| look.shot(seed, seed).on_table();
        let warmth = |day: u64, shot: &Shot| Warmth::new(day, look.shot.into(), shot);
        self.set.write(
            look,
            [self.sessions, self.shots],
            "path,thermal",
            |Take { participant, visit, number, stem }| {
                let shot = shoot(visit + number);
                let usual = warmth(visit, &shot);
                let cold = if self.cold { [1.0; 5] } else { usual.cold };
                let pair = participant.hand.render_pair(&shot, &Warmth { cold, ..usual });
                let [photo, thermal] = ["", "-thermal"].map(|end| format!("{stem}{end}.png"));
                save(&self.set.folder.join(&photo), png(pair.visible.frame.pixels().clone()))?;
                save(&self.set.folder.join(&thermal), png(pair.centikelvin()))?;
                Ok(format!("{photo},{thermal}"))
            },
        )?;
        save(&self.set.folder.join("calibration.json"), warmth(0, &shoot(0)).lens.to_json())
    }
}
