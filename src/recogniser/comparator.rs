//! What the recogniser needs of a method, and the default method in that form.

use std::any::Any;

use serde::Serialize;
use serde_bytes::ByteBuf;

use super::MethodScore;
use crate::frame::Frame;
use crate::gallery::{Enrolment, Presentation, View};
use crate::hand::Networks;
use crate::methods::palm::{self, Code, Encoder};
use crate::{Error, Result, Sample};

/// The default method's name.
pub const PALM: &str = "palm";

/// A method, or the choice of several, as a settings control describes it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MethodInfo {
    pub name: String,
    pub summary: &'static str,
    /// Of the first, which decides.
    pub calibrated: bool,
    /// Whether a picture of the hand could be rebuilt from an enrolment.
    pub reveals_picture: bool,
}

/// What a method makes of a frame's palm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "full"), expect(dead_code))]
pub enum PalmRole {
    /// The frame is of no use unless its palm passes the quality gate.
    Required,
    /// It is kept if it passes.
    Optional,
    Unused,
}

/// One image, ready to be compared with many others.
pub struct Encoded {
    pub(super) code: Option<Code>,
    #[cfg_attr(not(feature = "full"), expect(dead_code))]
    pub(super) others: Box<dyn Any + Send + Sync>,
}

/// A hand's scores, of which the first decides. There are none if it was enrolled without the method.
pub type Comparison = Result<Option<Vec<MethodScore>>>;

/// One method, or several side by side.
pub trait Comparator: Send + Sync {
    fn name(&self) -> &str;

    fn describe(&self) -> MethodInfo;

    fn palm_role(&self, frame: &Frame) -> PalmRole;

    /// Whether the palm is all that it looks at. If so, an [`Index`](crate::gallery::Index) can search for it.
    fn is_palm_alone(&self) -> bool;

    /// The features that it takes from an image, apart from the palm.
    fn measure(&self, sample: &Sample) -> Result<Option<ByteBuf>>;

    /// Fills an empty enrolment.
    fn enrol(&self, enrolment: Enrolment, presentation: &Presentation) -> Result<Enrolment>;

    /// Whether it must be trained before it compares.
    fn needs_training(&self) -> bool {
        false
    }

    fn train(&mut self, _gallery: &[Enrolment], _networks: Option<&Networks>) -> Result<()> {
        Ok(())
    }

    /// Scores a whole attempt against each of `hands`, as if that hand were the only one.
    fn compare(&self, presentation: &Presentation, hands: &[Enrolment]) -> Result<Vec<Comparison>>;

    fn encode(&self, view: View) -> Result<Encoded>;

    fn compare_pair(&self, reference: &Encoded, probe: &Encoded) -> Vec<MethodScore>;
}

pub struct Palm;

impl Comparator for Palm {
    fn name(&self) -> &str {
        PALM
    }

    fn describe(&self) -> MethodInfo {
        MethodInfo { name: PALM.into(), summary: "", calibrated: true, reveals_picture: false }
    }

    fn palm_role(&self, _: &Frame) -> PalmRole {
        PalmRole::Required
    }

    fn is_palm_alone(&self) -> bool {
        true
    }

    fn measure(&self, _: &Sample) -> Result<Option<ByteBuf>> {
        Ok(None)
    }

    fn enrol(&self, enrolment: Enrolment, presentation: &Presentation) -> Result<Enrolment> {
        enrolment.with_palm(presentation)
    }

    fn compare(&self, presentation: &Presentation, hands: &[Enrolment]) -> Result<Vec<Comparison>> {
        Ok(hands.iter().map(|hand| Ok(Self::score(presentation, hand).map(|score| vec![score]))).collect())
    }

    fn encode(&self, view: View) -> Result<Encoded> {
        Ok(Encoded { code: Some(Encoder::default().encode(&view.palm.ok_or(Error::NoHand)?)), others: Box::new(()) })
    }

    fn compare_pair(&self, reference: &Encoded, probe: &Encoded) -> Vec<MethodScore> {
        Vec::from_iter(
            reference.code.as_ref().zip(probe.code.as_ref()).map(|(a, b)| MethodScore::of_palm(palm::score(a, b))),
        )
    }
}

impl Palm {
    /// There is none unless both have a palm.
    pub fn score(presentation: &Presentation, hand: &Enrolment) -> Option<MethodScore> {
        (presentation.palms() > 0 && hand.has_palm()).then(|| MethodScore::of_palm(hand.score(presentation)))
    }
}
