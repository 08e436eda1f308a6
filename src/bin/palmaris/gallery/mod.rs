//! The commands that work on a gallery file.

mod manage;
mod recognise;
mod store;
mod transfer;

use std::process::ExitCode;

use palmaris::hand::Side;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    Enrol(recognise::Enrol),
    Verify(recognise::Verify),
    Identify(recognise::Identify),
    List(manage::List),
    Delete(manage::Delete),
    Export(transfer::Export),
    Import(transfer::Import),
}

pub fn run(command: Command, context: &Context) -> anyhow::Result<ExitCode> {
    match command {
        Command::Enrol(command) => command.run(context),
        Command::Verify(command) => command.run(context),
        Command::Identify(command) => command.run(context),
        Command::List(command) => command.run(),
        Command::Delete(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Import(command) => command.run(),
    }
}

/// "left hand", or "palm" where the side is unknown.
fn hand(side: Option<Side>) -> String {
    side.map_or("palm".into(), |side| format!("{side} hand"))
}

fn hands(count: usize) -> String {
    format!("{count} hand{}", if count == 1 { "" } else { "s" })
}
