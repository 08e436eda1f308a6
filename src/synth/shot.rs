//! One picture's circumstances.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::dice::{Dice, Topic};
use super::{Backdrop, Pose};
use crate::capture::{self, Instruction};

/// Everything about a picture but whose hand it shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    /// The frame's size in pixels.
    pub width: usize,
    pub height: usize,
    pub pose: Pose,
    /// Where the middle of the hand is, as shares of the frame's width and height.
    pub centre: Vec2,
    /// An average hand's length at this distance, as a share of the frame's shorter side.
    pub scale: f32,
    /// Clockwise in the picture, in radians; at 0 the fingers point up.
    pub roll: f32,
    /// The fingers' lean towards the camera, in radians.
    pub pitch: f32,
    /// The turn about the forearm, in radians.
    pub yaw: f32,
    pub light: Light,
    pub backdrop: Backdrop,
    /// The lens's blur, as a sigma in pixels.
    pub blur: f32,
    /// The sensor's noise, as a sigma in grey levels.
    pub noise: f32,
    /// The seed of that noise.
    pub grain: u64,
    pub grey: bool,
    pub ring: bool,
    pub sleeve: bool,
    /// A thin skin-coloured glove, which leaves the hand without any feature.
    pub glove: bool,
}

/// The lamp or window that lights a shot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// Towards the light: x right, y up and z towards the camera.
    pub direction: Vec3,
    /// 1 is a good exposure and 0.15 a dark room.
    pub brightness: f32,
    /// From -1 for blue daylight to 1 for a yellow lamp.
    pub warmth: f32,
}

impl Shot {
    /// An open palm, well placed before a fair 640 by 480 webcam in a room.
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, Topic::Shot);
        Self {
            width: 640,
            height: 480,
            pose: Pose { curl: [(); 5].map(|()| dice.between(0.0, 0.05)), spread: dice.between(0.5, 0.85), turn: 0.0 },
            centre: Vec2::new(0.5 + dice.within(0.05), 0.48 + dice.within(0.02)),
            scale: dice.between(0.68, 0.78),
            roll: dice.within(0.2),
            pitch: dice.within(0.14),
            yaw: dice.within(0.16),
            light: Light {
                direction: Vec3::new(dice.within(0.8), dice.between(0.0, 0.7), 1.0),
                brightness: dice.between(0.88, 1.04),
                warmth: dice.within(0.6),
            },
            backdrop: Backdrop::Room(seed),
            blur: dice.between(0.45, 0.75),
            noise: dice.between(1.0, 2.2),
            grain: seed,
            grey: false,
            ring: false,
            sleeve: false,
            glove: false,
        }
    }

    /// The same shot `seconds` into a clip, in which the hand sways as one held in the air does.
    ///
    /// The motion repeats every [`Shot::SWAY_SECONDS`], so a clip of that length loops without a jump.
    pub fn after(&self, seconds: f32) -> Self {
        let wave = |cycles: f32, phase: f32| (TAU * cycles * seconds / Self::SWAY_SECONDS + phase).sin();
        Self {
            pose: Pose { spread: self.pose.spread + 0.04 * wave(1.0, 4.0), ..self.pose },
            centre: self.centre + 0.008 * Vec2::new(wave(1.0, 0.0), 0.6 * wave(2.0, 1.0)),
            scale: self.scale * (1.0 + 0.025 * wave(1.0, 2.0)),
            roll: self.roll + 0.02 * wave(1.0, 5.0),
            pitch: self.pitch + 0.05 * wave(1.0, 3.0),
            yaw: self.yaw + 0.06 * wave(1.0, 1.3),
            grain: self.grain ^ (u64::from(seconds.to_bits()) << 32),
            ..*self
        }
    }

    /// The same shot with the hand `share` of the way into a pose that the movement check asks for.
    pub fn moved_into(&self, pose: capture::Pose, share: f32) -> Self {
        let (_, named) = Pose::NAMED.into_iter().find(|(name, _)| *name == pose.name()).expect("each has its name");
        Self { pose: self.pose.blend(named, share), ..*self }
    }

    /// The same shot with the hand held as an enrolment asks for another view.
    pub fn obeying(&self, instruction: Instruction) -> Self {
        match instruction {
            Instruction::Nearer => Self { scale: 1.17 * self.scale, ..*self },
            Instruction::Further => Self { scale: self.scale / 1.17, ..*self },
            Instruction::Tilt => Self { yaw: 0.5, pitch: 0.0, ..*self },
            Instruction::TiltBack => Self { yaw: 0.0, pitch: 0.25, ..*self },
            _ => *self,
        }
    }

    pub const SWAY_SECONDS: f32 = 4.0;

    /// The shot at a moment of a clip in which the hand also shakes, by `reach` of its length, and so is blurred.
    pub fn shaken(&self, seconds: f32, reach: f32) -> Self {
        let wave = |hertz: f32| (TAU * hertz * seconds).sin();
        let pixels = reach * self.scale * self.width.min(self.height) as f32;
        Self {
            centre: self.centre + pixels * Vec2::new(wave(3.25), 0.6 * wave(4.5)) / self.size(),
            roll: self.roll + reach * wave(2.75),
            blur: self.blur.hypot(0.1 * pixels),
            ..*self
        }
    }

    #[inline]
    pub(super) fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }
}
