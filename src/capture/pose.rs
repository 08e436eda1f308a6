//! What a hand's fingers are doing.

use serde::{Deserialize, Serialize};

use crate::hand::Landmarks;
use crate::hand::landmarks::Fingers;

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
    /// Those that a movement check may ask for.
    pub const ASKED: [Self; 6] = [Self::Fist, Self::Thumb, Self::One, Self::Two, Self::Three, Self::Back];

    /// The name under which an enrolment stores it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// With so many fingers up and the others folded.
    fn counting(up: usize) -> Self {
        [Self::Fist, Self::One, Self::Two, Self::Three][up]
    }
}

/// A finger whose reach lies between these is on its way, and a hand with one is in no pose yet.
const FOLDED: f32 = 0.3;
const STRAIGHT: f32 = 0.45;
/// The same for the thumb.
const THUMB_FOLDED: f32 = 0.1;
/// A thumb that is drawn in from further out than this has not begun to fold.
const THUMB_RELAXED: f32 = -0.8;
/// From there to folded.
const THUMB_TRAVEL: f32 = 1.2;

/// How one hand looks when it shows its palm. It may lack a finger, or be unable to straighten one, so poses are read
/// against this.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RestPose {
    fingers: Fingers,
    pub thumb_on_right: bool,
}

impl RestPose {
    pub fn of(hand: &Landmarks) -> Self {
        Self { fingers: hand.fingers(), thumb_on_right: hand.thumb_on_right() }
    }

    /// Whether the pose differs from the way this hand rests.
    pub fn can_make(&self, pose: Pose) -> bool {
        match pose {
            Pose::Thumb => self.fingers.thumb < THUMB_FOLDED - 0.2,
            Pose::Open | Pose::Back => true,
            _ => (0..self.fingers.up()).any(|up| Pose::counting(up) == pose),
        }
    }

    /// How far the finger that has moved most is bent: 0 at rest, and about 1 when folded. There is none unless the palm
    /// is towards the camera.
    pub fn bend(&self, hand: &Landmarks) -> Option<f32> {
        let now = hand.fingers();
        let thumb = (now.thumb - self.fingers.thumb.max(THUMB_RELAXED)) / THUMB_TRAVEL;
        let faces = !now.is_edge_on && hand.thumb_on_right() == self.thumb_on_right;
        faces.then(|| self.own(now).map(|(rest, reach)| rest - reach).fold(thumb, f32::max))
    }

    /// The pose, if the hand is plainly in one. It counts the fingers, whichever they are.
    pub fn read(&self, hand: &Landmarks) -> Option<Pose> {
        let now = Some(hand.fingers()).filter(|now| !now.is_edge_on)?;
        let up = self.own(now).filter(|&(_, reach)| reach > STRAIGHT).count();
        let folded = self.own(now).filter(|&(_, reach)| reach < FOLDED).count();
        if hand.thumb_on_right() != self.thumb_on_right {
            // From behind, the network can only guess where folded fingers and the thumb are.
            return (folded == 0).then_some(Pose::Back);
        }
        match folded {
            _ if up + folded < self.fingers.up() => None,
            0 if now.thumb > THUMB_FOLDED && self.can_make(Pose::Thumb) => Some(Pose::Thumb),
            0 => Some(Pose::Open),
            // Many people count the thumb and many do not, so this is no answer, right or wrong.
            _ if (1..=2).contains(&up) && now.thumb < THUMB_RELAXED => None,
            _ => Some(Pose::counting(up)),
        }
    }

    /// The reach at rest and `now` of each finger that is up at rest.
    fn own(&self, now: Fingers) -> impl Iterator<Item = (f32, f32)> {
        self.fingers.reach.into_iter().zip(now.reach).filter(|&(rest, _)| rest > Fingers::UP)
    }
}
