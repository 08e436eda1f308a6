//! `palmaris models`

use std::path::PathBuf;
use std::process::ExitCode;

use palmaris::hand::landmarks::install;

use crate::Context;

/// Write the two hand-finding networks to a folder, for a site or a machine that is offline
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(arguments: Arguments, context: &Context) -> anyhow::Result<ExitCode> {
    install::save(&arguments.out, &install::files(context.models.as_deref())?)?;
    Ok(ExitCode::SUCCESS)
}
