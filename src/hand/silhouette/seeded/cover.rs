//! Outlines to pixels.

use glam::Vec2;
use image::GrayImage;

use crate::frame::Mask;
use crate::hand::contour;

/// For each pixel, one bit for every outline that holds it.
pub struct Cover(GrayImage);

impl Cover {
    /// Takes up to eight closed outlines. Their corners may lie between pixels.
    pub fn of((width, height): (usize, usize), outlines: impl Iterator<Item = Vec<Vec2>>) -> Self {
        let mut image = GrayImage::new(width as u32, height as u32);
        let pixels: &mut [u8] = &mut image;
        let first_pixel = |from: f32| ((from + 1.0) as usize).min(width);
        for (index, outline) in outlines.enumerate() {
            let crossings = contour::crossings(&outline, height);
            // Counting windings keeps the loop that an outline makes inside a bent finger.
            let mut winding = 0;
            for (&(y, from, turn), &(_, to, _)) in crossings.iter().zip(crossings.iter().skip(1)) {
                winding += turn;
                if winding != 0 {
                    pixels[y * width..][first_pixel(from)..first_pixel(to)]
                        .iter_mut()
                        .for_each(|pixel| *pixel |= 1 << index);
                }
            }
        }
        Self(image)
    }

    #[inline]
    pub fn parts_at(&self, at: Vec2) -> u8 {
        self.0.get_pixel_checked((at.x + 0.5) as u32, (at.y + 0.5) as u32).map_or(0, |pixel| pixel.0[0])
    }

    pub fn into_mask(mut self) -> Mask {
        self.0.iter_mut().for_each(|parts| *parts = if *parts == 0 { 0 } else { 255 });
        Mask::from_image(self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]
        #[test]
        fn an_outline_holds_the_pixels_that_it_winds_round(
            corners in prop::collection::vec(prop::array::uniform2(-5.0f32..20.0), 3..9),
        ) {
            let outline: Vec<Vec2> = corners.into_iter().map(Vec2::from).collect();
            let slow = Mask::from_fn(16, 12, |x, y| {
                let corner = |index: usize| outline[index % outline.len()] - Vec2::new(x as f32, y as f32);
                let turn = |a: Vec2, b: Vec2| a.perp_dot(b).atan2(a.dot(b));
                (0..outline.len()).map(|index| turn(corner(index), corner(index + 1))).sum::<f32>().abs() > 3.0
            });
            prop_assert_eq!(Cover::of((16, 12), std::iter::once(outline.clone())).into_mask(), slow);
        }
    }
}
