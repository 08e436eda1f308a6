//! The other people, from whom components are learnt and among whom impostors are found.

use super::memo::Memo;
use crate::frame::Frame;
use crate::hand::{Landmarks, Side, Silhouette};
use crate::methods::{Features, Matcher};
use crate::synth::{Backdrop, Hand, Person, Shot};
use crate::{Input, Sample};

const PEOPLE: usize = 20;
/// One reference and four probes.
pub const SHOTS: usize = 5;
/// Far from the seeds that the lessons show, so that nobody meets themselves.
const FIRST_SEED: usize = 1000;

#[derive(Default)]
pub struct Crowd {
    members: Vec<Member>,
    /// All that is learnt from the crowd alone.
    pub memo: Memo,
}

struct Member {
    hand: Hand,
    shots: Vec<(Frame, Silhouette, Landmarks)>,
}

impl Crowd {
    /// Draws the next person who has fewer than so many shots, and says how far that brings it. None when all have them.
    pub fn grow(&mut self, shots: usize) -> Option<f32> {
        let next = (0..PEOPLE).find(|&index| self.members.get(index).map_or(0, |member| member.shots.len()) < shots)?;
        let seed = FIRST_SEED + next;
        if next == self.members.len() {
            self.members.push(Member { hand: Person::new(seed as u64).hand(Side::Right), shots: Vec::new() });
        }
        let member = &mut self.members[next];
        for index in member.shots.len()..shots {
            // Only the first shot's skin is looked at, so the others can be coarse.
            let side = if index == 0 { 400 } else { 300 };
            let usual = Shot::new((seed * SHOTS + index) as u64);
            let (pitch, yaw) = (0.5 * usual.pitch, 0.5 * usual.yaw);
            let shot = Shot { width: side, height: side, scale: 0.7, pitch, yaw, backdrop: Backdrop::Dark, ..usual };
            let drawn = member.hand.render(&shot);
            // The true joints and outline spare a hundred searches for the hand.
            let joints = Landmarks { points: drawn.joints, world: Default::default(), presence: 1.0, rightness: 1.0 };
            member.shots.push((drawn.frame, Silhouette::given(drawn.mask), joints));
        }
        Some((next + 1) as f32 / PEOPLE as f32)
    }

    /// Everyone's shot with this number.
    pub fn samples(&self, shot: usize) -> impl Iterator<Item = Sample<'_>> {
        self.members.iter().map(move |member| {
            let (frame, silhouette, joints) = &member.shots[shot];
            Sample::new(frame, Input::Hand, None).with(silhouette.clone()).with(joints.clone())
        })
    }

    /// Everyone's features in that shot, where the method finds any.
    pub fn features(&self, matcher: &Matcher, shot: usize) -> Vec<Option<Features>> {
        self.samples(shot).map(|sample| matcher.extract(&sample).ok()).collect()
    }
}
