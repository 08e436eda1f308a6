//! From a camera's frames over time to guidance, the views of a palm, and the movement check.
//!
//! Time and randomness are passed in, so all of it runs the same in a test as in the page.

mod burst;
mod challenge;
mod flow;
mod guidance;
mod pose;
mod tracker;
mod views;

use burst::{Burst, BurstCollector};
use challenge::Challenge;
pub use challenge::{Fault, allowed_poses};
use guidance::Prompt;
pub use guidance::{Guidance, Instruction, Status};
pub use pose::{Pose, RestPose};
use rand::Rng;
pub use tracker::Tracker;
use views::EnrolmentViews;

use crate::Result;
use crate::frame::Frame;
use crate::gallery::{Enrolment, Presentation};
use crate::hand::{Landmarks, Networks, patch};
use crate::score::Score;

/// Seconds without a good view after which a capture ends with advice.
const TIME_LIMIT: f64 = 20.0;
/// An enrolment whose views never agree ends after this many seconds.
const ENROLMENT_LIMIT: f64 = 45.0;
/// The longer side of the frames that guide the hand. The networks look at far fewer pixels than this.
const GUIDING_SIZE: u32 = 640;
/// And of those whose palm is kept.
const DETAIL_SIZE: u32 = 1920;
/// Tries at the palm after the poses. The palm before them has already passed, so more tries let no stranger in.
const TRIES_AFTER: u32 = 3;

/// One frame of a camera.
pub struct VideoFrame<'a> {
    pub frame: &'a Frame,
    /// The camera's pixels in one of the frame's, which may have been scaled down to [`Capture::frame_size`].
    pub scale: f32,
    /// In seconds, from any start.
    pub time: f64,
}

/// The last frame of a burst, with the hand in its pixels.
pub struct Still {
    pub frame: Frame,
    pub hand: Landmarks,
}

enum Task {
    Enrol(Box<EnrolmentViews>),
    Palm,
    Check(Box<Check>),
}

/// A movement check under way.
struct Check {
    challenge: Challenge,
    rest: RestPose,
    enrolment: Enrolment,
    threshold: Score,
    tries: u32,
}

/// One person before the camera, from the first frame to the last.
pub struct Capture {
    task: Task,
    tracker: Tracker,
    collector: BurstCollector,
    prompt: Prompt,
    status: Status,
    /// The first frame's time, the last one's, and when something was last achieved.
    times: Option<[f64; 3]>,
    presentation: Presentation,
    /// How the hand looked in the last of its views.
    rest: Option<RestPose>,
    checked: Option<std::result::Result<(), Fault>>,
    /// One for each view, if they were asked for.
    stills: Option<Vec<Still>>,
}

impl Capture {
    /// Takes several views that agree with each other.
    pub fn for_enrolment() -> Self {
        Self::new(Task::Enrol(Box::default()))
    }

    /// Takes one view. A movement check can follow.
    pub fn for_recognition() -> Self {
        Self::new(Task::Palm)
    }

    fn new(task: Task) -> Self {
        let (tracker, collector, prompt) = Default::default();
        Self {
            task,
            tracker,
            collector,
            prompt,
            status: Status::Running,
            times: None,
            presentation: Presentation::default(),
            rest: None,
            checked: None,
            stills: None,
        }
    }

    /// The longer side to which the next frame can be scaled down.
    pub fn frame_size(&self) -> u32 {
        if self.collector.is_ready() { DETAIL_SIZE } else { GUIDING_SIZE }
    }

    /// The palm's views, once they are captured.
    pub fn take_presentation(&mut self) -> Presentation {
        std::mem::take(&mut self.presentation)
    }

    /// Keeps a whole frame of each view, for methods that need more of the hand than its palm.
    pub fn keep_stills(&mut self) {
        self.stills = Some(Vec::new());
    }

    pub fn take_stills(&mut self) -> Vec<Still> {
        self.stills.take().unwrap_or_default()
    }

    /// How the movement check ended, if it has.
    pub fn checked(&self) -> Option<std::result::Result<(), Fault>> {
        self.checked
    }

    /// Goes on from a palm that matched `enrolment` to ask for poses, and then for that palm again.
    pub fn check_movement(&mut self, enrolment: Enrolment, threshold: Score, random: &mut impl Rng) -> Result<()> {
        let (Some(rest), Some([_, time, _])) = (&self.rest, self.times) else { return Err(crate::Error::NoHand) };
        let skipped = |pose: Pose| rest.fingers == Some(pose) || enrolment.skipped_poses.contains(&pose.name());
        let challenge = Challenge::new(allowed_poses(skipped)?, random, time);
        self.task = Task::Check(Box::new(Check { challenge, rest: *rest, enrolment, threshold, tries: 0 }));
        (self.status, self.prompt) = (Status::Running, Prompt::default());
        Ok(())
    }

    pub fn step(&mut self, networks: &Networks, video: &VideoFrame) -> Guidance {
        self.times.get_or_insert([video.time; 3])[1] = video.time;
        let track = self.tracker.track();
        let hand = self.tracker.step(networks, video, self.collector.is_ready());
        if self.tracker.track() != track {
            self.lose_hand();
        }
        let wanted = match self.status {
            Status::Running => self.work(video, hand.as_ref()),
            _ => Instruction::HoldStill,
        };
        let pose = match &self.task {
            Task::Check(check) => check.challenge.wanted(),
            _ => None,
        };
        let instruction = match self.status {
            Status::GaveUp => self.collector.advice(),
            _ if pose.is_some() => Instruction::Pose,
            _ => self.prompt.show(wanted, video.time),
        };
        let camera = video.frame.size() * video.scale;
        let palm = hand.iter().filter(|hand| pose.is_none() && hand.view() == crate::hand::View::Palm);
        Guidance {
            status: self.status,
            instruction,
            pose,
            progress: self.progress(),
            joints: hand.iter().flat_map(|hand| hand.points).map(|at| at / camera).collect(),
            patch: palm.flat_map(patch::outline).map(|at| at / camera).collect(),
        }
    }

    /// The next hand may be someone else's. An enrolment keeps its views, since all must agree anyway.
    fn lose_hand(&mut self) {
        self.collector.restart();
        if matches!(self.task, Task::Check(_)) && self.checked.is_none() {
            self.end_check(Err(Fault::HandLost));
        }
    }

    fn end_check(&mut self, result: std::result::Result<(), Fault>) {
        (self.checked, self.status) = (Some(result), Status::Done);
    }

    fn achieve(&mut self, time: f64) {
        self.times = self.times.map(|[first, ..]| [first, time, time]);
    }

    fn work(&mut self, video: &VideoFrame, hand: Option<&Landmarks>) -> Instruction {
        let time = video.time;
        match &mut self.task {
            Task::Enrol(views) => {
                if let Some((presentation, last)) = views.finished(time) {
                    (self.presentation, self.rest) = (presentation, Some(RestPose::of(last)));
                    self.status = Status::Done;
                    return Instruction::HoldStill;
                }
                let side = video.frame.size().min_element() * video.scale;
                if let Some(request) = hand.and_then(|hand| views.request(hand, side, time)) {
                    self.collector.restart();
                    return request;
                }
            }
            Task::Check(check) if check.challenge.wanted().is_some() => {
                if let Err(fault) = check.challenge.step(hand.and_then(|hand| check.rest.read(hand)), time) {
                    self.end_check(Err(fault));
                }
                self.achieve(time);
                return Instruction::OpenHand;
            }
            _ => {}
        }
        let instruction = match self.collector.step(video, hand) {
            Ok(burst) => {
                self.take(burst, video);
                Instruction::HoldStill
            }
            Err(instruction) => instruction,
        };
        let [first, _, achieved] = self.times.unwrap_or([time; 3]);
        match self.task {
            _ if self.status != Status::Running => {}
            Task::Check(_) if time - achieved > challenge::TIME_LIMIT => self.end_check(Err(Fault::TooSlow)),
            Task::Enrol(_) if time - first > ENROLMENT_LIMIT => self.status = Status::GaveUp,
            _ if time - achieved > TIME_LIMIT => self.status = Status::GaveUp,
            _ => {}
        }
        instruction
    }

    fn take(&mut self, burst: Burst, video: &VideoFrame) {
        let time = video.time;
        self.achieve(time);
        if let Some(stills) = &mut self.stills {
            stills.push(Still { frame: video.frame.clone(), hand: tracker::scaled(&burst.hand, 1.0 / video.scale) });
        }
        match &mut self.task {
            Task::Enrol(views) => {
                views.add(burst, time);
                self.stills.iter_mut().for_each(|stills| stills.truncate(views.count()));
            }
            Task::Palm => {
                self.presentation.add(burst.view);
                self.rest = Some(RestPose::of(&burst.hand));
                self.status = Status::Done;
            }
            Task::Check(check) => {
                check.tries += 1;
                if check.enrolment.score(&Presentation::from_iter([burst.view])) >= check.threshold {
                    self.end_check(Ok(()));
                } else if check.tries == TRIES_AFTER {
                    self.end_check(Err(Fault::OtherPalm));
                }
            }
        }
    }

    fn progress(&self) -> f32 {
        let burst = self.collector.progress();
        match &self.task {
            _ if self.status == Status::Done => 1.0,
            Task::Enrol(views) => views.progress(burst).min(1.0),
            Task::Palm => burst,
            Task::Check(check) => 0.8 * check.challenge.progress() + 0.2 * burst,
        }
    }
}
