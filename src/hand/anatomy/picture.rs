//! What the observer is shown of an anatomy.

use glam::Vec2;
use image::{Rgb, RgbImage};

use super::Anatomy;
use crate::frame::Frame;
use crate::frame::draw::{dot, stroke};

pub(crate) const CONTOUR: Rgb<u8> = Rgb([0, 200, 160]);
pub(crate) const AXIS: Rgb<u8> = Rgb([255, 200, 0]);
pub(crate) const TIP: Rgb<u8> = Rgb([240, 60, 60]);
const VALLEY: Rgb<u8> = Rgb([50, 120, 255]);

impl Anatomy {
    /// The frame with the contour, axes, tips, valleys, outer bases and wrist on it.
    pub(super) fn draw(&self, frame: &Frame) -> RgbImage {
        let mut picture = frame.pixels().clone();
        let (line, mark) = (self.radius / 70.0, (self.radius / 14.0).max(2.0));
        stroke(&mut picture, &self.contour, line, CONTOUR);
        for finger in &self.fingers {
            stroke(&mut picture, &[finger.base, self.contour[finger.tip]], line, AXIS);
        }
        for outer in [self.fingers[0].start, self.fingers[1].start, self.fingers[4].end] {
            dot(&mut picture, self.contour[outer], mark * 0.7, AXIS);
        }
        dot(&mut picture, self.wrist, mark, CONTOUR);
        self.mark_extremities(&mut picture, &self.contour, mark);
        picture
    }

    /// The radial profile as a graph, with the contour's places running evenly from the left edge to the right.
    pub(super) fn draw_radial_profile(&self) -> RgbImage {
        let mut picture = RgbImage::from_pixel(720, 240, Rgb([255; 3]));
        let profile = self.radial_profile();
        let scale = Vec2::new(719.0 / (profile.len() - 1) as f32, -225.0 / profile.iter().fold(0.0, |a, &b| b.max(a)));
        let point = |(place, &distance): (usize, &f32)| Vec2::new(place as f32, distance) * scale + Vec2::Y * 239.0;
        let graph: Vec<Vec2> = profile.iter().enumerate().map(point).collect();
        stroke(&mut picture, &graph, 1.0, CONTOUR);
        self.mark_extremities(&mut picture, &graph, 5.0);
        picture
    }

    fn mark_extremities(&self, picture: &mut RgbImage, points: &[Vec2], radius: f32) {
        self.tips.iter().for_each(|&tip| dot(picture, points[tip], radius, TIP));
        self.valleys.iter().for_each(|&valley| dot(picture, points[valley], radius, VALLEY));
    }
}
