//! `--method` and `--model`, for the commands that compare hands.

use std::path::PathBuf;

use anyhow::Context as _;
use palmaris::gallery::{MethodScore, Presentation};
use palmaris::hand::Patch;
use palmaris::panel::{Panel, Reading};
use palmaris::{Input, Sample};

use crate::context::{Context, in_parallel};
use crate::thermal::Source;
use crate::train::read_models;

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
    /// Whether a score above the threshold is a match, and not only a resemblance.
    pub fn can_match(&self, calibrated: bool) -> bool {
        calibrated || self.accept_resemblance
    }

    /// None for `palm` alone.
    pub fn panel(&self, enrolled_with: Option<&str>) -> anyhow::Result<Option<Panel>> {
        let methods = self.method.as_deref().or(enrolled_with).unwrap_or("palm");
        let panel = Panel::new(methods, self.model.as_deref().map(read_models).transpose()?)?;
        anyhow::ensure!(
            self.model.is_none() || !panel.is_plain(),
            "palm takes no model: choose a method with --method"
        );
        Ok((!panel.is_plain()).then_some(panel))
    }
}

/// The images as the panel reads them, and their palms if they show any.
pub fn read(
    panel: &Panel,
    images: &[Source],
    input: Input,
    context: &Context,
) -> anyhow::Result<(Vec<Reading>, Option<Presentation>)> {
    let networks = context.networks(input)?;
    let read = |image: &Source| {
        let frame = image.read()?;
        let sample = Sample::new(&frame, input, networks);
        let palm = panel.takes_palm(&frame).then(|| Patch::usable(&sample)).transpose();
        let palm = palm.or_else(|error| if panel.needs_palm() { Err(error) } else { Ok(None) });
        palmaris::Result::Ok((panel.read(&sample)?, palm?))
    };
    let both = in_parallel("Reading", images, |image| read(image).with_context(|| image.path.display().to_string()));
    let (readings, palms): (Vec<_>, Vec<_>) = both.into_iter().collect::<anyhow::Result<_>>()?;
    Ok((readings, Presentation::from_stills(palms.into_iter().flatten().collect()).ok()))
}

/// The scores side by side, if there are several.
pub fn table(scores: &[MethodScore]) -> String {
    let width = scores.iter().map(|it| it.method.len()).max().unwrap_or(0);
    let line = |MethodScore { method, score, calibrated }: &MethodScore| {
        format!("  {method:width$}  {score:5.1}{}\n", if *calibrated { "" } else { "  not calibrated" })
    };
    scores.iter().filter(|_| scores.len() > 1).map(line).collect()
}
