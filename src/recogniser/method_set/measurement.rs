//! One image as several methods see it, and as an enrolment stores it.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::hand::{Anatomy, Landmarks};
use crate::methods::{Extracted, Extractor, load, save};
use crate::{Result, Sample};

pub struct Measurement {
    pub features: Extracted,
    /// Unknown for a palm that came already cut out.
    pub thumb_on_right: Option<bool>,
}

/// One of `measures.views` in `docs/formats.md`.
#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    features: ByteBuf,
    thumb_on_right: Option<bool>,
}

impl Measurement {
    /// Fails unless every method can measure the hand.
    pub fn of(extractor: &Extractor, sample: &Sample) -> Result<Self> {
        let features = extractor.extract_all(sample)?;
        let by_joints = || sample.get::<Landmarks>().map(|hand| hand.thumb_on_right()).ok();
        let thumb_on_right = by_joints().or_else(|| sample.get::<Anatomy>().map(|hand| hand.thumb_on_right).ok());
        Ok(Self { features, thumb_on_right })
    }

    pub fn save(&self, extractor: &Extractor) -> ByteBuf {
        save(&Stored { features: extractor.save(&self.features).into(), thumb_on_right: self.thumb_on_right }).into()
    }

    pub fn load(extractor: &Extractor, bytes: &[u8]) -> Result<Self> {
        let Stored { features, thumb_on_right } = load(bytes, "the enrolment's features")?;
        Ok(Self { features: extractor.load(&features)?, thumb_on_right })
    }
}
