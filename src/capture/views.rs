//! The several views of an enrolment.

use super::Instruction;
use super::burst::Burst;
use super::tracker::palm_length;
use crate::gallery::Presentation;
use crate::hand::Landmarks;
use crate::hand::landmarks::KNUCKLES;

/// One view as the hand comes, one at another distance, and two tilts.
const VIEWS: usize = 4;
/// Views that must agree with each other before an enrolment can end.
const MIN_VIEWS: usize = 2;
/// Seconds to wait for the movement that was asked for. Then the view is taken as it is.
const WAIT: f64 = 1.8;
/// Seconds after which a view that has not come is done without.
const GIVE_UP: f64 = 4.0;
/// A change of the palm's length, or of its width against its length, that makes a new view.
const NEW_DISTANCE: f32 = 1.12;
const NEW_TILT: f32 = 1.06;
/// A palm longer than this share of the frame's shorter side has no room to come nearer.
const LARGE: f32 = 0.36;

#[derive(Default)]
pub struct EnrolmentViews {
    presentation: Presentation,
    /// How many views have been taken or done without.
    step: usize,
    /// The hand in the last view, and when the next was asked for.
    last: Option<(Landmarks, f64)>,
}

impl EnrolmentViews {
    pub fn progress(&self, of_burst: f32) -> f32 {
        (self.step as f32 + of_burst) / VIEWS as f32
    }

    /// How many bursts it has kept.
    pub fn count(&self) -> usize {
        self.presentation.palms()
    }

    /// The movement to ask for, until it is made or has been waited for long enough.
    pub fn request(&self, hand: &Landmarks, shorter_side: f32, time: f64) -> Option<Instruction> {
        let (last, _) = self.last.as_ref().filter(|(_, asked)| time - asked < WAIT)?;
        let change = |measure: fn(&Landmarks) -> f32| (measure(hand) / measure(last)).ln().abs().exp();
        let shape = |hand: &Landmarks| hand.points[KNUCKLES[0]].distance(hand.points[KNUCKLES[3]]) / palm_length(hand);
        let (request, made) = match self.step {
            1 if palm_length(last) > LARGE * shorter_side => (Instruction::Further, change(palm_length) > NEW_DISTANCE),
            1 => (Instruction::Nearer, change(palm_length) > NEW_DISTANCE),
            2 => (Instruction::Tilt, change(shape) > NEW_TILT),
            _ => (Instruction::TiltBack, change(shape) > NEW_TILT),
        };
        (!made).then_some(request)
    }

    /// Keeps the burst if it agrees with those so far.
    pub fn add(&mut self, burst: Burst, time: f64) {
        self.presentation.add(burst.view);
        if self.presentation.agreeing_palms().is_ok() {
            (self.step, self.last) = (self.step + 1, Some((burst.hand, time)));
        } else if self.count() > MIN_VIEWS {
            self.presentation.retract();
        } else {
            // Of two views that disagree, either may be the bad one.
            *self = Self::default();
        }
    }

    /// All the views, once each has been taken or done without.
    pub fn finished(&mut self, time: f64) -> Option<Presentation> {
        if self.count() >= MIN_VIEWS
            && let Some((_, asked)) = &mut self.last
            && time - *asked > GIVE_UP
        {
            (self.step, *asked) = (self.step + 1, time);
        }
        if self.step >= VIEWS { self.take_if_enough() } else { None }
    }

    pub fn take_if_enough(&mut self) -> Option<Presentation> {
        (self.count() >= MIN_VIEWS).then(|| std::mem::take(&mut self.presentation))
    }
}
