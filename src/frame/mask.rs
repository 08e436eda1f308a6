//! Which pixels belong to something.

use std::ops::Range;

use glam::Vec2;
use image::GrayImage;
use wide::f32x8;

use super::Plane;

/// A set of pixels. As an image its members are 255 and the rest 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Mask(GrayImage);

impl Mask {
    pub fn from_fn(width: usize, height: usize, mut member: impl FnMut(usize, usize) -> bool) -> Self {
        let mut image = GrayImage::new(width as u32, height as u32);
        for (y, row) in image.chunks_exact_mut(width.max(1)).enumerate() {
            for (x, level) in row.iter_mut().enumerate() {
                *level = if member(x, y) { 255 } else { 0 };
            }
        }
        Self(image)
    }

    /// The pixels of a plane that are above a level.
    pub fn above(plane: &Plane, level: f32) -> Self {
        let levels = plane.values().iter().map(|&value| if value > level { 255 } else { 0 }).collect();
        Self(GrayImage::from_raw(plane.width() as u32, plane.height() as u32, levels).expect("it has as many pixels"))
    }

    /// The light pixels of an image.
    pub fn from_image(mut image: GrayImage) -> Self {
        image.iter_mut().for_each(|level| *level = if *level > 127 { 255 } else { 0 });
        Self(image)
    }

    #[inline]
    pub fn image(&self) -> &GrayImage {
        &self.0
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.0.width() as usize
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.0.height() as usize
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.0.as_raw()[y * self.width() + x] != 0
    }

    /// Whether the pixel nearest to a point is a member. Nothing outside the image is.
    #[inline]
    pub fn contains(&self, at: Vec2) -> bool {
        let at = at + 0.5;
        let (x, y) = (at.x as usize, at.y as usize);
        at.x >= 0.0 && at.y >= 0.0 && x < self.width() && y < self.height() && self.get(x, y)
    }

    /// The pixels that are in both of two masks of one size.
    pub fn and(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(other.0.iter()).for_each(|(a, b)| *a &= b);
        self
    }

    /// The pixels that are not members.
    pub fn inverted(&self) -> Self {
        let mut image = self.0.clone();
        image.iter_mut().for_each(|level| *level = !*level);
        Self(image)
    }

    /// Each unbroken run of members in a row, as its y and its span of x, from the top left.
    pub fn runs(&self) -> Vec<(usize, Range<usize>)> {
        let mut runs = Vec::new();
        for (y, row) in self.0.chunks_exact(self.width().max(1)).enumerate() {
            let mut start = skip(row, 0, 0);
            while start < row.len() {
                let end = skip(row, start, 255);
                runs.push((y, start..end));
                start = skip(row, end, 0);
            }
        }
        runs
    }

    /// The mask of these runs.
    pub fn from_runs(width: usize, height: usize, runs: impl IntoIterator<Item = (usize, Range<usize>)>) -> Self {
        let mut image = GrayImage::new(width as u32, height as u32);
        let levels: &mut [u8] = &mut image;
        for (y, run) in runs {
            levels[y * width..][..width][run].fill(255);
        }
        Self(image)
    }

    pub fn area(&self) -> usize {
        self.0.iter().filter(|&&level| level != 0).count()
    }

    /// The area that two masks of one size share, over the area that either covers.
    pub fn intersection_over_union(&self, other: &Self) -> f32 {
        let shared = self.0.iter().zip(other.0.iter()).filter(|&(a, b)| a & b != 0).count();
        shared as f32 / (self.area() + other.area() - shared).max(1) as f32
    }

    /// The top left and bottom right corners of the box around the members, if there are any.
    pub fn bounds(&self) -> Option<[Vec2; 2]> {
        let ends = |(y, run): (usize, Range<usize>)| {
            [Vec2::new(run.start as f32, y as f32), Vec2::new((run.end - 1) as f32, y as f32)]
        };
        let spans = self.runs().into_iter().map(ends);
        spans.reduce(|all, span| [all[0].min(span[0]), all[1].max(span[1])])
    }

    /// Each pixel's distance from the nearest member, or `most` if that is less. The time grows with the distances.
    pub fn distances(&self, most: f32) -> Plane {
        let (width, height) = (self.width(), self.height());
        // First within each column, downwards and then upwards.
        let mut plane = self.to_plane().map(|member| if member > 0.0 { 0.0 } else { most });
        for (from, to) in (1..height).map(|y| (y - 1, y)).chain((1..height).rev().map(|y| (y, y - 1))) {
            let rows = [from, to].map(|y| y * width..(y + 1) * width);
            let [from, to] = plane.values_mut().get_disjoint_mut(rows).expect("they are two rows");
            to.iter_mut().zip(from).for_each(|(to, from)| *to = if *from + 1.0 < *to { *from + 1.0 } else { *to });
        }
        // Then eight pixels at a time look to both sides, until no column further off can be nearer.
        let mut squares = vec![f32::INFINITY; 3 * width + 8];
        for row in plane.values_mut().chunks_mut(width.max(1)) {
            squares[width..].iter_mut().zip(&*row).for_each(|(square, distance)| *square = distance * distance);
            let eight = |x: usize| f32x8::from(squares[x..x + 8].as_chunks::<8>().0[0]);
            for (x, run) in (width..).step_by(8).zip(row.chunks_mut(8)) {
                let (mut least, mut step) = (eight(x), 1);
                while step < width && least.simd_gt(f32x8::splat((step * step) as f32)).any() {
                    least = least.fast_min(eight(x - step).fast_min(eight(x + step)) + (step * step) as f32);
                    step += 1;
                }
                run.copy_from_slice(&least.sqrt().as_array()[..run.len()]);
            }
        }
        plane
    }

    /// One for members and zero for the rest.
    pub fn to_plane(&self) -> Plane {
        Plane::from_values(self.width(), self.height(), self.0.iter().map(|&level| f32::from(level & 1)).collect())
    }
}

/// Where a row first differs from `level`, from `x` on.
#[inline]
fn skip(row: &[u8], mut x: usize, level: u8) -> usize {
    while row[x..].first_chunk() == Some(&[level; 16]) {
        x += 16;
    }
    while row.get(x) == Some(&level) {
        x += 1;
    }
    x
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(48))]
        #[test]
        fn distances_equal_their_slow_twin(width in 1..30usize, members in prop::collection::vec((0..30usize, 0..9usize), 0..6)) {
            let mask = Mask::from_fn(width, 9, |x, y| members.contains(&(x, y)));
            let slow = Plane::from_fn(width, 9, |x, y| {
                let squares = members.iter().filter(|it| it.0 < width).map(|it| it.0.abs_diff(x).pow(2) + it.1.abs_diff(y).pow(2));
                squares.min().map_or(f32::INFINITY, |square| (square as f32).sqrt())
            });
            prop_assert_eq!(mask.distances(4.0), slow.map(|distance| distance.min(4.0)));
            prop_assert_eq!(mask.distances(f32::INFINITY), slow);
        }
    }
}
