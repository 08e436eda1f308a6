//! A finger as the distances of its two sides from its axis.

use glam::Vec2;

use crate::hand::{Anatomy, contour};

/// How many contour points past a finger's base are read. The base line is slanted, so one side ends early.
const PAST_BASE: usize = 15;

pub struct Profile {
    pub length: f32,
    /// The unit direction towards the little finger, in the frame.
    pub across: Vec2,
    /// The thumb's side, then the other, from the tip down: x is towards the little finger, and y up from the base.
    sides: [Vec<Vec2>; 2],
}

impl Profile {
    /// The index, middle, ring and little fingers, after a moving average over `smoothing` points on either side.
    pub fn four(anatomy: &Anatomy, smoothing: usize) -> [Self; 4] {
        let points = contour::smooth(&anatomy.contour, smoothing);
        std::array::from_fn(|index| {
            let finger = anatomy.fingers[index + 1];
            let across = finger.direction.perp() * if anatomy.thumb_on_right { -1.0 } else { 1.0 };
            let descend = |lowest: &mut f32, point: &Vec2| {
                *lowest = lowest.min((point - finger.base).dot(finger.direction));
                Some(Vec2::new((point - finger.base).dot(across), *lowest))
            };
            let before = points[finger.start.saturating_sub(PAST_BASE)..=finger.tip].iter().rev();
            let after = points[finger.tip..points.len().min(finger.end + PAST_BASE)].iter();
            let sides = [before.scan(f32::MAX, descend).collect(), after.scan(f32::MAX, descend).collect()];
            Self { length: finger.length, across, sides }
        })
    }

    /// Where each side is at a height above the base.
    pub fn sides_at(&self, height: f32) -> [f32; 2] {
        self.sides.each_ref().map(|side| {
            let below = side.partition_point(|point| point.y > height);
            match (side[below.saturating_sub(1)], side.get(below)) {
                (above, Some(below)) if above.y > below.y => {
                    below.x + (above.x - below.x) * (height - below.y) / (above.y - below.y)
                }
                (end, _) => end.x,
            }
        })
    }

    pub fn width_at(&self, height: f32) -> f32 {
        let [first, second] = self.sides_at(height);
        (second - first).abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hand::anatomy::drawn::Drawn;

    #[test]
    fn the_thumbs_side_comes_first_on_either_hand() {
        for mirrored in [false, true] {
            let anatomy = Anatomy::of(&Drawn { mirrored, turn: 0.7, ..Drawn::default() }.mask()).unwrap();
            for (profile, finger) in Profile::four(&anatomy, 5).iter().zip(&anatomy.fingers[1..]) {
                let [first, second] = profile.sides_at(0.55 * profile.length);
                assert!((first + finger.width / 2.0).abs() < 0.6 && (second - finger.width / 2.0).abs() < 0.6);
            }
        }
    }
}
