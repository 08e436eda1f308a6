//! Marks on the pictures that an observer is shown.

use glam::{IVec2, Vec2};
use image::{Rgb, RgbImage};

pub fn dot(picture: &mut RgbImage, at: Vec2, radius: f32, colour: Rgb<u8>) {
    let (centre, radius) = (at.round().as_ivec2(), radius as i32);
    let offsets = (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| IVec2::new(x, y)));
    for offset in offsets.filter(|offset| offset.length_squared() <= radius * (radius + 1)) {
        let at = centre.saturating_add(offset).as_uvec2();
        if let Some(pixel) = picture.get_pixel_mut_checked(at.x, at.y) {
            *pixel = colour;
        }
    }
}

/// A line through `path`. With a radius under 1 it is one pixel wide.
pub fn stroke(picture: &mut RgbImage, path: &[Vec2], radius: f32, colour: Rgb<u8>) {
    for step in path.windows(2) {
        let dots = (step[1] - step[0]).abs().max_element().ceil().max(1.0);
        (0..=dots as usize).for_each(|index| dot(picture, step[0].lerp(step[1], index as f32 / dots), radius, colour));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_has_no_gaps_and_may_leave_the_picture() {
        let mut picture = RgbImage::new(9, 9);
        stroke(&mut picture, &[Vec2::new(-6.0, -2.0), Vec2::new(30.0, 10.0)], 0.0, Rgb([255; 3]));
        let marked: Vec<_> = picture.enumerate_pixels().filter(|it| it.2[0] > 0).map(|(x, y, _)| (x, y)).collect();
        assert_eq!(marked, Vec::from_iter((0..9).map(|x| (x, (x + 1) / 3))));
    }
}
