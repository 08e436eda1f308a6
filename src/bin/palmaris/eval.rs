//! `palmaris eval`

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, ensure};
use palmaris::eval::{Evaluation, Phase, Progress, Protocol, Report, ScoreFile, Settings};

use crate::context::{Context, progress};
use crate::train::{Experiment, clock, read_manifest, read_models, train, warn};

/// More would push the results off the screen.
const FAILURES_SHOWN: usize = 20;

/// Measure how well methods tell the people in a set of images apart
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    experiment: Experiment,
    /// How the images are split
    #[arg(long, value_enum, default_value_t)]
    protocol: Protocol,
    /// How many images of each subject enrol, or with `--protocol session` how many sessions
    #[arg(long, value_name = "N", default_value_t = Settings::default().enrol)]
    enrol: usize,
    /// Train on these other people instead of on the references
    #[arg(long, value_name = "MANIFEST", conflicts_with = "model")]
    train: Option<PathBuf>,
    /// Use a model that `palmaris train` saved
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Compare each probe with only N sampled impostors
    #[arg(long, value_name = "N")]
    impostors: Option<usize>,
    /// The false match rates at which to report the false non-match rate
    #[arg(long, value_name = "RATES", value_delimiter = ',', default_values_t = Settings::default().fmrs)]
    fmr: Vec<f64>,
    /// Also report on random groups of these many subjects
    #[arg(long, value_name = "SIZES", value_delimiter = ',')]
    population: Vec<usize>,
    /// How often people are drawn again for the intervals; 0 gives none
    #[arg(long, value_name = "N", default_value_t = Settings::default().resamples)]
    resamples: usize,
    /// Write report.html, report.json and every score to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> anyhow::Result<ExitCode> {
    let Arguments { experiment, protocol, enrol, impostors, resamples, out, .. } = arguments;
    let settings =
        Settings { protocol, enrol, impostors, resamples, fmrs: arguments.fmr, populations: arguments.population };
    let specs = experiment.specs()?;
    let (manifest, folder) = read_manifest(&experiment.manifest)?;
    let cannot_write = |out: &Path| format!("cannot write to {}", out.display());
    if let Some(out) = &out {
        std::fs::create_dir_all(out.join("scores")).with_context(|| cannot_write(out))?;
    }
    let models = match (arguments.train, arguments.model) {
        (Some(others), _) => Some(train(&others, &specs, &experiment, context)?),
        (None, model) => model.as_deref().map(read_models).transpose()?,
    };
    let mut evaluation = Evaluation::new(manifest, specs, settings, models, clock)?;
    let images = experiment.images(folder, context)?;
    let bar = progress("Starting", 0);
    evaluation.run(
        |entry, extractor| images.extract(entry, extractor),
        |Progress { phase, done, total }| {
            let label = match phase {
                Phase::References => "Reading references",
                Phase::Training => "Training and enrolling",
                Phase::Probes => "Scoring probes",
            };
            if bar.message() != label {
                bar.set_message(label);
                bar.set_length(total as u64);
                bar.reset();
            }
            bar.set_position(done as u64);
        },
    )?;
    bar.set_message("Working out the rates");
    let report = evaluation.report()?;
    drop(bar);

    warn(&report.failures, FAILURES_SHOWN);
    let saved = out.as_deref().map(|out| save(&evaluation, &report, out).with_context(|| cannot_write(out)));
    print(&report, arguments.json)?;
    saved.transpose()?;
    ensure!(
        report.methods.iter().any(|method| method.rates.brief.eer.is_some()),
        "too few images could be used to measure anything: see the reasons above, and check --input"
    );
    Ok(ExitCode::SUCCESS)
}

fn print(report: &Report, json: bool) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    if json {
        return Ok(writeln!(out, "{}", serde_json::to_string(report)?)?);
    }
    writeln!(out, "{}", report.summary())?;
    report.notes.iter().try_for_each(|note| writeln!(out, "Note: {note}"))?;
    let mut sheets = report.headlines().into_iter().chain(report.methods.iter().flat_map(|method| method.sheets()));
    Ok(sheets.try_for_each(|sheet| write!(out, "\n{sheet}"))?)
}

fn save(evaluation: &Evaluation, report: &Report, out: &Path) -> anyhow::Result<()> {
    std::fs::write(out.join("report.html"), report.to_html())?;
    std::fs::write(out.join("report.json"), serde_json::to_string_pretty(report)?)?;
    for (index, method) in report.methods.iter().enumerate() {
        for kind in ScoreFile::ALL {
            let file = File::create(out.join("scores").join(kind.name(&method.name)))?;
            evaluation.write_scores(index, kind, BufWriter::new(file))?;
        }
    }
    eprintln!("The report is {}", out.join("report.html").display());
    Ok(())
}
