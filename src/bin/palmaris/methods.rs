//! `palmaris methods`

use std::io::Write;
use std::process::ExitCode;

use palmaris::methods::{MethodSpec, Setting};

/// List the methods and their options
#[derive(clap::Args)]
pub struct Arguments {
    /// Print them as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let catalogue = MethodSpec::catalogue();
    let mut out = std::io::stdout().lock();
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string(&catalogue)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let line =
        |Setting { name, default, help, allowed, .. }: &Setting| format!("    {name}={default}  {help}; {allowed}\n");
    for method in &catalogue.methods {
        let trained = if method.needs_training { " Needs training." } else { "" };
        writeln!(out, "{}: {}. {}.{trained}", method.about.name, method.about.summary, method.about.source)?;
        writeln!(out, "{}", method.options.iter().map(line).collect::<String>())?;
    }
    write!(out, "a+b: The fusion of any methods.\n{}", catalogue.fusion.iter().map(line).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}
