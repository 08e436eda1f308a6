//! Two images against each other, as `palmaris compare` has them.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::{Answer, Networks, frame_of, typed};
use crate::frame::Frame;
use crate::recogniser::{Encoded, MethodChoice, PALM, PairComparator, Verdict};
use crate::score::Score;
use crate::{Error, Input};

/// Whether two images show the same palm.
#[derive(Serialize, Tsify)]
pub struct Comparison {
    matched: bool,
    /// -10 log10 of the share of strangers who would do as well.
    score: f32,
    threshold: f32,
    method: &'static str,
}

/// Its `place` 0 is the reference, and 1 the probe.
#[wasm_bindgen]
pub struct Pair {
    networks: Networks,
    comparator: PairComparator,
    images: [Option<Encoded>; 2],
}

impl Pair {
    fn set(&mut self, frame: &Frame, place: usize, input: Ts<Input>) -> Answer<()> {
        self.images[place.min(1)] = Some(self.comparator.encode(&self.networks.sample(frame, input.to_rust()?))?);
        Ok(())
    }
}

#[wasm_bindgen]
impl Pair {
    #[wasm_bindgen(constructor)]
    pub fn new(networks: &Networks) -> Answer<Self> {
        let comparator = PairComparator::new(&MethodChoice::default(), || Ok(None))?;
        Ok(Self { networks: networks.clone(), comparator, images: [None, None] })
    }

    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&mut self, bytes: Vec<u8>, place: usize, input: Ts<Input>) -> Answer<()> {
        let frame = Frame::decode(&bytes)?;
        drop(bytes);
        self.set(&frame, place, input)
    }

    #[wasm_bindgen(js_name = setPixels)]
    pub fn set_pixels(&mut self, image: &ImageData, place: usize, input: Ts<Input>) -> Answer<()> {
        self.set(&frame_of(image)?, place, input)
    }

    /// It keeps neither image.
    pub fn decide(&mut self, false_match_rate: Option<f64>) -> Answer<Ts<Comparison>> {
        let [Some(reference), Some(probe)] = std::mem::take(&mut self.images) else {
            return Err(Error::Invalid("two images are needed".into()).into());
        };
        let decision = self.comparator.decide(&reference, &probe, Score::for_strictest_of(false_match_rate)?);
        let (score, threshold) = (decision.score().0, decision.threshold().0);
        typed(Comparison { matched: decision.verdict() == Verdict::Match, score, threshold, method: PALM })
    }
}
