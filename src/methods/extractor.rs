//! One image to every method's features, and those to bytes.
//!
//! Enrolments and class collections store these bytes, so their layout is a format: see `docs/formats.md`.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Features, Matcher, MethodSpec, load, save};
use crate::{Result, Sample};

/// Seconds since any fixed moment. The engine has no clock of its own.
pub type Clock = fn() -> f64;

/// One image's features by each of an [`Extractor`]'s methods, or why there are none.
#[derive(Clone)]
pub struct Extracted {
    pub(crate) features: Vec<std::result::Result<Features, String>>,
    pub(crate) seconds: Vec<f32>,
    /// Tells the same pixels under another name. Zero if the file could not be read.
    pub(crate) digest: u64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    features: Vec<(String, std::result::Result<ByteBuf, String>, f32)>,
    digest: u64,
}

/// The methods that some specs use, each once.
#[derive(Clone)]
pub struct Extractor {
    pub(crate) matchers: Vec<Matcher>,
    pub(crate) clock: Clock,
}

impl Extractor {
    pub fn new(specs: &[MethodSpec], clock: Clock) -> Self {
        Self { matchers: MethodSpec::matchers(specs), clock }
    }

    /// Stages that several methods share are made once, and count in the time of the first.
    pub fn extract(&self, sample: &Sample) -> Extracted {
        let extract = |matcher: &Matcher| self.timed(|| matcher.extract(sample).map_err(|error| error.to_string()));
        let (features, seconds) = self.matchers.iter().map(extract).unzip();
        Extracted { features, seconds, digest: digest(sample.frame().pixels()) }
    }

    /// Fails with the first method that does, and keeps nothing but the features.
    pub fn extract_all(&self, sample: &Sample) -> Result<Extracted> {
        let features = self.matchers.iter().map(|matcher| matcher.extract(sample).map(Ok)).collect::<Result<_>>()?;
        Ok(Extracted { features, seconds: vec![0.0; self.matchers.len()], digest: 0 })
    }

    pub fn matchers(&self) -> &[Matcher] {
        &self.matchers
    }

    /// Where each of a spec's methods is among [`matchers`](Self::matchers).
    pub fn parts(&self, spec: &MethodSpec) -> Vec<usize> {
        let names: Vec<_> = self.matchers.iter().map(Matcher::name).collect();
        spec.parts().iter().filter_map(|part| names.iter().position(|name| *name == part.name())).collect()
    }

    /// Stands for an image that could not be read.
    pub fn failed(&self, reason: &str) -> Extracted {
        let count = self.matchers.len();
        Extracted { features: vec![Err(reason.into()); count], seconds: vec![0.0; count], digest: 0 }
    }

    pub fn save(&self, extracted: &Extracted) -> Vec<u8> {
        let features = self.matchers.iter().zip(&extracted.features).zip(&extracted.seconds);
        let features = features.map(|((matcher, features), &seconds)| {
            (matcher.name(), features.clone().map(|features| matcher.save_features(&features).into()), seconds)
        });
        save(&Saved { features: features.collect(), digest: extracted.digest })
    }

    /// Reads what any extractor saved. A method that it did not have counts as having failed.
    pub fn load(&self, bytes: &[u8]) -> Result<Extracted> {
        let saved: Saved = load(bytes, "the features")?;
        let mut extracted = self.failed("its features were saved without this method and these options");
        for (name, features, seconds) in saved.features {
            if let Some(part) = self.matchers.iter().position(|matcher| matcher.name() == name) {
                extracted.seconds[part] = seconds;
                extracted.features[part] = match features {
                    Ok(bytes) => Ok(self.matchers[part].load_features(&bytes)?),
                    Err(reason) => Err(reason),
                };
            }
        }
        Ok(Extracted { digest: saved.digest, ..extracted })
    }

    pub(crate) fn timed<T>(&self, work: impl FnOnce() -> T) -> (T, f32) {
        let start = (self.clock)();
        (work(), ((self.clock)() - start) as f32)
    }
}

impl Extracted {
    pub fn of(&self, part: usize) -> Option<&Features> {
        self.features[part].as_ref().ok()
    }

    pub(crate) fn reasons(&self) -> Vec<Option<String>> {
        self.features.iter().map(|features| features.as_ref().err().cloned()).collect()
    }
}

/// A hash that is the same in every build, unlike the standard library's. It is never zero.
fn digest(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let words = words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| u64::from(byte)));
    words
        .fold(bytes.len() as u64, |hash, word| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
        .max(1)
}
