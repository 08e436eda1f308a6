//! A manifest and a protocol to scores, rates and curves.
//!
//! An [`Evaluation`] reads no files, and goes only as far as its caller takes it. So a page can run one in workers, show
//! its progress, and cancel it by going no further. [`Evaluation::run`] takes it all the way.

mod bootstrap;
mod files;
mod html;
mod images;
mod manifest;
mod plots;
mod protocol;
mod rates;
mod report;
mod run;
mod searches;
mod sheets;
mod studies;
#[cfg(test)]
mod tests;

pub use files::ScoreFile;
pub use manifest::{Entry, Failure, Manifest};
pub use protocol::Protocol;
pub use rates::{Brief, Rates};
pub use report::{MethodReport, Report};
pub use run::{Evaluation, Phase, Progress, Scored};
use serde::{Deserialize, Serialize};
pub use sheets::Sheet;

/// How to evaluate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub protocol: Protocol,
    /// The protocol's N.
    pub enrol: usize,
    /// Compare each probe with only this many templates of other subjects.
    pub impostors: Option<usize>,
    /// The false match rates at which to report the false non-match rate.
    pub fmrs: Vec<f64>,
    /// Also report on random groups of these many subjects.
    pub populations: Vec<usize>,
    /// How often people are drawn again for the intervals. Zero gives none.
    pub resamples: usize,
}

impl Default for Settings {
    fn default() -> Self {
        let fmrs = vec![0.01, 0.001, 0.0001];
        Self { protocol: Protocol::First, enrol: 1, impostors: None, fmrs, populations: Vec::new(), resamples: 500 }
    }
}
