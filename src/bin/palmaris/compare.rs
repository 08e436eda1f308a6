//! `palmaris compare`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context as _;
use palmaris::Sample;
use palmaris::recogniser::{Decision, Encoded, PairComparator, Spectra, Verdict};
use palmaris::table::{Table, text_cell};
use serde_json::json;

use crate::choice::{Choice, NOT_CALIBRATED, table};
use crate::context::{Context, Matching, decision, exit_code, in_parallel, read_file, read_frame};

/// Say whether two images show the same palm, or score a table of pairs
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required_unless_present = "pairs")]
    reference: Option<PathBuf>,
    #[arg(required_unless_present = "pairs")]
    probe: Option<PathBuf>,
    /// A CSV file with the columns `reference` and `probe`, whose paths are relative to the file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["reference", "probe"])]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    matching: Matching,
    #[command(flatten)]
    choice: Choice,
    /// Print JSON, a line for each pair
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> anyhow::Result<ExitCode> {
    let Arguments { matching: Matching { input, threshold }, choice, json, .. } = &arguments;
    let methods = choice.read(Spectra::Visible)?;
    let comparator = PairComparator::new(&methods, || context.networks(*input))?;
    choice.check_against(comparator.gate())?;
    let encode = |paths: &[PathBuf]| {
        let networks = context.networks(*input)?;
        Ok(in_parallel("Reading", paths, |path| comparator.encode(&Sample::new(&read_frame(path)?, *input, networks))))
    };
    let decide = |reference: &_, probe: &_| comparator.decide(reference, probe, *threshold);
    if let Some(file) = &arguments.pairs {
        return compare_table(file, encode, decide, choice, *json).map(|()| ExitCode::SUCCESS);
    }
    let paths: Vec<PathBuf> = arguments.reference.iter().chain(&arguments.probe).cloned().collect();
    let named =
        encode(&paths)?.into_iter().zip(&paths).map(|(code, path)| code.with_context(|| path.display().to_string()));
    let codes = named.collect::<anyhow::Result<Vec<_>>>()?;
    let pair = decide(&codes[0], &codes[1]);
    let (score, threshold, calibrated) = (pair.score(), pair.threshold(), pair.is_calibrated());
    let matched = choice.accepts(pair.verdict());
    if !calibrated {
        eprintln!("{NOT_CALIBRATED}");
    }
    if *json {
        let line = json!({
            "decision": decision(matched), "resembles": pair.verdict() == Verdict::Resemblance,
            "score": score, "threshold": threshold, "calibrated": calibrated, "scores": pair.scores(),
        });
        println!("{line}");
    } else {
        let [yes, no] = if calibrated { ["Match", "No match"] } else { ["Resemblance", "No resemblance"] };
        let verdict = if pair.verdict() == Verdict::NonMatch { no } else { yes };
        print!("{verdict}: score {:.1}, threshold {:.1}\n{}", score.0, threshold.0, table(pair.scores()));
    }
    Ok(exit_code(matched))
}

fn compare_table(
    file: &Path,
    encode: impl Fn(&[PathBuf]) -> anyhow::Result<Vec<palmaris::Result<Encoded>>>,
    decide: impl Fn(&Encoded, &Encoded) -> Decision + Sync,
    choice: &Choice,
    json: bool,
) -> anyhow::Result<()> {
    const COLUMNS: [&str; 2] = ["reference", "probe"];
    let table = read_file(file).and_then(|bytes| Table::parse(&bytes, &COLUMNS));
    let table = table.with_context(|| file.display().to_string())?;
    let pairs: Vec<[&str; 2]> = table.rows().map(|row| COLUMNS.map(|column| row.get(column))).collect();

    let mut names = pairs.as_flattened().to_vec();
    names.sort_unstable();
    names.dedup();
    names.retain(|name| !name.is_empty());
    // A table made on Windows separates folders with backslashes.
    let paths: Vec<PathBuf> = names.iter().map(|name| file.with_file_name("").join(name.replace('\\', "/"))).collect();
    let codes: HashMap<&str, _> = names.into_iter().zip(encode(&paths)?).collect();
    let code = |name: &str| match codes.get(name) {
        Some(code) => code.as_ref().map_err(|cause| format!("{name}: {cause}")),
        None => Err("the row lacks a path".to_owned()),
    };
    let decisions = in_parallel("Comparing", &pairs, |[reference, probe]| {
        let pair = decide(code(reference)?, code(probe)?);
        Ok((pair.score(), pair.verdict(), pair.is_calibrated()))
    });
    if decisions.iter().flatten().any(|(.., calibrated)| !calibrated) {
        eprintln!("{NOT_CALIBRATED}");
    }

    let outcomes = pairs.iter().zip(decisions).map(|(pair, decided): (_, Result<_, String>)| match decided {
        Ok((score, verdict, _)) => {
            let only_resembles = verdict == Verdict::Resemblance && !choice.accepts(verdict);
            let reason = only_resembles.then(|| "they resemble each other, but the score is not calibrated".into());
            (pair, Some(score), decision(choice.accepts(verdict)), reason)
        }
        Err(reason) => (pair, None, "not-acquired", Some(reason)),
    });
    if json {
        use std::io::Write;
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        for ([reference, probe], score, decision, reason) in outcomes {
            let line = json!({ "reference": reference, "probe": probe, "score": score, "decision": decision, "reason": reason });
            writeln!(out, "{line}")?;
        }
        return Ok(out.flush()?);
    }
    let mut out = csv::Writer::from_writer(std::io::stdout().lock());
    out.write_record(["reference", "probe", "score", "decision", "reason"])?;
    for ([reference, probe], score, decision, reason) in outcomes {
        let score = score.map(|score| format!("{:.3}", score.0)).unwrap_or_default();
        let cells = [reference, probe, score.as_str(), decision, reason.as_deref().unwrap_or_default()];
        out.write_record(cells.map(|cell| text_cell(cell).into_owned()))?;
    }
    Ok(out.flush()?)
}
