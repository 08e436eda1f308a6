//! `palmaris synth thermal`

use std::path::PathBuf;

use anyhow::{Context as _, ensure};
use clap::value_parser;
use palmaris::hand::Side;
use palmaris::synth::{Person, Shot, Warmth};

use crate::context::in_parallel;

/// A folder of photos and thermal images of the backs of hands, with a manifest.csv and the true calibration.json
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How many people, with seeds from --person upwards
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u64).range(1..=100_000))]
    count: u64,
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

/// `rig` is the seed of the second lens, and `shoot` gives the shot with a seed.
pub fn run(
    arguments: Arguments,
    first: u64,
    side: Side,
    rig: u64,
    shoot: impl Fn(u64) -> Shot + Sync,
) -> anyhow::Result<()> {
    let Arguments { folder, count, sessions, shots, cold } = arguments;
    let write = || {
        let manifest = folder.join("manifest.csv");
        ensure!(!manifest.exists(), "it already has a manifest.csv: choose another folder, or delete this one");
        std::fs::create_dir_all(&folder)?;
        let rows = in_parallel("Drawing", &(first..first + count).collect::<Vec<_>>(), |&person| {
            let (hand, subject, mut rows) =
                (Person::new(person).hand(side), format!("{person:03}-{side}"), String::new());
            for (session, number) in (1..=sessions).flat_map(|session| (1..=shots).map(move |shot| (session, shot))) {
                let day = (rig << 44) ^ (person << 16) ^ (session << 8);
                let shot = shoot(day + number);
                let usual = Warmth::new(day, rig, &shot);
                let pair = hand.render_pair(&shot, &Warmth { cold: if cold { [1.0; 5] } else { usual.cold }, ..usual });
                let [photo, thermal] = ["", "-thermal"].map(|end| format!("{subject}-{session}-{number}{end}.png"));
                pair.visible.frame.pixels().save(folder.join(&photo))?;
                pair.centikelvin().save(folder.join(&thermal))?;
                rows += &format!("{photo},{thermal},{subject},{session},synthetic\n");
            }
            anyhow::Ok(rows)
        });
        let rows: String = rows.into_iter().collect::<anyhow::Result<_>>()?;
        std::fs::write(folder.join("calibration.json"), Warmth::new(0, rig, &shoot(0)).lens.to_json())?;
        Ok(std::fs::write(manifest, format!("path,thermal,subject,session,device\n{rows}"))?)
    };
    write().with_context(|| format!("cannot write {}", folder.display()))
}
