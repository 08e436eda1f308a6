//! Tells a hand from other shapes with five peaks.
//!
//! The usual values are rounded medians over scans, photos and masks of open hands. Nineteen in twenty of those
//! keep within 0.6 of every limit.

use super::Anatomy;
use crate::hand::contour;

/// A size as a share of the palm's width: its usual value, and the factor by which it may differ either way.
type Share = (f32, f32);

const RADIUS: Share = (0.49, 1.45);
const LENGTHS: [Share; 5] = [(0.53, 2.2), (0.76, 1.6), (0.86, 1.6), (0.81, 1.6), (0.61, 1.7)];
const WIDTHS: [Share; 5] = [(0.21, 1.8), (0.19, 1.7), (0.195, 1.7), (0.18, 1.7), (0.165, 1.7)];
/// From each valley to the next.
const GAPS: [Share; 3] = [(0.58, 1.8), (0.27, 1.6), (0.29, 1.6)];
/// Each finger's usual lean away from the thumb's side, and its play either way, in degrees.
const LEANS: [(f32, f32); 5] = [(-45.0, 65.0), (-10.0, 42.0), (0.0, 35.0), (5.0, 38.0), (20.0, 50.0)];
/// In radii: how long a side of the palm may be, and how far from its centre. They are about 2.2 and 1.5.
const LONGEST_SIDE: f32 = 4.5;
const FARTHEST_SIDE: f32 = 2.2;

impl Anatomy {
    /// Each proportion's distance from the usual, where 1 is the most that a hand's may be.
    pub fn departures(&self) -> Vec<f32> {
        let share = |size: f32, (usual, factor): Share| (size / self.palm_width() / usual).ln() / factor.ln();
        let sense = if self.thumb_on_right { -1.0 } else { 1.0 };
        let mut departures = vec![share(self.radius, RADIUS)];
        for (index, finger) in self.fingers.iter().enumerate() {
            let (lean, (usual, play)) = (sense * self.up().angle_to(finger.direction).to_degrees(), LEANS[index]);
            departures.extend([
                share(finger.length, LENGTHS[index]),
                share(finger.width, WIDTHS[index]),
                (lean - usual) / play,
            ]);
        }
        departures.extend((0..3).map(|gap| share(self.valley(gap).distance(self.valley(gap + 1)), GAPS[gap])));
        departures
    }

    pub(super) fn is_sound(&self) -> bool {
        // A side of the palm that strays or wanders has run into something else.
        let sides = [&self.contour[..=self.fingers[0].start], &self.contour[self.fingers[4].end..]];
        let keeps_close = |side: &[glam::Vec2]| {
            contour::length(side) < LONGEST_SIDE * self.radius
                && side.iter().all(|point| point.distance(self.centre) < FARTHEST_SIDE * self.radius)
        };
        sides.into_iter().all(keeps_close) && self.departures().iter().all(|departure| departure.abs() < 1.0)
    }

    /// How unusual the proportions are, from 0 to 1: the root mean square of their departures.
    pub fn oddness(&self) -> f32 {
        let departures = self.departures();
        (departures.iter().map(|departure| departure * departure).sum::<f32>() / departures.len() as f32).sqrt()
    }
}
