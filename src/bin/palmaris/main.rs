//! The command line.

mod choice;
mod clip;
mod compare;
mod context;
mod eval;
mod gallery;
mod inspect;
mod methods;
mod models;

mod synth;
mod thermal;
mod train;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use context::Context;

/// Recognise people by their hands.
///
/// The exit code is 0 for a match or a finished job, 1 for no match, and 2 for an error or no usable hand.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Take the hand-finding networks from this folder instead of downloading them once
    #[arg(long, global = true, value_name = "DIR", env = "PALMARIS_MODELS")]
    models: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Compare(compare::Arguments),
    #[command(flatten)]
    Gallery(gallery::Command),
    Inspect(inspect::Arguments),
    Eval(eval::Arguments),
    Train(train::Arguments),
    Methods(methods::Arguments),
    Models(models::Arguments),
    Synth(synth::Arguments),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let context = Context::new(arguments.models);
    let outcome = match arguments.command {
        Command::Compare(arguments) => compare::run(arguments, &context),
        Command::Gallery(command) => gallery::run(command, &context),
        Command::Inspect(arguments) => inspect::run(arguments, &context),
        Command::Eval(arguments) => eval::run(arguments, &context),
        Command::Train(arguments) => train::run(arguments, &context),
        Command::Methods(arguments) => methods::run(arguments),
        Command::Models(arguments) => models::run(arguments, &context),
        Command::Synth(arguments) => synth::run(arguments),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("palmaris: {error:#}");
        ExitCode::from(2)
    })
}
