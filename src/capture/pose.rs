//! What a hand's fingers are doing.

use glam::{Mat2, Vec2};
use serde::{Deserialize, Serialize};

use crate::hand::Landmarks;
use crate::hand::landmarks::{FINGERS, KNUCKLES, WRIST};

/// A finger is up when its tip lies beyond its knuckle by this share of the way from the wrist to that knuckle.
/// Straight fingers are near 0.9 and folded ones near -0.3.
const UP: f32 = 0.38;
/// The thumb's tip is measured from the palm's edge below the index finger, in widths of the palm. One that is
/// stretched out lies near -1.3, one held against the hand near -0.4, and a folded one near 0.5.
const THUMB_FOLDED: f32 = -0.1;
const THUMB_OUT: f32 = -0.8;
/// A palm narrower than this share of its length is seen edge on, and its fingers cannot be counted.
const EDGE_ON: f32 = 0.25;

/// A way to hold the hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Pose {
    Open,
    Fist,
    /// Four fingers up and the thumb folded.
    Thumb,
    One,
    Two,
    Three,
    /// Open, with its back to the camera.
    Back,
}

impl Pose {
    /// Those that a movement check asks for.
    pub const ASKED: [Self; 6] = [Self::Fist, Self::Thumb, Self::One, Self::Two, Self::Three, Self::Back];

    /// The name under which an enrolment stores it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Counts the fingers, whichever they are and whichever way the hand faces. So it never gives [`Pose::Back`].
    pub fn of_fingers(hand: &Landmarks) -> Option<Self> {
        let at = |joint: usize| hand.points[joint];
        let (across, along) = (at(KNUCKLES[3]) - at(KNUCKLES[0]), at(KNUCKLES[0]) - at(WRIST));
        if across.perp_dot(along).abs() <= EDGE_ON * along.length_squared() {
            return None;
        }
        let Vec2 { x: thumb, .. } = Mat2::from_cols(across, along).inverse() * (at(FINGERS[0][3]) - at(KNUCKLES[0]));
        let up = FINGERS[1..].iter().filter(|&&[knuckle, .., tip]| {
            let ray = at(knuckle) - at(WRIST);
            (at(tip) - at(knuckle)).dot(ray) > UP * ray.length_squared()
        });
        match up.count() {
            0 => Some(Self::Fist),
            // Many people count the thumb and many do not, so this is no answer, right or wrong.
            1 | 2 if thumb < THUMB_OUT => None,
            1 => Some(Self::One),
            2 => Some(Self::Two),
            3 => Some(Self::Three),
            _ if thumb > THUMB_FOLDED => Some(Self::Thumb),
            _ => Some(Self::Open),
        }
    }
}

/// How one hand looks when it shows its palm. Poses are read against this.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RestPose {
    /// Not [`Pose::Open`] for a hand that lacks a finger or cannot straighten one.
    pub fingers: Option<Pose>,
    pub thumb_on_right: bool,
}

impl RestPose {
    pub fn of(hand: &Landmarks) -> Self {
        Self { fingers: Pose::of_fingers(hand), thumb_on_right: hand.thumb_on_right() }
    }

    pub fn read(&self, hand: &Landmarks) -> Option<Pose> {
        let fingers = Pose::of_fingers(hand)?;
        let open = fingers == Pose::Open || Some(fingers) == self.fingers;
        let turned = hand.thumb_on_right() != self.thumb_on_right;
        Some(match (turned, open) {
            // From behind, the network can only guess where the thumb is.
            (true, _) if open || fingers == Pose::Thumb => Pose::Back,
            (false, true) => Pose::Open,
            _ => fingers,
        })
    }
}
