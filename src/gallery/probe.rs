//! The frames of one attempt.

use std::sync::{Arc, Mutex};

use crate::hand::{Patch, Quality, Side};
use crate::methods::palm::{Code, Encoder};
use crate::{Error, Result};

/// The palms of one attempt or enrolment. It lives in memory only.
#[derive(Debug)]
pub struct Probe {
    views: Vec<Patch>,
    qualities: Vec<Quality>,
    codes: Mutex<Vec<(Encoder, Arc<[Code]>)>>,
}

impl Probe {
    /// From separate photos, each a view of its own.
    pub fn from_stills(stills: Vec<Patch>) -> Result<Self> {
        if stills.is_empty() {
            return Err(Error::NoHand);
        }
        Ok(Self { qualities: stills.iter().map(Patch::quality).collect(), views: stills, codes: Mutex::default() })
    }

    /// From a camera. Each burst is a few frames of one pose, which are aligned and merged into one view.
    pub fn from_bursts(bursts: &[Vec<Patch>]) -> Result<Self> {
        Self::from_stills(bursts.iter().filter_map(|burst| Patch::merge(burst)).collect())
    }

    /// The best view's quality, from 0 to 100.
    pub fn quality(&self) -> u8 {
        self.qualities[self.best()].value
    }

    pub fn side(&self) -> Option<Side> {
        self.views[self.best()].side
    }

    pub(super) fn qualities(&self) -> &[Quality] {
        &self.qualities
    }

    /// Which view has the highest quality.
    pub(super) fn best(&self) -> usize {
        (0..self.views.len()).max_by_key(|&view| self.qualities[view].value).expect("a probe has a view")
    }

    /// The views' codes, made once for each encoder that a template asks for.
    pub(super) fn codes(&self, encoder: &Encoder) -> Arc<[Code]> {
        let mut made = self.codes.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some((_, codes)) = made.iter().find(|(known, _)| known == encoder) {
            return codes.clone();
        }
        let codes: Arc<[Code]> = self.views.iter().map(|view| encoder.encode(view)).collect();
        made.push((encoder.clone(), codes.clone()));
        codes
    }
}
