//! The geometry of normalisation: global registration, pivots, and each finger's way to the standard pose.

use glam::{Affine2, Vec2};
use image::{Rgb, RgbImage};

use super::{ORIGIN, SIDE, WRIST_LINE};
use crate::frame::draw::{dot, stroke};
use crate::hand::anatomy::picture::{AXIS, CONTOUR, TIP};
use crate::hand::{Anatomy, Finger, contour};
use crate::{Result, Sample, Stage};

/// The fingers' mean length plus the span of their pivots, in the picture's pixels.
const SIZE: f32 = 134.0;
/// A pivot lies this share of the fingers' mean length inside the palm (section 2.7).
const PIVOT_DEPTH: f32 = 0.2;
/// The prototype's pivots, from the origin. The thumb is held by its middle: it swings from the wrist and out of the
/// plane, so no pivot brings it home.
const PIVOTS: [Vec2; 5] = [
    Vec2::new(-74.0, 22.0),
    Vec2::new(-34.0, -2.5),
    Vec2::new(-10.5, -5.0),
    Vec2::new(12.0, -0.5),
    Vec2::new(32.5, 8.0),
];
/// The standard pose, in degrees from upright. It is a relaxed spread, so that fingers have little way to go.
const ANGLES: [f32; 5] = [-45.0, -13.0, 0.0, 11.0, 27.0];
/// The number of steps from each of the eleven landmarks to the next: about one to every two and a half pixels.
const STEPS: [usize; 10] = [40, 25, 50, 35, 40, 40, 35, 35, 25, 55];
pub const CONTOUR_POINTS: usize = 381;

/// One finger's way from the registered hand to the standard pose.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Motion {
    pub pivot: Vec2,
    /// In radians, clockwise on the screen.
    pub turn: f32,
    /// From the pivot to the prototype's.
    pub shift: Vec2,
}

impl Motion {
    /// The part of the way, from 0 to 1.
    pub fn part(&self, share: f32) -> Affine2 {
        Affine2::from_angle_translation(self.turn * share, self.pivot + self.shift * share)
            * Affine2::from_translation(-self.pivot)
    }
}

/// The hand moved, turned and scaled as a whole into the picture, with what remains for each finger to do.
#[derive(Debug, Clone, PartialEq)]
pub struct Posture {
    /// From the picture to the frame.
    pub to_frame: Affine2,
    /// The anatomy's contour and fingers, in the picture.
    pub contour: Vec<Vec2>,
    pub fingers: [Finger; 5],
    pub motions: [Motion; 5],
}

impl Posture {
    pub fn of(anatomy: &Anatomy) -> Self {
        let to_picture = registration(anatomy);
        let scale = to_picture.matrix2.x_axis.length();
        let fingers = anatomy.fingers.map(|finger| Finger {
            base: to_picture.transform_point2(finger.base),
            direction: to_picture.transform_vector2(finger.direction) / scale,
            length: finger.length * scale,
            width: finger.width * scale,
            ..finger
        });
        let motions = std::array::from_fn(|index| {
            let (Finger { base, direction, length, .. }, (home, standard)) =
                (fingers[index], Self::standard_axis(index));
            // The prototype's pivot is carried onto the axis at right angles to the finger's usual direction (2.5.2).
            let along =
                if index == 0 { length / 2.0 } else { (home - base).dot(standard) / direction.dot(standard).max(0.3) };
            let pivot = base + direction * along;
            Motion { pivot, turn: direction.angle_to(standard), shift: home - pivot }
        });
        let contour = anatomy.contour.iter().map(|&point| to_picture.transform_point2(point)).collect();
        Self { to_frame: to_picture.inverse(), contour, fingers, motions }
    }

    /// A finger's pivot and unit direction in the standard pose.
    pub fn standard_axis(finger: usize) -> (Vec2, Vec2) {
        (ORIGIN + PIVOTS[finger], Vec2::from_angle(ANGLES[finger].to_radians()).rotate(Vec2::NEG_Y))
    }

    /// The contour with the fingers part of the way, from 0 to 1, to the standard pose.
    pub fn contour_at(&self, share: f32) -> Vec<Vec2> {
        /// In contour points either side of a finger's base: the stretch over which its motion fades.
        const FADE: f32 = 24.0;
        /// The thumb takes its ball along, and the web as far as the index finger.
        const THENAR: f32 = 80.0;

        let mut contour = self.contour.clone();
        for (index, (finger, motion)) in self.fingers.iter().zip(&self.motions).enumerate() {
            let (start, end, moved) = (finger.start as f32, finger.end as f32, motion.part(share));
            let [none, all, still, gone] = match index {
                0 => [start - THENAR, start, end - FADE, (self.fingers[1].start as f32).max(end)],
                _ => [start - FADE, start + FADE, end - FADE, end + FADE],
            };
            for (place, (point, &was)) in contour.iter_mut().zip(&self.contour).enumerate() {
                let weight = ((place as f32 - none) / (all - none)).min((gone - place as f32) / (gone - still));
                *point += (moved.transform_point2(was) - was) * weight.clamp(0.0, 1.0);
            }
        }
        contour
    }

    /// The contour in the standard pose as [`CONTOUR_POINTS`] points that correspond from hand to hand: a fixed number
    /// between each two of its ends, tips and valleys (section 3.1).
    pub fn corresponding_points(&self) -> Vec<Vec2> {
        let contour = self.contour_at(1.0);
        // The ends are put where the wrist's taper is at half strength.
        let is_low = |&place: &usize| contour[place].y > ORIGIN.y + 0.75 * WRIST_LINE;
        let mut landmarks = vec![(0..self.fingers[0].start).rfind(is_low).unwrap_or(0)];
        landmarks.extend(self.fingers.iter().flat_map(|finger| [finger.tip, finger.end]));
        landmarks[10] = (self.fingers[4].end..contour.len()).find(is_low).unwrap_or(contour.len() - 1);

        let mut points = vec![contour[landmarks[0]]];
        for (ends, steps) in landmarks.windows(2).zip(STEPS) {
            points.extend(&contour::resample(&contour[ends[0]..=ends[1]], steps + 1)[1..]);
        }
        points
    }

    /// The contour before and after the fingers move, with their pivots, at three times the picture's size.
    fn draw(&self) -> RgbImage {
        let mut picture = RgbImage::from_pixel(3 * SIDE as u32, 3 * SIDE as u32, Rgb([255; 3]));
        for (share, colour) in [(0.0, AXIS), (1.0, CONTOUR)] {
            let path: Vec<Vec2> = self.contour_at(share).iter().map(|&point| point * 3.0 + 1.0).collect();
            stroke(&mut picture, &path, 1.0, colour);
        }
        self.motions.iter().for_each(|motion| dot(&mut picture, motion.pivot * 3.0 + 1.0, 5.0, TIP));
        picture
    }
}

impl Stage for Posture {
    fn make(sample: &Sample) -> Result<Self> {
        let posture = Self::of(&*sample.get::<Anatomy>()?);
        sample.show("posture", || posture.draw());
        Ok(posture)
    }
}

/// From the frame to the picture.
///
/// The paper takes the silhouette's centroid and inertia axis. Those follow the arm and the fingers' spread, so this
/// takes what is rigid: the line of the knuckles and the palm's outer edge.
fn registration(anatomy: &Anatomy) -> Affine2 {
    /// The straight part of the outer edge, in sizes below the pivots, and its usual lean in radians.
    const EDGE: std::ops::Range<f32> = 0.08..0.33;
    const EDGE_LEAN: f32 = 0.1;

    let mirror = Vec2::new(if anatomy.thumb_on_right { -1.0 } else { 1.0 }, 1.0);
    let fingers = &anatomy.fingers[1..];
    let length = fingers.iter().map(|finger| finger.length).sum::<f32>() / 4.0;
    let pivots: Vec<Vec2> =
        fingers.iter().map(|finger| (finger.base - finger.direction * PIVOT_DEPTH * length) * mirror).collect();
    let (centre, size) = (contour::mean(&pivots), length + pivots[0].distance(pivots[3]));

    // The least-squares turn from the prototype's pivots to these, as a unit vector.
    let turn = |(&pivot, &home): (&Vec2, &Vec2)| Vec2::new(home.dot(pivot - centre), home.perp_dot(pivot - centre));
    let mut across = pivots.iter().zip(&PIVOTS[1..]).map(turn).sum::<Vec2>().normalize_or(Vec2::X);
    let edge = anatomy.contour[fingers[3].end..].iter().map(|&point| point * mirror);
    let edge: Vec<Vec2> = edge.filter(|&point| EDGE.contains(&(across.perp_dot(point - centre) / size))).collect();
    if edge.len() > 10 {
        let by_edge = Vec2::from_angle(-EDGE_LEAN).rotate(contour::major_axis(&edge).perp());
        across = (across + by_edge * by_edge.dot(across).signum()).normalize();
    }
    Affine2::from_scale_angle_translation(Vec2::splat(SIZE / size), -across.to_angle(), ORIGIN)
        * Affine2::from_translation(-centre)
        * Affine2::from_scale(mirror)
}
