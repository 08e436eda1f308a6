//! A flat hand of capsules whose true tips and axes tests know.

use glam::Vec2;
use image::{Rgb, RgbImage};

use crate::frame::{Frame, Mask};

const SIZE: usize = 340;
/// Each finger's pivot, lean from upright in degrees, and length. One unit is a pixel and about a millimetre.
const FINGERS: [(Vec2, f32, f32); 5] = [
    (Vec2::new(-22.0, 22.0), -50.0, 82.0),
    (Vec2::new(-29.0, -26.0), -12.0, 84.0),
    (Vec2::new(-9.0, -31.0), 0.0, 90.0),
    (Vec2::new(11.0, -28.0), 12.0, 85.0),
    (Vec2::new(29.0, -18.0), 28.0, 70.0),
];
const FINGER_RADIUS: f32 = 8.5;

pub struct Drawn {
    pub turn: f32,
    pub mirrored: bool,
    /// Scales every finger's lean.
    pub spread: f32,
    /// How far the arm reaches from the palm's centre.
    pub arm: f32,
    /// Scales each finger's length.
    pub lengths: [f32; 5],
}

impl Default for Drawn {
    fn default() -> Self {
        Self { turn: 0.0, mirrored: false, spread: 1.0, arm: 100.0, lengths: [1.0; 5] }
    }
}

impl Drawn {
    /// Where a point of the upright hand, measured from the palm's centre, lies in the picture.
    pub fn place(&self, point: Vec2) -> Vec2 {
        let point = if self.mirrored { Vec2::new(-point.x, point.y) } else { point };
        Vec2::from_angle(self.turn).rotate(point) + SIZE as f32 / 2.0
    }

    fn bone(&self, finger: usize) -> [Vec2; 2] {
        let (pivot, lean, length) = FINGERS[finger];
        let direction = Vec2::from_angle((lean * self.spread).to_radians()).rotate(Vec2::NEG_Y);
        [pivot, pivot + direction * length * self.lengths[finger]].map(|point| self.place(point))
    }

    pub fn direction(&self, finger: usize) -> Vec2 {
        let [pivot, end] = self.bone(finger);
        (end - pivot).normalize()
    }

    pub fn tip(&self, finger: usize) -> Vec2 {
        self.bone(finger)[1] + self.direction(finger) * FINGER_RADIUS
    }

    pub fn mask(&self) -> Mask {
        let upright = |y: f32| self.place(Vec2::new(0.0, y));
        let mut capsules = vec![([upright(-4.0), upright(10.0)], 41.0), ([upright(0.0), upright(self.arm)], 28.0)];
        capsules.extend((0..5).map(|finger| (self.bone(finger), FINGER_RADIUS)));
        Mask::from_fn(SIZE, SIZE, |x, y| {
            let at = Vec2::new(x as f32, y as f32);
            capsules.iter().any(|&([from, to], radius)| {
                let along = ((at - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
                at.distance(from.lerp(to, along)) < radius
            })
        })
    }

    /// A picture in which `colour` is told each pixel's place and whether it is the hand's.
    pub fn frame(&self, colour: impl Fn(Vec2, bool) -> [u8; 3]) -> Frame {
        let mask = self.mask();
        let pixel = |x: u32, y: u32| Rgb(colour(Vec2::new(x as f32, y as f32), mask.get(x as usize, y as usize)));
        Frame::new(RgbImage::from_fn(SIZE as u32, SIZE as u32, pixel)).unwrap()
    }
}
