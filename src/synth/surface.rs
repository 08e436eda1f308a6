//! A posed hand as a camera sees it: geometry alone, for any kind of light to be shed on.

use std::f32::consts::PI;
use std::hint::select_unpredictable;

use glam::{Mat3, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::skeleton::Skeleton;
use super::{Hand, Shot, ramp};
use crate::frame::Mask;
use crate::hand::Side;

/// An average hand's length, and the point of it that a shot places.
const LENGTH: f32 = 185.0;
const MIDDLE: Vec3 = Vec3::new(8.0, 88.0, 0.0);
/// The focal length over the frame's longer side: a webcam's 58 degrees.
const FOCAL: f32 = 0.9;
/// Where a sleeve begins, below the wrist.
const CUFF: f32 = -22.0;

/// What one pixel sees of the hand.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub pixel: (usize, usize),
    /// The share of the pixel that the hand covers.
    pub coverage: f32,
    /// The place on the hand at rest, which is the same in every pose.
    pub rest: Vec3,
    /// From 1 where the skin at rest faces out of the palm to -1 where it faces out of the back.
    pub palmar: f32,
    /// With x right, y up and z towards the camera.
    pub normal: Vec3,
    /// From the camera, in millimetres.
    pub depth: f32,
    pub on_sleeve: bool,
    pub on_ring: bool,
}

/// The pixels that see a hand.
pub struct Surface {
    pub points: Vec<Point>,
    pub joints: [Vec2; 21],
    /// Pixels to a millimetre at the hand's distance.
    pub resolution: f32,
    size: (usize, usize),
}

/// The nearest triangle at a pixel, and which of the pixel's quarters any triangle covers.
#[derive(Clone, Copy, Default)]
struct Hit {
    nearness: f32,
    triangle: u32,
    quarters: u8,
}

impl Surface {
    pub(super) fn new(hand: &Hand, shot: &Shot) -> Self {
        let (skeleton, mesh) = (&hand.skeleton, &hand.mesh);
        let (lens, turns) = (Lens::new(hand, shot), skeleton.turns(&shot.pose));
        let (screen, normals): (Vec<Vec3>, Vec<Vec3>) = (mesh.vertices.iter())
            .map(|vertex| {
                let worn =
                    skeleton.flex(&shot.pose, vertex.at) + vertex.normal * thickness_worn(skeleton, shot, vertex.at);
                let (at, normal) = skeleton.carry(&turns, &vertex.binding, worn, vertex.normal);
                (lens.project(at), lens.turn * normal)
            })
            .unzip();

        let mut hits = vec![Hit::default(); shot.width * shot.height];
        for (index, &[a, b, c]) in mesh.triangles.iter().enumerate() {
            let [a, b, c] = [screen[a as usize], screen[b as usize], screen[c as usize]];
            // The picture's y runs down, which reverses a triangle, and a left hand's mirror reverses it again.
            draw(if hand.side == Side::Right { [a, c, b] } else { [a, b, c] }, index as u32, shot, &mut hits);
        }

        let mut points = Vec::with_capacity(hits.iter().filter(|hit| hit.quarters != 0).count());
        for (y, row) in hits.chunks(shot.width).enumerate() {
            for (x, hit) in row.iter().enumerate() {
                if hit.quarters == 0 {
                    continue;
                }
                let [a, b, c] = mesh.triangles[hit.triangle as usize];
                let [a, b, c] = [a as usize, b as usize, c as usize];
                let weights = weights([screen[a], screen[b], screen[c]], Vec2::new(x as f32, y as f32));
                let mix = |a: Vec3, b: Vec3, c: Vec3| a * weights.x + b * weights.y + c * weights.z;
                let (first, second, third) = (&mesh.vertices[a], &mesh.vertices[b], &mesh.vertices[c]);
                let rest = mix(first.at, second.at, third.at);
                points.push(Point {
                    pixel: (x, y),
                    coverage: hit.quarters.count_ones() as f32 / 4.0,
                    rest,
                    palmar: mix(first.normal, second.normal, third.normal).z,
                    normal: mix(normals[a], normals[b], normals[c]).normalize_or(Vec3::Z),
                    depth: 1.0 / hit.nearness,
                    on_sleeve: shot.sleeve && rest.y < CUFF,
                    on_ring: shot.ring && from_ring(skeleton, rest) < 2.4,
                });
            }
        }
        Self {
            points,
            joints: skeleton.joints(&turns).map(|joint| lens.project(joint).xy()),
            resolution: lens.focal / lens.distance * hand.person.size,
            size: (shot.width, shot.height),
        }
    }

    /// The hand and its bare forearm.
    pub fn mask(&self) -> Mask {
        let mut image = image::GrayImage::new(self.size.0 as u32, self.size.1 as u32);
        for point in self.points.iter().filter(|point| point.coverage >= 0.5 && !point.on_sleeve) {
            image[(point.pixel.0 as u32, point.pixel.1 as u32)].0 = [255];
        }
        Mask::from_image(image)
    }
}

/// From a hand's own space to the frame.
struct Lens {
    turn: Mat3,
    size: f32,
    focal: f32,
    distance: f32,
    centre: Vec2,
}

impl Lens {
    fn new(hand: &Hand, shot: &Shot) -> Self {
        let mirror = if hand.side == Side::Right { 1.0 } else { -1.0 };
        let turn = Quat::from_rotation_z(-shot.roll)
            * Quat::from_rotation_x(shot.pitch)
            * Quat::from_rotation_y(shot.yaw - mirror * PI * shot.pose.turn);
        let focal = FOCAL * shot.size().max_element();
        Self {
            turn: Mat3::from_quat(turn) * Mat3::from_diagonal(Vec3::new(mirror, 1.0, 1.0)),
            size: hand.person.size,
            focal,
            distance: focal * LENGTH / (shot.scale * shot.size().min_element()),
            centre: shot.centre * shot.size() - 0.5,
        }
    }

    /// A point's pixel, and the inverse of its depth, which is linear across a triangle.
    #[inline]
    fn project(&self, at: Vec3) -> Vec3 {
        let at = self.turn * (at - MIDDLE) * self.size;
        // The far end of a tilted forearm would pass behind the camera.
        let nearness = 1.0 / (self.distance - at.z).max(0.2 * self.distance);
        (self.centre + Vec2::new(at.x, -at.y) * self.focal * nearness).extend(nearness)
    }
}

/// How far a point lies along the ring finger from where a ring sits.
fn from_ring(skeleton: &Skeleton, at: Vec3) -> f32 {
    let finger = &skeleton.fingers[3];
    let along = ((at - finger.root()).dot(finger.direction(0)) - 8.0).abs();
    if along < 5.0 && finger.distance(0, at) < 1.0 { along } else { f32::MAX }
}

#[inline]
fn thickness_worn(skeleton: &Skeleton, shot: &Shot, at: Vec3) -> f32 {
    let sleeve = if shot.sleeve { 6.0 * ramp(CUFF + 0.5, CUFF - 4.0, at.y) } else { 0.0 };
    sleeve + if shot.ring { 1.1 * ramp(3.6, 1.8, from_ring(skeleton, at)) } else { 0.0 }
}

/// Enters a triangle at the quarters of pixels that it covers, unless it faces away.
fn draw([a, b, c]: [Vec3; 3], triangle: u32, shot: &Shot, hits: &mut [Hit]) {
    let area = (b - a).xy().perp_dot((c - a).xy());
    if area <= 0.0 {
        return;
    }
    // A pixel's quarters have their centres a quarter of a pixel from its own, and each has a lane.
    let (across, down) = (Vec4::new(-0.25, 0.25, -0.25, 0.25), Vec4::new(-0.25, -0.25, 0.25, 0.25));
    let first = (a.min(b).min(c).xy() + 0.75).as_uvec2();
    let end = (a.max(b).max(c).xy() + 1.25).min(shot.size()).as_uvec2();
    for y in first.y..end.y {
        let at = y as f32 + down;
        let (ay, by, cy) = (a.y - at, b.y - at, c.y - at);
        let row = &mut hits[y as usize * shot.width..][..shot.width];
        for x in first.x..end.x {
            let at = x as f32 + across;
            let (ax, bx, cx) = (a.x - at, b.x - at, c.x - at);
            let (of_a, of_b, of_c) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
            let inside = of_a.min(of_b).min(of_c).cmpge(Vec4::ZERO);
            let nearness = Vec4::select(inside, of_a * a.z + of_b * b.z + of_c * c.z, Vec4::ZERO).max_element() / area;
            let hit = &mut row[x as usize];
            hit.quarters |= inside.bitmask() as u8;
            let known = (hit.nearness, hit.triangle);
            (hit.nearness, hit.triangle) = select_unpredictable(nearness > known.0, (nearness, triangle), known);
        }
    }
}

/// The corners' weights at a pixel's centre, in perspective. The centre may lie a little outside the triangle.
#[inline]
fn weights([a, b, c]: [Vec3; 3], at: Vec2) -> Vec3A {
    let (to_a, to_b, to_c) = (a.xy() - at, b.xy() - at, c.xy() - at);
    let shares = Vec3A::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
    let shares = (shares / shares.element_sum()).max(Vec3A::splat(-0.4)) * Vec3A::new(a.z, b.z, c.z);
    shares / shares.element_sum()
}
