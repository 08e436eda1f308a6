//! SIFT (Lowe, 2004). Only the keypoints that are kept get a descriptor, and each gradient is worked out once.

use std::cell::OnceCell;
use std::f32::consts::{SQRT_2, TAU};

use glam::{IVec2, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};
use wide::f32x8;

use crate::frame::Plane;

/// An octave's first blur. It is less than Lowe's 1.6, and the image is not doubled: the Gabor filter has taken out the
/// finest detail, and this keeps what is left.
const SIGMA: f32 = 1.2;
/// The blur that an image comes with (section 3.3).
const CAMERA_BLUR: f32 = 0.5;
/// The steps of scale in an octave (3.2).
const STEPS: usize = 3;
const SMALLEST_OCTAVE: usize = 16;
/// In pixels: no keypoint lies nearer to an edge.
const BORDER: usize = 5;
/// The least contrast of a keypoint, and the greatest ratio of its curvatures (4 and 4.1).
const CONTRAST: f32 = 0.03;
const CURVATURES: f32 = 10.0;
/// The bins of the histogram that gives a keypoint its angle.
const ANGLES: usize = 16;

pub struct Feature {
    pub at: Vec2,
    /// From 0 to a full turn, in radians.
    pub angle: f32,
    /// Eight directions in each of four by four cells, as a unit vector.
    pub descriptor: [f32; 128],
}

/// Up to `most` features, of the greatest contrast first.
pub fn strongest(image: &Plane, most: usize) -> Vec<Feature> {
    let mut octaves = Vec::new();
    let mut base = image.blur((SIGMA * SIGMA - CAMERA_BLUR * CAMERA_BLUR).sqrt());
    while base.width().min(base.height()) >= SMALLEST_OCTAVE {
        let octave = Octave::new(base, (1 << octaves.len()) as f32);
        let last = &octave.blurred[STEPS];
        base = Plane::from_fn(last.width() / 2, last.height() / 2, |x, y| last[(2 * x, 2 * y)]);
        octaves.push(octave);
    }
    let mut spots: Vec<Spot> = octaves.iter().flat_map(Octave::spots).collect();
    spots.sort_by(|a, b| b.contrast.total_cmp(&a.contrast));
    spots.iter().flat_map(|spot| spot.angles().filter_map(|angle| spot.describe(angle))).take(most).collect()
}

fn blur_at(step: f32) -> f32 {
    SIGMA * (step / STEPS as f32).exp2()
}

struct Octave {
    /// The image's pixels to one of its own.
    zoom: f32,
    blurred: Vec<Plane>,
    /// Of each blur and the next.
    differences: Vec<Plane>,
    /// For each blur, every pixel's gradient as its length and its angle in turns.
    gradients: [OnceCell<[Plane; 2]>; STEPS + 1],
}

impl Octave {
    fn new(base: Plane, zoom: f32) -> Self {
        let mut blurred = vec![base];
        for step in 0..STEPS + 2 {
            let [from, to] = [step, step + 1].map(|step| blur_at(step as f32));
            blurred.push(blurred[step].blur((to * to - from * from).sqrt()));
        }
        let differences = blurred.windows(2).map(|pair| pair[1].zip(&pair[0], |more, less| more - less)).collect();
        Self { zoom, blurred, differences, gradients: Default::default() }
    }

    /// The differences that are above or below all their 26 neighbours (3.1).
    fn spots(&self) -> Vec<Spot<'_>> {
        let (width, height, mut spots) = (self.blurred[0].width(), self.blurred[0].height(), Vec::new());
        // Far fainter ones cannot reach the least contrast.
        let faint = f32x8::splat(0.5 * CONTRAST / STEPS as f32);
        for (step, y) in (1..=STEPS).flat_map(|step| (BORDER..height - BORDER).map(move |y| (step, y))) {
            let rows: [&[f32]; 9] =
                std::array::from_fn(|near| self.differences[step + near / 3 - 1].row(y + near % 3 - 1));
            // Eight pixels at a time. The last eight may reach into the border, where `refine` finds nothing.
            for x in (BORDER..width - BORDER).step_by(8) {
                let eight = |row: &[f32], x: usize| f32x8::from(row[x..x + 8].as_chunks::<8>().0[0]);
                let (first, mut low, mut high) = (x.min(width - 9), -faint, faint);
                for row in rows {
                    for near in first - 1..first + 2 {
                        (low, high) = (low.fast_min(eight(row, near)), high.fast_max(eight(row, near)));
                    }
                }
                let centre = eight(rows[4], first);
                let mut lanes = (centre.simd_le(low) | centre.simd_ge(high)).to_bitmask() >> (x - first);
                while lanes != 0 {
                    let x = x + lanes.trailing_zeros() as usize;
                    spots.extend(self.refine(Vec3::new(x as f32, y as f32, step as f32)));
                    lanes &= lanes - 1;
                }
            }
        }
        spots
    }

    /// Moves from a pixel and step to the top of the quadratic through its neighbours, unless that is faint or a ridge.
    fn refine(&self, mut place: Vec3) -> Option<Spot<'_>> {
        let mut offset = Vec3::ZERO;
        for _ in 0..5 {
            let (_, slope, curvature) = self.quadratic(place)?;
            offset = -curvature.try_inverse()? * slope;
            if offset.abs().max_element() < 0.5 {
                break;
            }
            place += offset.round();
        }
        let (value, slope, Mat3 { x_axis, y_axis, .. }) = self.quadratic(place)?;
        let contrast = (value + 0.5 * slope.dot(offset)).abs();
        let (trace, determinant) = (x_axis.x + y_axis.y, x_axis.xy().perp_dot(y_axis.xy()));
        let is_round = CURVATURES * trace * trace < (CURVATURES + 1.0).powi(2) * determinant;
        (offset.abs().max_element() < 1.5 && contrast >= CONTRAST && is_round).then(|| Spot {
            octave: self,
            step: place.z as usize,
            at: (place + offset).xy(),
            scale: blur_at(place.z + offset.z),
            contrast,
        })
    }

    /// The difference at a pixel and step, with its first and second derivatives. None near an edge.
    fn quadratic(&self, place: Vec3) -> Option<(f32, Vec3, Mat3)> {
        let size = Vec2::new(self.blurred[0].width() as f32, self.blurred[0].height() as f32);
        let margin = Vec2::splat(BORDER as f32);
        if !(place.cmpgt(margin.extend(0.0)) & place.cmple((size - margin - 1.0).extend(STEPS as f32))).all() {
            return None;
        }
        let value = |offset: Vec3| {
            let at = (place + offset).as_uvec3();
            self.differences[at.z as usize][(at.x as usize, at.y as usize)]
        };
        let bend = |a: Vec3, b: Vec3| match a == b {
            true => value(a) + value(-a) - 2.0 * value(Vec3::ZERO),
            false => (value(a + b) - value(a - b) - value(b - a) + value(-a - b)) / 4.0,
        };
        let slope = Vec3::AXES.map(|axis| (value(axis) - value(-axis)) / 2.0);
        let curvature = Mat3::from_cols_array_2d(&Vec3::AXES.map(|a| Vec3::AXES.map(|b| bend(a, b))));
        Some((value(Vec3::ZERO), slope.into(), curvature))
    }

    fn gradients(&self, step: usize) -> &[Plane; 2] {
        self.gradients[step].get_or_init(|| {
            let (image, difference) = (&self.blurred[step], [-1.0, 0.0, 1.0]);
            let (across, down) = (image.correlate(&difference, &[1.0]), image.correlate(&[1.0], &difference));
            let mut turns = Plane::new(image.width(), image.height());
            // What is left over from the eights lies in the last row, which is never read.
            for (index, turns) in turns.values_mut().as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let eight = |plane: &Plane| f32x8::from(plane.values().as_chunks::<8>().0[index]);
                *turns = (eight(&down).atan2(eight(&across)) / TAU).to_array();
            }
            [across.zip(&down, |x, y| (x * x + y * y).sqrt()), turns]
        })
    }
}

/// A keypoint before it has an angle, in its octave's pixels.
struct Spot<'a> {
    octave: &'a Octave,
    step: usize,
    at: Vec2,
    scale: f32,
    contrast: f32,
}

impl Spot<'_> {
    /// Visits the pixels within `reach` with their offset, their gradient's length under a Gaussian, and its turn.
    #[inline]
    fn around(&self, reach: f32, sigma: f32, mut visit: impl FnMut(Vec2, f32, f32)) {
        let [lengths, turns] = self.octave.gradients(self.step);
        let corner = IVec2::new(lengths.width() as i32, lengths.height() as i32) - 2;
        let [first, last] = [-reach, reach].map(|reach| (self.at.round() + reach).as_ivec2().clamp(IVec2::ONE, corner));
        let bell = |offset: f32| (-0.5 * (offset / sigma).powi(2)).exp();
        let columns: Vec<_> = (first.x..=last.x).map(|x| x as f32 - self.at.x).map(|x| (x, bell(x))).collect();
        for y in first.y..=last.y {
            let (lengths, turns) = (lengths.row(y as usize), turns.row(y as usize));
            let down = y as f32 - self.at.y;
            let of_row = bell(down);
            for (x, &(across, of_column)) in (first.x as usize..).zip(&columns) {
                visit(Vec2::new(across, down), lengths[x] * of_row * of_column, turns[x]);
            }
        }
    }

    /// The peaks of the gradients' histogram that reach 80% of the highest (5).
    fn angles(&self) -> impl Iterator<Item = f32> {
        let (sigma, mut counts) = (1.5 * self.scale, [0.0; ANGLES]);
        self.around((3.0 * sigma).round(), sigma, |_, weight, turn| {
            let (bin, part) = split((turn + 1.0) * ANGLES as f32);
            counts[bin % ANGLES] += weight * (1.0 - part);
            counts[(bin + 1) % ANGLES] += weight * part;
        });
        let three = |counts: &[f32; ANGLES], bin: usize| [ANGLES - 1, 0, 1].map(|next| counts[(bin + next) % ANGLES]);
        let counts: [f32; ANGLES] = std::array::from_fn(|bin| three(&counts, bin).iter().sum());
        let least = 0.8 * counts.into_iter().fold(0.0, f32::max);
        (0..ANGLES).filter(move |&bin| counts[bin] >= least).filter_map(move |bin| {
            let [before, top, after] = three(&counts, bin);
            let place = bin as f32 + 0.5 * (before - after) / (before - 2.0 * top + after);
            (top > before.max(after)).then(|| (place / ANGLES as f32).rem_euclid(1.0) * TAU)
        })
    }

    /// Each gradient is shared between the four nearest cells and the two nearest directions (6.1).
    fn describe(&self, angle: f32) -> Option<Feature> {
        let cell = 3.0 * self.scale;
        let (to_cells, upright) = (Vec2::from_angle(-angle) / cell, 2.0 - angle / TAU);
        // For the five by five squares between the cells' centres, a lane for each corner.
        let mut squares = [[[Vec4::ZERO; 8]; 5]; 5];
        self.around((2.5 * SQRT_2 * cell).ceil(), 2.0 * cell, |offset, weight, turn| {
            let at = to_cells.rotate(offset);
            if at.abs().max_element() < 2.4999 {
                let ((x, right), (y, down)) = (split(at.x + 2.5), split(at.y + 2.5));
                let (direction, part) = split((turn + upright) * 8.0);
                let shares = Vec4::new(1.0 - right, right, 1.0 - right, right) * weight;
                let shares = shares * Vec4::new(1.0 - down, 1.0 - down, down, down);
                squares[y][x][direction % 8] += shares * (1.0 - part);
                squares[y][x][(direction + 1) % 8] += shares * part;
            }
        });
        let mut descriptor = [0.0; 128];
        for (index, value) in descriptor.iter_mut().enumerate() {
            let square = |right: usize, down: usize| squares[index / 32 + down][index / 8 % 4 + right][index % 8];
            *value = square(1, 1).x + square(0, 1).y + square(1, 0).z + square(0, 0).w;
        }
        // No one gradient may count for more than 0.2, so that a change of light does not rule.
        for limit in [0.2, 1.0] {
            let length = Some(crate::ml::dot(&descriptor, &descriptor).sqrt()).filter(|&length| length > 0.0)?;
            descriptor.iter_mut().for_each(|value| *value = (*value / length).min(limit));
        }
        Some(Feature { at: self.at * self.octave.zoom, angle, descriptor })
    }
}

/// A positive number's whole part, and the rest.
#[inline]
fn split(number: f32) -> (usize, f32) {
    (number as i32 as usize, number - number as i32 as f32)
}

#[cfg(test)]
mod tests {
    use lowe_sift::{GrayImage, Sift, SiftConfig};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::ml::Distance;

    #[test]
    fn the_features_equal_those_of_a_general_library() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let noise = Plane::from_fn(150, 131, |_, _| random.random_range(-1.0..1.0));
        let image = noise.blur(1.5).zip(&noise.blur(5.0), |fine, broad| 4.0 * fine + 20.0 * broad);
        let config = SiftConfig {
            orientation_bins: ANGLES,
            orientation_smooth_passes: 1,
            double_image: false,
            sigma: SIGMA,
            ..SiftConfig::default()
        };
        let theirs = GrayImage::new(150, 131, image.values().to_vec()).unwrap();
        let theirs = Sift::new(config).unwrap().detect_and_compute(&theirs);
        let ours = strongest(&image, usize::MAX);
        assert!(ours.len() == theirs.len() && ours.len() > 200, "{} and {}", ours.len(), theirs.len());
        for lowe_sift::Feature { keypoint, descriptor } in &theirs {
            let is_same = |it: &Feature| {
                it.at.distance(Vec2::new(keypoint.x, keypoint.y)) + (it.angle - keypoint.angle).abs() < 0.01
                    && Distance::L2.between(&it.descriptor, descriptor.as_slice()) < 1e-4
            };
            assert!(ours.iter().any(is_same), "{keypoint:?}");
        }
    }
}
