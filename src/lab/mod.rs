//! What the Lab adds to an [`Evaluation`]: its sources of hands, an estimate of its time, and its results for a page.

mod collection;
mod estimate;
mod findings;
pub mod population;

pub use collection::{Collection, Participant};
pub use estimate::Estimate;
pub use findings::Results;
use serde::Deserialize;
use serde_bytes::ByteBuf;

use crate::eval::{Evaluation, Manifest, Protocol, Settings};
use crate::methods::{Clock, MethodSpec, Models};
use crate::{Input, Result};

/// What `palmaris eval` takes as arguments.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Experiment {
    pub manifest: Manifest,
    pub input: Input,
    /// As after `--method`.
    pub methods: Vec<String>,
    /// As after `--set`.
    pub sweeps: Vec<String>,
    pub protocol: Protocol,
    pub enrol: usize,
    pub impostors: Option<usize>,
    /// The file of a trained model.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Uint8Array | undefined"))]
    pub model: Option<ByteBuf>,
}

impl Experiment {
    fn specs(&self) -> Result<Vec<MethodSpec>> {
        MethodSpec::sweep(&self.methods, &self.sweeps)
    }

    fn models(&self) -> Result<Option<Models>> {
        self.model.as_ref().map(|bytes| Models::from_bytes(bytes)).transpose()
    }

    pub fn begin(&self, clock: Clock) -> Result<Evaluation> {
        let Self { protocol, enrol, impostors, .. } = *self;
        let settings = Settings { protocol, enrol, impostors, ..Settings::default() };
        Evaluation::new(self.manifest.clone(), self.specs()?, settings, self.models()?, clock)
    }
}
