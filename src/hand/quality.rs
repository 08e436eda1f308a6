//! Whether a hand is shown well enough to compare, and if not, what to change first.

use serde::Serialize;

use super::landmarks::FINGERS;
use super::patch::SIDE;
use super::{Landmarks, Patch, View};
use crate::frame::Plane;
use crate::{Error, Input, Result, Sample, Stage};

/// What keeps a frame from being good. The earlier ones matter more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    /// The back of the hand is towards the camera.
    Back,
    /// Fingers are folded over the palm.
    Closed,
    /// The palm is partly outside the frame.
    CutOff,
    Far,
    /// The palm is seen from the side.
    Tilted,
    Dark,
    /// Much of the palm is burnt out to white.
    Glare,
    /// The palm shows hardly any lines: it is moving, out of focus or gloved.
    Blurred,
}

impl Flaw {
    /// What is wrong with a picture, and what to do about it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Back => "this is the back of the hand: show the palm",
            Self::Closed => "the fingers cover the palm: open the hand",
            Self::CutOff => "the palm is outside the picture: show all of it",
            Self::Far => "the hand is too small in the picture: bring it closer",
            Self::Tilted => "the palm is seen from the side: turn it to the camera",
            Self::Dark => "the palm is too dark: add light",
            Self::Glare => "the palm is burnt out by the light: move it out of the glare",
            Self::Blurred => "the palm shows no lines: hold it still, bare and in focus",
        }
    }
}

/// How well a palm can be expected to compare.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Quality {
    /// From 0 to 100.
    pub value: u8,
    /// The first thing to improve. A camera waits until there is none.
    pub flaw: Option<Flaw>,
    /// Whether the palm can be compared at all. A still is refused only if not.
    pub usable: bool,
}

impl Quality {
    /// What the joints alone show to be wrong. It costs next to nothing, so a camera can ask on every frame.
    pub fn of_pose(landmarks: &Landmarks) -> Option<Flaw> {
        let span = Patch::span_of(landmarks);
        let reach = |joint: usize| landmarks.points[joint].distance(landmarks.points[0]);
        let folded = FINGERS[1..].iter().filter(|finger| reach(finger[3]) < reach(finger[0])).count();
        [(Flaw::Back, landmarks.view() == View::Back), (Flaw::Closed, folded >= 2), (Flaw::Far, span < 115.0)]
            .into_iter()
            .find_map(|(flaw, present)| present.then_some(flaw))
    }

    pub(super) fn of_patch(patch: &Patch) -> Self {
        let seen = (patch.skin.area() as f32 / (0.7 * (SIDE * SIDE) as f32)).min(1.0);
        let lines = patch.levels.blur(1.0).zip(&patch.levels.blur(2.5), |fine, coarse| (fine - coarse).abs());
        let contrast = Plane::mean(&lines);
        let flaw = [
            (Flaw::CutOff, seen < 0.7),
            (Flaw::Dark, patch.levels.mean().exp() < 35.0),
            (Flaw::Blurred, contrast < 0.002),
        ]
        .into_iter()
        .find_map(|(flaw, present)| present.then_some(flaw));
        Self {
            value: (100.0 * seen * contrast / (contrast + 0.003)) as u8,
            flaw,
            usable: seen > 0.3 && contrast > 0.0003,
        }
    }

    /// The error for a palm that cannot be compared.
    pub fn require_usable(&self) -> Result<()> {
        if self.usable { Ok(()) } else { Err(Error::Unusable(self.flaw.unwrap_or(Flaw::Blurred).advice().into())) }
    }
}

impl Stage for Quality {
    fn make(sample: &Sample) -> Result<Self> {
        let quality = sample.get::<Patch>()?.quality();
        let pose = if sample.input() == Input::Hand { Self::of_pose(&*sample.get::<Landmarks>()?) } else { None };
        let hidden = matches!(pose, Some(Flaw::Back | Flaw::Closed));
        Ok(Self {
            value: if hidden { 0 } else { quality.value },
            flaw: pose.into_iter().chain(quality.flaw).min(),
            usable: quality.usable && !hidden,
        })
    }
}
