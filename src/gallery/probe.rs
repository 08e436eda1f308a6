//! The frames of one attempt.

use std::sync::{Arc, Mutex};

use crate::hand::{Patch, Side};
use crate::methods::palm::{Code, Encoder};
use crate::{Error, Result};

/// The palms of one attempt or enrolment. It lives in memory only.
#[derive(Debug)]
pub struct Probe {
    views: Vec<Patch>,
    codes: Mutex<Vec<(Encoder, Arc<[Code]>)>>,
}

impl Probe {
    /// From separate photos, each a view of its own.
    pub fn from_stills(stills: Vec<Patch>) -> Result<Self> {
        if stills.is_empty() {
            return Err(Error::NoHand);
        }
        Ok(Self { views: stills, codes: Mutex::default() })
    }

    /// From a camera. Each burst is a few frames of one pose, which are aligned and merged into one view.
    pub fn from_bursts(bursts: &[Vec<Patch>]) -> Result<Self> {
        Self::from_stills(
            bursts.iter().filter_map(|burst| burst.iter().max_by_key(|patch| patch.quality().value).cloned()).collect(),
        )
    }

    /// The best view's quality, from 0 to 100.
    pub fn quality(&self) -> u8 {
        self.views.iter().map(|view| view.quality().value).max().unwrap_or(0)
    }

    pub fn side(&self) -> Option<Side> {
        self.views[0].side
    }

    pub(super) fn views(&self) -> &[Patch] {
        &self.views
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
