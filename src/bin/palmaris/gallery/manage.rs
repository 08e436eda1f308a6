//! `palmaris list` and `delete`

use std::io::Write;
use std::process::ExitCode;

use anyhow::ensure;
use palmaris::Error;
use palmaris::gallery::Name;
use palmaris::hand::Side;
use serde_json::json;

use super::hands;
use super::store::GalleryFile;

/// Show the enrolled hands
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    gallery: GalleryFile,
}

impl List {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut hands = Vec::new();
        self.gallery.scan(|one| hands.push((one.id, one.side(), one.created, one.references(), one.name)))?;
        hands.sort_by_cached_key(|(.., name)| name.key());
        let mut out = std::io::stdout().lock();
        if self.gallery.json {
            let entries = hands.iter().map(|(id, side, created, references, name)| {
                json!({ "id": id, "name": name, "side": side, "created": created, "references": references })
            });
            writeln!(out, "{}", entries.collect::<serde_json::Value>())?;
        } else {
            for (id, side, .., name) in hands {
                writeln!(out, "{id}  {:<10}  {name}", Side::describe(side))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Remove a name's hands from the gallery
#[derive(clap::Args)]
pub struct Delete {
    #[arg(value_parser = Name::new, required_unless_present = "unreadable")]
    name: Option<Name>,
    /// Only this hand
    #[arg(long, value_enum, requires = "name")]
    side: Option<Side>,
    /// Remove the records that are damaged or from a newer release instead
    #[arg(long, conflicts_with = "name")]
    unreadable: bool,
    #[command(flatten)]
    gallery: GalleryFile,
}

impl Delete {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let deleted = self.gallery.update(|store| {
            let Some(name) = &self.name else { return Ok(std::mem::take(&mut store.unreadable).len()) };
            ensure!(store.enrolments.iter().any(|hand| hand.name == *name), Error::UnknownName(name.to_string()));
            let chosen = store
                .enrolments
                .extract_if(.., |one| one.name == *name && (self.side.is_none() || self.side == one.side()));
            let deleted = chosen.count();
            ensure!(
                deleted > 0,
                "\"{name}\" has no {}: `palmaris list` shows what is enrolled",
                Side::describe(self.side)
            );
            Ok(deleted)
        })?;
        println!(
            "{}",
            if self.gallery.json {
                json!({ "deleted": deleted }).to_string()
            } else {
                format!("Deleted {}.", hands(deleted))
            }
        );
        Ok(ExitCode::SUCCESS)
    }
}
