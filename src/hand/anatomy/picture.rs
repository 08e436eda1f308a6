//! What the observer is shown of an anatomy.

use glam::Vec2;
use image::{Rgb, RgbImage};
use imageproc::drawing::{draw_filled_circle_mut, draw_line_segment_mut};

use super::Anatomy;
use crate::frame::Frame;
use crate::hand::contour;

pub(crate) const CONTOUR: Rgb<u8> = Rgb([0, 200, 160]);
pub(crate) const AXIS: Rgb<u8> = Rgb([255, 200, 0]);
pub(crate) const TIP: Rgb<u8> = Rgb([240, 60, 60]);
const VALLEY: Rgb<u8> = Rgb([50, 120, 255]);

pub(crate) fn dot(picture: &mut RgbImage, at: Vec2, radius: f32, colour: Rgb<u8>) {
    draw_filled_circle_mut(picture, at.round().as_ivec2().into(), radius as i32, colour);
}

pub(crate) fn stroke(picture: &mut RgbImage, path: &[Vec2], radius: f32, colour: Rgb<u8>) {
    path.windows(2).for_each(|step| draw_line_segment_mut(picture, step[0].into(), step[1].into(), colour));
    if radius >= 1.0 {
        let dots = contour::resample(path, contour::length(path) as usize + 2);
        dots.into_iter().for_each(|at| dot(picture, at, radius, colour));
    }
}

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
