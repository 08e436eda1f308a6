//! What the commands share: the networks, reading images, and running long work.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use palmaris::frame::Frame;
use palmaris::hand::Networks;
use palmaris::score::Score;
use palmaris::{Error, Input};

/// Above an uncompressed 16-bit picture of the most pixels that the engine takes.
const MAX_FILE_BYTES: u64 = 1 << 30;

pub struct Context {
    pub models: Option<PathBuf>,
    networks: OnceLock<palmaris::Result<Arc<Networks>>>,
}

impl Context {
    pub fn new(models: Option<PathBuf>) -> Self {
        Self { models, networks: OnceLock::new() }
    }

    /// The networks, if this kind of input needs them. They are loaded on first use.
    pub fn networks(&self, input: Input) -> palmaris::Result<Option<&Networks>> {
        Ok(self.shared_networks(input)?.map(Arc::as_ref))
    }

    pub fn shared_networks(&self, input: Input) -> palmaris::Result<Option<&Arc<Networks>>> {
        if input != Input::Hand {
            return Ok(None);
        }
        let networks = self.networks.get_or_init(|| {
            let spinner =
                ProgressBar::new_spinner().with_message("Getting the networks").with_finish(ProgressFinish::AndClear);
            spinner.enable_steady_tick(Duration::from_millis(120));
            Networks::install(self.models.as_deref()).map(Arc::new)
        });
        networks.as_ref().map(Some).map_err(Error::clone)
    }
}

/// How images are read and how strictly they are compared.
#[derive(Clone, Copy, clap::Args)]
pub struct Matching {
    /// What the images show
    #[arg(long, value_enum, default_value_t)]
    pub input: Input,
    /// The share of impostors' attempts that may pass
    #[arg(long = "fmr", value_name = "RATE", default_value = "0.0001", value_parser = threshold)]
    pub threshold: Score,
}

fn threshold(rate: &str) -> anyhow::Result<Score> {
    Ok(Score::for_false_match_rate(rate.parse()?)?)
}

/// 0 for a match and 1 for none.
pub fn exit_code(matched: bool) -> ExitCode {
    ExitCode::from(u8::from(!matched))
}

pub fn decision(matched: bool) -> &'static str {
    if matched { "match" } else { "no-match" }
}

pub fn read_file(path: &Path) -> palmaris::Result<Vec<u8>> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let mut bytes = Vec::new();
        if file.metadata()?.len() > MAX_FILE_BYTES
            || file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)? as u64 == MAX_FILE_BYTES
        {
            return Err(std::io::Error::other("it is over the limit of 1 GB"));
        }
        Ok(bytes)
    };
    read().map_err(|cause| Error::Invalid(format!("cannot read the file: {cause}")))
}

pub fn read_frame(path: &Path) -> palmaris::Result<Frame> {
    crate::clip::refuse_video(path)?;
    Frame::decode(&read_file(path)?)
}

/// A progress bar on standard error. It shows only in a terminal, and clears when dropped.
pub fn progress(label: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is well formed"))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}

/// Applies `work` to every item on all cores, behind a progress bar.
pub fn in_parallel<T: Sync, R: Send>(label: &'static str, items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    let bar = progress(label, items.len());
    palmaris::parallel::map(items, |item| {
        let result = work(item);
        bar.inc(1);
        result
    })
}
