//! The gallery file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use palmaris::gallery::{Enrolment, Name, archive};

/// Where the gallery is, and how results are printed.
#[derive(clap::Args)]
pub struct Place {
    /// The gallery file [default: palmaris/gallery.palmaris in the user's data folder]
    #[arg(long, value_name = "FILE", env = "PALMARIS_GALLERY")]
    gallery: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Default)]
pub struct Store {
    pub enrolments: Vec<Enrolment>,
    /// Damaged records and those of a newer release, which are written back as they were read.
    pub unreadable: Vec<Vec<u8>>,
}

impl Store {
    /// The hands under a name, of which there must be one.
    pub fn named(&self, name: &Name) -> anyhow::Result<Vec<&Enrolment>> {
        let hands: Vec<_> = self.enrolments.iter().filter(|hand| hand.name == *name).collect();
        anyhow::ensure!(!hands.is_empty(), "nobody is enrolled as \"{name}\": `palmaris list` shows who is");
        Ok(hands)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let records: Vec<_> = self.enrolments.iter().map(Enrolment::to_bytes).collect();
        archive::pack(records.iter().chain(&self.unreadable).map(Vec::as_slice))
    }
}

impl Place {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let default = || Some(dirs::data_dir()?.join("palmaris").join("gallery.palmaris"));
        let path = self.gallery.clone().or_else(default).context("there is no data folder: use --gallery FILE")?;
        // Through a link, the file itself is replaced and not the link.
        Ok(path.canonicalize().or_else(|_| std::path::absolute(&path))?)
    }

    /// A missing or empty file is an empty gallery. Reading takes no lock, as the file is only ever replaced whole.
    pub fn read(&self) -> anyhow::Result<Store> {
        let path = self.path()?;
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let mut store = Store::default();
        if bytes.is_empty() {
            return Ok(store);
        }
        let records = archive::unpack(&bytes).with_context(|| path.display().to_string())?;
        drop(bytes);
        for (number, record) in records.into_iter().enumerate() {
            match Enrolment::from_bytes(&record) {
                Ok(enrolment) => store.enrolments.push(enrolment),
                Err(cause) => {
                    eprintln!("palmaris: record {} of {} is left as it is: {cause}", number + 1, path.display());
                    store.unreadable.push(record);
                }
            }
        }
        Ok(store)
    }

    /// Reads, changes and writes the gallery while other writers wait. If `change` fails, nothing is written.
    pub fn update<T>(&self, change: impl FnOnce(&mut Store) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let path = self.path()?;
        let cannot_write = || format!("cannot write {}", path.display());
        let lock = || -> io::Result<File> {
            fs::create_dir_all(path.with_file_name(""))?;
            let lock = File::options().create(true).append(true).open(path.with_added_extension("lock"))?;
            lock.lock().map(|()| lock)
        };
        let _lock = lock().with_context(cannot_write)?;
        let mut store = self.read()?;
        let outcome = change(&mut store)?;
        private_file(&path, &store.to_bytes()).and_then(|file| Ok(file.persist(&path)?)).with_context(cannot_write)?;
        Ok(outcome)
    }
}

/// A file beside `path` that only its owner can read, safely on the disk and ready to be moved there.
pub fn private_file(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.with_file_name(""))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
