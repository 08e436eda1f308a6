//! `palmaris train`, and the reading of image sets that `eval` shares.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::{Context as _, ensure};
use palmaris::capture::Still;
use palmaris::eval::{Entry, Failure, Manifest};
use palmaris::hand::Networks;
use palmaris::methods::{Extracted, Extractor, MethodSpec, Models};
use palmaris::{Input, Sample};

use crate::clip::{Clip, is_clip};
use crate::context::{Context, in_parallel, read_file};
use crate::thermal::{Reading, Source};

/// Train methods and their fusion on a set of images, and save the model
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    experiment: Experiment,
    /// Where to save the model. It holds data of the people it was trained on
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct Experiment {
    /// A CSV table with the columns path and subject, and thermal for pairs, or a folder with one subfolder for each person
    #[arg(value_name = "MANIFEST")]
    pub manifest: PathBuf,
    /// Methods, such as olof,widths+msift. Options follow a colon: olof:shift=2. See `palmaris methods`
    #[arg(long, value_delimiter = ',', default_value = "palm")]
    method: Vec<String>,
    /// Set an option of every method that has it. Several values make a sweep: components=40,100,200
    #[arg(long, value_name = "OPTION=VALUES")]
    set: Vec<String>,
    /// What the images show
    #[arg(long, value_enum, default_value_t)]
    pub input: Input,
    #[command(flatten)]
    pub reading: Reading,
}

impl Experiment {
    pub fn specs(&self) -> palmaris::Result<Vec<MethodSpec>> {
        MethodSpec::sweep(&self.method, &self.set)
    }

    pub fn images<'a>(&'a self, folder: PathBuf, context: &'a Context) -> palmaris::Result<Images<'a>> {
        Ok(Images { folder, input: self.input, reading: &self.reading, networks: context.networks(self.input)? })
    }
}

pub fn run(arguments: Arguments, context: &Context) -> anyhow::Result<ExitCode> {
    let Arguments { experiment, out, force } = arguments;
    let specs = experiment.specs()?;
    ensure!(force || !out.exists(), "{} exists: choose another name, or add --force", out.display());
    let cannot_write = || format!("cannot write to {}", out.display());
    // Made first, so that a wrong path is known before the work.
    let mut file = tempfile::NamedTempFile::new_in(out.with_file_name(".")).with_context(cannot_write)?;
    let models = train(&experiment.manifest, &specs, &experiment, context)?;
    file.write_all(&models.to_bytes()).with_context(cannot_write)?;
    file.persist(&out).with_context(cannot_write)?;
    let names: Vec<_> = models.trained.iter().map(|trained| trained.matcher.name()).collect();
    writeln!(std::io::stdout(), "Saved the model of {} to {}", names.join(", "), out.display())?;
    Ok(ExitCode::SUCCESS)
}

pub fn train(path: &Path, specs: &[MethodSpec], experiment: &Experiment, context: &Context) -> anyhow::Result<Models> {
    let (manifest, folder) = read_manifest(path)?;
    let images = experiment.images(folder, context)?;
    let extractor = Extractor::new(specs, clock);
    let extracted =
        in_parallel("Reading the training images", &manifest.entries, |entry| images.extract(entry, &extractor));
    let failures = manifest.entries.iter().zip(&extracted).flat_map(|(entry, it)| extractor.failures(&entry.path, it));
    warn(&manifest.bad_rows.iter().cloned().chain(failures).collect::<Vec<_>>(), usize::MAX);
    Ok(extractor.train(&manifest, &extracted)?)
}

pub fn read_models(path: &Path) -> anyhow::Result<Models> {
    read_file(path).and_then(|bytes| Models::from_bytes(&bytes)).with_context(|| path.display().to_string())
}

/// The manifest, and the folder that its paths start from.
pub fn read_manifest(path: &Path) -> anyhow::Result<(Manifest, PathBuf)> {
    let named = || path.display().to_string();
    if !path.is_dir() {
        let manifest = read_file(path).and_then(|bytes| Manifest::parse(&bytes)).with_context(named)?;
        return Ok((manifest, path.with_file_name("")));
    }
    if path.join("manifest.csv").is_file() {
        return read_manifest(&path.join("manifest.csv"));
    }
    let (mut paths, mut unreadable) = (Vec::new(), Vec::new());
    for file in walkdir::WalkDir::new(path).follow_links(true) {
        match file {
            Ok(file) if file.file_type().is_dir() => {}
            Ok(file) => {
                let pieces: Vec<_> = file.path().strip_prefix(path)?.iter().map(|it| it.to_string_lossy()).collect();
                paths.push(pieces.join("/"));
            }
            Err(error) => {
                let path = error.path().unwrap_or(path).display().to_string();
                unreadable.push(Failure { path, reason: error.to_string(), methods: Vec::new() });
            }
        }
    }
    let mut manifest = Manifest::from_paths(paths).with_context(named)?;
    manifest.bad_rows.extend(unreadable);
    Ok((manifest, path.into()))
}

/// Where a manifest's images are, and what they show.
pub struct Images<'a> {
    pub folder: PathBuf,
    pub input: Input,
    pub reading: &'a Reading,
    pub networks: Option<&'a Networks>,
}

impl Images<'_> {
    pub fn extract(&self, entry: &Entry, extractor: &Extractor) -> Extracted {
        let [path, thermal] = [&entry.path, &entry.thermal].map(|name| self.folder.join(name));
        let thermal = (!entry.thermal.is_empty()).then_some(thermal.as_path());
        if let Some(networks) = self.networks.filter(|_| is_clip(&path)) {
            return match Clip::open(&path).and_then(|clip| clip.first_view(networks)) {
                Ok(Still { frame, hand, palm }) => {
                    extractor.extract(&Sample::new(&frame, self.input, self.networks).with(hand).with(palm))
                }
                Err(error) => extractor.failed(&error.to_string()),
            };
        }
        match (Source { path: &path, thermal, reading: self.reading }).read() {
            Ok(frame) => extractor.extract(&Sample::new(&frame, self.input, self.networks)),
            Err(error) => extractor.failed(&error.to_string()),
        }
    }
}

/// Names the first `most` failures on standard error.
pub fn warn(failures: &[Failure], most: usize) {
    for Failure { path, reason, methods } in failures.iter().take(most) {
        let methods = if methods.is_empty() { String::new() } else { format!(" ({})", methods.join(", ")) };
        eprintln!("Not used: {path}{methods}: {reason}");
    }
    if failures.len() > most {
        eprintln!("{} more were not used: --json and --out list them all.", failures.len() - most);
    }
}

pub fn clock() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}
