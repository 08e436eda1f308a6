//! `--method` and `--model`, for the commands that compare hands.

use std::path::PathBuf;

use anyhow::{Context as _, ensure};
use palmaris::recogniser::{MethodChoice, MethodScore, PALM, QualityGate, Spectra, Verdict};

use crate::context::read_file;

pub const NOT_CALIBRATED: &str = "This score is not calibrated: it means no false match rate, and verifies nobody.";

#[derive(clap::Args)]
pub struct Choice {
    /// Methods or fusions, such as widths+msift,olof; the first decides. See `palmaris methods`
    /// [default: palm, or for `verify` those that the name was enrolled with]
    #[arg(long, value_name = "METHODS")]
    method: Option<String>,
    /// A model from `palmaris train`, in place of one made from synthetic people
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Count a resemblance as a match. A method that is not calibrated may pass any share of impostors
    #[arg(long)]
    accept_resemblance: bool,
}

impl Choice {
    pub fn read(&self, spectra: Spectra) -> anyhow::Result<MethodChoice> {
        let model = self.model.as_ref().map(|path| read_file(path).with_context(|| path.display().to_string()));
        let (methods, model) = (self.method.clone(), model.transpose()?);
        Ok(MethodChoice { methods, spectra, model, trainer: Some(palmaris::synth::train) })
    }

    /// A model that would go unused is most likely a forgotten `--method`.
    pub fn check_against(&self, gate: &QualityGate) -> anyhow::Result<()> {
        ensure!(self.model.is_none() || gate.method() != PALM, "palm takes no model: choose a method with --method");
        Ok(())
    }

    /// Whether to report a match, and exit with 0.
    pub fn accepts(&self, verdict: Verdict) -> bool {
        verdict == Verdict::Match || verdict == Verdict::Resemblance && self.accept_resemblance
    }
}

/// The scores side by side, if there are several.
pub fn table(scores: &[MethodScore]) -> String {
    let width = scores.iter().map(|it| it.method.len()).max().unwrap_or(0);
    let line = |MethodScore { method, score, calibrated }: &MethodScore| {
        format!("  {method:width$}  {score:5.1}{}\n", if *calibrated { "" } else { "  not calibrated" })
    };
    scores.iter().filter(|_| scores.len() > 1).map(line).collect()
}
