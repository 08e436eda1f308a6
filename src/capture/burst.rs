//! Waiting for good frames, and collecting them into a burst.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;

use super::pose::RestPose;
use super::tracker::{palm_length, scaled};
use super::{Instruction, VideoFrame};
use crate::frame::Frame;
use crate::hand::{Flaw, Landmarks, Patch, Quality};
use crate::{Input, Sample};

/// Merging five frames takes out most of a webcam's noise.
const BURST: usize = 5;
/// A burst's frames need not follow each other, which flickering light would prevent, but a gap of this many seconds
/// starts it again.
const MAX_GAP: f64 = 2.0;
/// A hand is still once it has stayed within this share of its palm's length for this many seconds.
const STILL_REACH: f32 = 0.2;
const STILL_FOR: f64 = 0.12;
/// An instruction that has had no effect after this many seconds may be one that this hand or room cannot meet.
const PATIENCE: f64 = 2.5;
/// From then on a frame of this quality will do.
const ENOUGH: u8 = 35;
/// How many examined frames show what this camera usually gives.
const MEMORY: usize = 40;

/// A few frames of one palm in one pose, merged.
pub struct Burst {
    pub view: Patch,
    pub hand: Landmarks,
    /// Whether most of the latest frames showed the palm's lines. If not, this is a lucky moment that will not come again.
    pub is_typical: bool,
}

#[derive(Default)]
pub struct BurstCollector {
    /// Each with its quality.
    patches: Vec<(u8, Patch)>,
    /// How the burst's hand looked, and when its last frame was taken.
    taken: Option<(RestPose, f64)>,
    /// Where the hand has stayed, and since when.
    anchor: Option<(Vec2, f64)>,
    /// What stood in the way in the last frame, and when that was.
    last: Option<(Instruction, f64)>,
    /// For how long each instruction has been needed since the last flawless frame.
    needed: BTreeMap<Instruction, f64>,
    ready: bool,
    /// Whether each of the latest examined frames showed lines.
    clear: VecDeque<bool>,
}

impl BurstCollector {
    /// Whether the next frame will be examined, and so should come at full size with exact joints.
    pub fn is_ready(&self) -> bool {
        self.ready
    }

    pub fn progress(&self) -> f32 {
        self.patches.len() as f32 / BURST as f32
    }

    /// The instruction that was needed for longest.
    pub fn advice(&self) -> Instruction {
        // A hand that was there for a while says more than the time before it came.
        let weight = |(&instruction, &time): (&Instruction, &f64)| match instruction {
            Instruction::ShowHand => time.min(PATIENCE),
            _ => time,
        };
        let longest = self.needed.iter().max_by(|&a, &b| weight(a).total_cmp(&weight(b)));
        longest.map_or(Instruction::HoldStill, |(&instruction, _)| instruction)
    }

    /// Drops the frames so far, and examines none until it is stepped again.
    pub fn restart(&mut self) {
        self.patches.clear();
        (self.ready, self.last) = (false, None);
    }

    /// Takes one frame. It gives the finished burst, or what the person should do.
    pub fn step(&mut self, video: &VideoFrame, hand: Option<&Landmarks>) -> Result<Burst, Instruction> {
        if let Some((instruction, time)) = self.last.take() {
            *self.needed.entry(instruction).or_default() += video.time - time;
        }
        let examine = std::mem::take(&mut self.ready);
        let Some(hand) = hand else {
            let instruction = if is_dark(video.frame) { Instruction::MoreLight } else { Instruction::ShowHand };
            self.last = Some((instruction, video.time));
            return Err(instruction);
        };
        let mut faults = self.faults_of_pose(hand, video.time);
        // A hand that lacks a finger may be let off opening, and one that covers its palm never is.
        if !hand.fingers().cover_palm() && faults.iter().all(|&fault| self.is_waived(fault)) {
            self.ready = true;
            if examine {
                self.examine(video, hand, &mut faults);
            }
        }
        let blocking = faults.iter().find(|&&fault| !self.is_waived(fault));
        self.last = blocking.or(faults.first()).map(|&fault| (fault, video.time));
        if self.patches.len() < BURST {
            return Err(self.last.map_or(Instruction::HoldStill, |(fault, _)| fault));
        }
        self.ready = false;
        let mut patches = std::mem::take(&mut self.patches);
        patches.sort_by_key(|(quality, _)| Reverse(*quality));
        let view = patches[0].1.merged_with(patches[1..].iter().map(|(_, patch)| patch));
        let is_typical = 2 * self.clear.iter().filter(|&&clear| clear).count() >= self.clear.len();
        Ok(Burst { view, hand: hand.clone(), is_typical })
    }

    fn is_waived(&self, fault: Instruction) -> bool {
        fault != Instruction::ShowPalm && self.needed.get(&fault).is_some_and(|&time| time > PATIENCE)
    }

    fn faults_of_pose(&mut self, hand: &Landmarks, time: f64) -> Vec<Instruction> {
        let centre = hand.centre();
        self.anchor = self.anchor.filter(|(at, _)| at.distance(centre) < STILL_REACH * palm_length(hand));
        let moving = time - self.anchor.get_or_insert((centre, time)).1 < STILL_FOR;
        let fingers = match hand.fingers() {
            fingers if fingers.is_edge_on => Some(Instruction::FaceCamera),
            fingers => (fingers.up() < 4).then_some(Instruction::OpenHand),
        };
        let flaw = Quality::of_pose(hand).map(Instruction::from);
        let mut faults: Vec<_> =
            [flaw, fingers, moving.then_some(Instruction::HoldStill)].into_iter().flatten().collect();
        faults.sort();
        faults
    }

    /// Keeps the frame's palm if it is good, and otherwise adds to `faults`.
    fn examine(&mut self, video: &VideoFrame, hand: &Landmarks, faults: &mut Vec<Instruction>) {
        let sample = Sample::new(video.frame, Input::Hand, None).with(scaled(hand, 1.0 / video.scale));
        let (Ok(quality), Ok(patch)) = (sample.get::<Quality>(), sample.get::<Patch>()) else {
            return faults.push(Instruction::HoldStill);
        };
        self.clear.push_front(quality.flaw != Some(Flaw::Blurred));
        self.clear.truncate(MEMORY);
        faults.extend(quality.flaw.map(Instruction::from));
        let will_do = quality.usable && quality.value >= ENOUGH && quality.flaw != Some(Flaw::Blurred);
        if faults.is_empty() {
            self.needed.clear();
        } else if !will_do || !faults.iter().all(|&fault| self.is_waived(fault)) {
            return;
        }
        let rest = RestPose::of(hand);
        let same =
            |(was, time): (RestPose, f64)| was.thumb_on_right == rest.thumb_on_right && video.time - time < MAX_GAP;
        if !self.taken.replace((rest, video.time)).is_some_and(same) {
            self.patches.clear();
        }
        self.patches.push((quality.value, Patch::clone(&patch)));
    }
}

/// Whether a hand could be in the frame unseen, since nothing in it is brighter than a tenth of white.
fn is_dark(frame: &Frame) -> bool {
    frame.pixels().as_raw().iter().step_by(997).all(|&level| level < 26)
}
