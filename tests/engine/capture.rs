//! Whole captures of synthetic hands, through the real networks.

use std::sync::LazyLock;

use glam::Vec2;
use palmaris::capture::{Attempt, Capture, Fault, Guidance, Instruction, Liveness, Outcome, Pose, Status, VideoFrame};
use palmaris::frame::Frame;
use palmaris::gallery::{Enrolment, Id, Name};
use palmaris::hand::Side;
use palmaris::score::Score;
use palmaris::synth::{self, Hand, Light, Person, Shot};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::NETWORKS;

static OWNER: LazyLock<Hand> = LazyLock::new(|| Person::new(1).hand(Side::Right));
static OPEN: LazyLock<Frame> = LazyLock::new(|| OWNER.render(&Shot::new(2)).frame);
static STRANGER: LazyLock<Hand> = LazyLock::new(|| Person::new(2).hand(Side::Right));
static ENROLMENT: LazyLock<Enrolment> = LazyLock::new(|| {
    let mut attempt = Attempt::new(None, Score::DEFAULT_THRESHOLD);
    attempt.add_still(&NETWORKS, &OWNER.render(&Shot::new(1)).frame).unwrap();
    enrolment_of(&attempt)
});

fn enrolment_of(attempt: &Attempt) -> Enrolment {
    Enrolment::new(Id::from_random([1; 16]), Name::new("owner").unwrap(), 0, attempt.probe().unwrap()).unwrap()
}

/// An attempt before a camera of five frames a second, which is about what a device six times too slow manages.
struct Sitting {
    attempt: Attempt,
    frames: usize,
    told: Vec<Guidance>,
}

impl Sitting {
    fn new(capture: Capture) -> Self {
        Self { attempt: Attempt::new(Some(capture), Score::DEFAULT_THRESHOLD), frames: 0, told: Vec::new() }
    }

    /// Shows frames, chosen by their number and the guidance so far, until no more are wanted.
    fn watch<'a>(&mut self, mut show: impl FnMut(usize, Option<&Guidance>) -> &'a Frame) -> &Guidance {
        loop {
            let video =
                VideoFrame { frame: show(self.frames, self.told.last()), scale: 1.0, time: self.frames as f64 / 5.0 };
            self.frames += 1;
            self.told.push(self.attempt.capture().unwrap().step(&NETWORKS, &video).unwrap());
            if self.told[self.frames - 1].status != Status::Running {
                return &self.told[self.frames - 1];
            }
        }
    }

    /// Captures from frames that take turns, and compares with the owner's enrolment.
    fn verifying(frames: &[Frame]) -> Self {
        let mut sitting = Self::new(Capture::for_recognition());
        assert_eq!(sitting.watch(|number, _| &frames[number % frames.len()]).status, Status::Done);
        sitting.attempt.verify(vec![ENROLMENT.clone()]).unwrap();
        sitting
    }

    fn is_match(&self) -> bool {
        self.attempt.outcome().unwrap().matched.is_some()
    }

    fn told(&self, instruction: Instruction) -> bool {
        self.told.iter().any(|guidance| guidance.instruction == instruction)
    }
}

/// The owner's palm and then the movement check, in which `show` is given the pose that is asked for.
fn checked<'a>(seed: u64, show: impl Fn(Option<Pose>) -> &'a Frame) -> Outcome {
    let mut sitting = Sitting::verifying(std::slice::from_ref(&OPEN));
    assert!(sitting.attempt.check_movement(&mut Pcg64::seed_from_u64(seed)).unwrap());
    assert_eq!(sitting.attempt.outcome().unwrap().matched, None, "an unfinished check is no match");
    sitting.watch(|_, told| told.filter(|told| told.status == Status::Running).map_or(&OPEN, |told| show(told.pose)));
    sitting.attempt.outcome().unwrap()
}

fn posed(pose: Pose) -> &'static Frame {
    static FRAMES: LazyLock<[Frame; 6]> = LazyLock::new(|| {
        Pose::ASKED.map(|pose| {
            let (_, pose) = synth::Pose::NAMED.into_iter().find(|(name, _)| *name == pose.name()).unwrap();
            OWNER.render(&Shot { pose, ..Shot::new(2) }).frame
        })
    });
    &FRAMES[Pose::ASKED.iter().position(|&asked| asked == pose).unwrap()]
}

#[test]
fn every_pose_is_read() {
    let find = |frame| NETWORKS.find(frame).unwrap();
    let rest = palmaris::capture::RestPose::of(&find(&OPEN));
    assert_eq!(rest.read(&find(&OPEN)), Some(Pose::Open));
    assert_eq!(Pose::ASKED.map(|pose| rest.read(&find(posed(pose)))), Pose::ASKED.map(Some));
}

#[test]
fn a_hand_that_obeys_passes_the_movement_check() {
    let outcome = checked(1, |pose| pose.map_or(&OPEN, posed));
    assert!(outcome.matched.is_some() && outcome.liveness == Liveness::Checked, "{outcome:?}");
}

#[test]
fn a_still_a_hand_that_leaves_and_a_swapped_palm_fail_the_movement_check() {
    let (empty, other) = (Shot::new(2).empty(), STRANGER.render(&Shot::new(2)).frame);
    let outcomes =
        [checked(2, |_| &OPEN), checked(3, |_| &empty), checked(4, |pose| pose.map(posed).unwrap_or(&other))];
    assert!(outcomes.iter().all(|outcome| outcome.matched.is_none() && outcome.liveness == Liveness::Failed));
    assert_eq!(outcomes.map(|outcome| outcome.fault), [Fault::TooSlow, Fault::HandLost, Fault::OtherPalm].map(Some));
}

#[test]
fn a_stranger_is_refused_before_any_pose_is_asked() {
    let mut sitting = Sitting::verifying(&[STRANGER.render(&Shot::new(2)).frame]);
    assert!(!sitting.attempt.check_movement(&mut Pcg64::seed_from_u64(1)).unwrap() && !sitting.is_match());
}

#[test]
fn an_enrolment_asks_for_other_views_and_finishes_without_them() {
    let mut sitting = Sitting::new(Capture::for_enrolment());
    assert_eq!(sitting.watch(|_, _| &OPEN).status, Status::Done);
    assert!(
        sitting.told(Instruction::Tilt) && (sitting.told(Instruction::Nearer) || sitting.told(Instruction::Further))
    );
    assert!(sitting.told.is_sorted_by(|a, b| a.progress <= b.progress + 0.25));
    assert!(enrolment_of(&sitting.attempt).references() > 1);
}

#[test]
fn an_enrolment_keeps_only_one_of_two_people() {
    let other = STRANGER.render(&Shot::new(2)).frame;
    let mut sitting = Sitting::new(Capture::for_enrolment());
    assert_eq!(sitting.watch(|number, _| if number < 10 { &other } else { &OPEN }).status, Status::Done);
    let scores = [&other, &*OPEN].map(|frame| {
        let mut attempt = Attempt::new(None, Score::DEFAULT_THRESHOLD);
        attempt.add_still(&NETWORKS, frame).unwrap();
        enrolment_of(&sitting.attempt).score(attempt.probe().unwrap())
    });
    assert_eq!(scores.map(|score| score >= Score::DEFAULT_THRESHOLD), [false, true]);
}

#[test]
fn a_tremor_or_flickering_light_does_not_stop_a_capture() {
    let shot = Shot::new(2);
    let shaking = [0.0, 0.07, 0.2].map(|seconds| OWNER.render(&shot.shaken(seconds, 0.06)).frame);
    assert!(Sitting::verifying(&shaking).is_match());
    let dark = OWNER.render(&Shot { light: Light { brightness: 0.15, ..shot.light }, ..shot }).frame;
    assert!(Sitting::verifying(&[OPEN.clone(), dark]).is_match());
}

#[test]
fn a_missing_finger_or_a_small_hand_does_not_stop_a_capture() {
    for person in [Person { missing_finger: Some(2), ..Person::new(1) }, Person { size: 0.6, ..Person::new(1) }] {
        Sitting::verifying(&[person.hand(Side::Right).render(&Shot::new(2)).frame]);
    }
}

#[test]
fn a_capture_that_never_sees_a_palm_ends_with_advice() {
    let black = Frame::new(image::RgbImage::new(64, 48)).unwrap();
    for (frame, advice) in [
        (posed(Pose::Back), Instruction::ShowPalm),
        (posed(Pose::Fist), Instruction::OpenHand),
        (&black, Instruction::MoreLight),
    ] {
        let mut capture = Capture::for_recognition();
        let mut told = (0..30)
            .map(|second| capture.step(&NETWORKS, &VideoFrame { frame, scale: 1.0, time: second.into() }).unwrap());
        let last = told.find(|guidance| guidance.status != Status::Running).unwrap();
        assert_eq!((last.status, last.instruction), (Status::GaveUp, advice));
    }
}

#[test]
fn of_two_hands_the_first_is_followed_even_when_it_blinks_out_and_the_other_is_larger() {
    let at = |x, scale| Shot { centre: Vec2::new(x, 0.5), scale, ..Shot::new(2) };
    let (left, right) = (at(0.27, 0.66), at(0.74, 0.8));
    let [alone, both, other] =
        [OWNER.render(&left), OWNER.render_before(&left, &[(&STRANGER, right)]), STRANGER.render(&right)]
            .map(|shown| shown.frame);
    let sitting = Sitting::verifying(&[alone, both.clone(), other, both.clone(), both.clone(), both.clone(), both]);
    assert!(sitting.is_match());
    assert!(sitting.told.iter().flat_map(|guidance| guidance.joints.first()).all(|wrist| wrist.x < 0.5));
}

#[test]
fn a_capture_goes_on_when_the_phone_turns() {
    let upright = OWNER.render(&Shot { width: 480, height: 640, ..Shot::new(2) }).frame;
    let mut sitting = Sitting::new(Capture::for_recognition());
    sitting.watch(|number, _| if number < 4 { &upright } else { &OPEN });
    sitting.attempt.verify(vec![ENROLMENT.clone()]).unwrap();
    assert!(sitting.is_match() && sitting.frames < 10, "{} frames", sitting.frames);
}
