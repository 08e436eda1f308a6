//! What lies behind the hand.

use glam::{Vec2, Vec3};

use super::camera::{self, Canvas};
use super::dice::{Dice, Topic};
use super::{Person, Shot};
use crate::frame::Frame;

/// What lies behind the hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backdrop {
    /// Plain and nearly black, as in a scanner.
    Dark,
    /// Plain and nearly white.
    Light,
    /// The cluttered room with this seed.
    Room(u64),
    /// A bare wall of the colour of the person's own skin.
    SkinWall,
}

impl Shot {
    /// The shot with no hand in it.
    pub fn empty(&self) -> Frame {
        camera::develop(self.backdrop.paint(self, Person::new(0).back_colour()), self)
    }
}

impl Backdrop {
    pub(super) fn paint(self, shot: &Shot, skin: Vec3) -> Canvas {
        match self {
            Self::Dark => wall(shot, Vec3::new(15.0, 16.0, 19.0), 0.04),
            Self::Light => wall(shot, Vec3::new(238.0, 240.0, 242.0), 0.02),
            Self::SkinWall => wall(shot, skin * 0.92, 0.16),
            Self::Room(seed) => Room::paint(shot, Dice::new(seed, Topic::Room)),
        }
    }
}

/// A wall that is brighter towards the light, by `falloff` from one side to the other.
fn wall(shot: &Shot, colour: Vec3, falloff: f32) -> Canvas {
    let slope = Vec2::new(shot.light.direction.x, -0.6).normalize() * falloff / shot.size();
    Canvas::graded(shot, colour, 1.0 - slope.dot(shot.size()) / 2.0, slope)
}

/// A room being furnished. Places and sizes are shares of the frame.
struct Room {
    canvas: Canvas,
    size: Vec2,
    dice: Dice,
}

impl Room {
    fn paint(shot: &Shot, mut dice: Dice) -> Canvas {
        let level = dice.between(120.0, 205.0);
        let mut room = Self { canvas: wall(shot, dice.colour(level, 0.07), 0.3), size: shot.size(), dice };
        let first = room.dice.bits() % 3;
        for bay in 0..3 {
            let left = bay as f32 / 3.0 + room.dice.within(0.05);
            let (top, width) = (room.dice.between(0.02, 0.2), room.dice.between(0.22, 0.3));
            [Self::shelves, Self::window, Self::pictures][((first + bay) % 3) as usize](&mut room, left, top, width);
        }
        room.desk();
        room.canvas
    }

    fn wood(&mut self) -> Vec3 {
        Vec3::new(150.0, 108.0, 74.0) * self.dice.between(0.45, 1.2)
    }

    fn any_colour(&mut self) -> Vec3 {
        let level = self.dice.between(45.0, 180.0);
        self.dice.colour(level, 0.4)
    }

    fn shelves(&mut self, left: f32, top: f32, width: f32) {
        let wood = self.wood();
        self.block([left, top], [width, 1.0], wood, 0.0);
        for floor in (1..5).map(|shelf| top + 0.2 * shelf as f32) {
            self.block([left + 0.012, floor - 0.18], [width - 0.024, 0.18], wood * 0.45, 0.0);
            let mut x = left + 0.016;
            while x < left + width - 0.045 {
                let (size, colour) =
                    ([self.dice.between(0.012, 0.03), self.dice.between(0.1, 0.16)], self.any_colour());
                if self.dice.chance(0.85) {
                    self.block([x, floor - size[1]], size, colour, 0.0);
                }
                x += size[0] + 0.002;
            }
        }
    }

    fn window(&mut self, left: f32, top: f32, width: f32) {
        let (pane, curtain) = (Vec2::new(width / 2.0 - 0.018, self.dice.between(0.18, 0.27)), self.any_colour());
        self.block([left, top], [width, 2.0 * pane.y + 0.045], Vec3::splat(222.0), 0.0);
        for (column, row) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
            let corner = [left + 0.012 + column * (pane.x + 0.012), top + 0.015 + row * (pane.y + 0.015)];
            self.block(
                corner,
                pane.into(),
                Vec3::new(186.0, 212.0, 238.0).lerp(Vec3::new(168.0, 196.0, 170.0), row),
                0.0,
            );
        }
        for fold in 0..4 {
            let colour = curtain * self.dice.between(0.8, 1.15);
            self.block([left - 0.03 + 0.018 * fold as f32, top - 0.03], [0.022, 0.72], colour, 0.5);
        }
    }

    fn pictures(&mut self, left: f32, top: f32, width: f32) {
        for top in [top, top + 0.32] {
            let size = Vec2::new(width * self.dice.between(0.55, 0.9), self.dice.between(0.18, 0.27));
            let (corner, wood) = (Vec2::new(left + self.dice.between(0.0, width - size.x), top), self.wood());
            self.block(corner.into(), size.into(), wood * 0.6, 0.0);
            self.block((corner + 0.01).into(), (size - 0.02).into(), Vec3::new(226.0, 222.0, 210.0), 0.0);
            for _ in 0..4 {
                let (place, colour) = (corner + size * (0.32 + self.dice.offset(0.2)), self.any_colour());
                self.block(place.into(), (size * 0.36).into(), colour, 0.8);
            }
        }
    }

    fn desk(&mut self) {
        let (top, wood) = (self.dice.between(0.8, 0.92), self.wood());
        self.block([-0.1, top], [1.2, 0.3], wood, 0.0);
        for _ in 0..5 {
            let size = [self.dice.between(0.04, 0.12), self.dice.between(0.05, 0.2)];
            let (left, colour, roundness) =
                (self.dice.between(0.0, 0.95), self.any_colour(), self.dice.between(0.0, 1.0));
            self.block([left, top + 0.04 - size[1]], size, colour, roundness);
        }
    }

    /// A box with rounded corners, a little out of focus and darker towards its foot.
    fn block(&mut self, corner: [f32; 2], size: [f32; 2], colour: Vec3, roundness: f32) {
        let half = Vec2::from(size) * self.size / 2.0;
        let centre = Vec2::from(corner) * self.size + half;
        let (radius, softness) = (roundness * half.min_element(), 0.007 * self.size.max_element());
        let (first, end) = (centre - half - softness, (centre + half + softness).min(self.size));
        for y in first.y as usize..end.y as usize {
            let colour = colour * (1.0 - 0.07 * (y as f32 - centre.y) / half.y);
            // Only the rim needs its distance worked out.
            let solid = if (y as f32 - centre.y).abs() < half.y - radius - softness { half.x - softness } else { 0.0 };
            let column = |offset: f32| (centre.x + offset).min(end.x) as usize;
            let solid = column(-solid.max(0.0))..column(solid.max(0.0));
            self.canvas.fill(solid.clone(), y, colour);
            for x in (first.x as usize..solid.start).chain(solid.end..end.x as usize) {
                let beyond = (Vec2::new(x as f32, y as f32) - centre).abs() - half + radius;
                let distance = if beyond.min_element() > 0.0 { beyond.length() } else { beyond.max_element() } - radius;
                self.canvas.blend((x, y), colour, (0.5 - distance / softness).clamp(0.0, 1.0));
            }
        }
    }
}
