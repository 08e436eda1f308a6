//! The frames of one attempt.

use std::sync::{Arc, Mutex};

use crate::hand::{Patch, Quality, Side};
use crate::methods::palm::{Code, Encoder};
use crate::{Error, Result};

/// The palms of one attempt or enrolment. It lives in memory only.
#[derive(Debug)]
pub struct Presentation {
    views: Vec<Patch>,
    qualities: Vec<Quality>,
    codes: Mutex<Vec<(Encoder, Arc<[Code]>)>>,
}

impl Presentation {
    /// Each patch is a view of its own: a photo, or the merged frames of one pose before a camera.
    pub fn from_stills(stills: Vec<Patch>) -> Result<Self> {
        let mut probe = None;
        stills.into_iter().for_each(|still| _ = Self::extend(&mut probe, still));
        probe.ok_or(Error::NoHand)
    }

    /// Adds a view to a probe, or starts one with it.
    pub fn extend(probe: &mut Option<Self>, view: Patch) -> &mut Self {
        let probe =
            probe.get_or_insert_with(|| Self { views: Vec::new(), qualities: Vec::new(), codes: Mutex::default() });
        probe.qualities.push(view.quality());
        probe.views.push(view);
        probe
    }

    /// Takes back the last view, unless it is the only one.
    pub fn retract(&mut self) {
        let kept = self.views.len().max(2) - 1;
        self.views.truncate(kept);
        self.qualities.truncate(kept);
        self.codes = Mutex::default();
    }

    pub fn views(&self) -> usize {
        self.views.len()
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
        let known = made.iter().position(|(known, _)| known == encoder).map(|index| made.swap_remove(index).1);
        let codes = match known.unwrap_or_default() {
            codes if codes.len() == self.views.len() => codes,
            codes => {
                codes.iter().cloned().chain(self.views[codes.len()..].iter().map(|view| encoder.encode(view))).collect()
            }
        };
        made.push((encoder.clone(), codes.clone()));
        codes
    }
}
