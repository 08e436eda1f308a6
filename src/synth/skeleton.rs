//! A person's bones, and how they carry the skin into a pose.

use glam::{Quat, Vec2, Vec3};

use super::dice::{Dice, Topic};
use super::{Person, Pose, ramp};
use crate::hand::Side;

/// A finger's first joint, its angle from the y axis, its bones' lengths and its joints' radii.
type Measures = ([f32; 3], f32, [f32; 3], [f32; 4]);

/// An average hand, thumb first.
const AVERAGE: [Measures; 5] = [
    ([19.0, 19.0, 3.0], 0.74, [41.0, 31.0, 21.0], [17.0, 12.2, 10.4, 8.6]),
    ([27.0, 88.0, 0.0], 0.17, [39.0, 23.0, 16.0], [10.8, 9.3, 8.2, 7.2]),
    ([5.0, 92.0, 0.0], 0.0, [43.0, 26.0, 17.0], [10.6, 9.5, 8.4, 7.4]),
    ([-15.5, 87.0, 0.0], -0.17, [40.0, 25.0, 16.5], [10.0, 8.9, 7.9, 7.0]),
    ([-33.0, 76.0, 0.0], -0.4, [33.0, 19.0, 15.0], [9.6, 8.0, 7.1, 6.3]),
];
/// The spread at which the bones rest. It is wide, so that the mesh keeps the fingers apart.
const REST_SPREAD: f32 = 0.8;
/// How far each finger swings from together to wide, in radians.
const SWING: [f32; 5] = [0.52, 0.25, 0.0, -0.24, -0.52];
/// A folded finger's angles at its three joints, in radians.
const FOLDED: [f32; 3] = [1.55, 1.75, 0.95];
/// The directions of a folded thumb's bones: flat on the palm, and over folded fingers.
const THUMB_ON_PALM: [[f32; 3]; 3] = [[0.3, 0.8, 0.52], [-0.62, 0.76, 0.12], [-0.95, 0.25, -0.1]];
const THUMB_ON_FINGERS: [[f32; 3]; 3] = [[0.3, 0.66, 0.68], [-0.4, 0.62, 0.68], [-0.94, 0.25, 0.2]];

/// One finger at rest.
#[derive(Clone, Copy)]
pub struct Finger {
    /// From the base to the centre of the rounded tip.
    pub joints: [Vec3; 4],
    pub radii: [f32; 4],
}

impl Finger {
    #[inline]
    pub fn direction(&self, bone: usize) -> Vec3 {
        (self.joints[bone + 1] - self.joints[bone]).normalize()
    }

    /// The distance from a point to the flesh round one bone, negative inside.
    #[inline]
    pub fn distance(&self, bone: usize, at: Vec3) -> f32 {
        super::flesh::cone(at, (self.joints[bone], self.radii[bone]), (self.joints[bone + 1], self.radii[bone + 1]))
    }

    /// The same, for the nearest of its bones.
    #[inline]
    pub fn least_distance(&self, at: Vec3) -> f32 {
        self.distance(0, at).min(self.distance(1, at)).min(self.distance(2, at))
    }

    /// Where the finger leaves the palm: the knuckle lies well inside it.
    #[inline]
    pub fn root(&self) -> Vec3 {
        self.joints[0] + self.direction(0) * 15.0
    }
}

/// A hand at rest, at the average size.
pub struct Skeleton {
    pub fingers: [Finger; 5],
    /// The palm's width and length against the average.
    pub palm: Vec2,
    /// The flesh's thickness against the average.
    pub girth: f32,
}

/// How one point of the skin follows the bones: the fingers that pull it, each with its share of every joint's turn.
#[derive(Clone, Copy)]
pub struct Binding([(usize, f32, [f32; 3]); 2]);

/// The turn at each joint of each finger.
pub struct Turns([[Quat; 3]; 5]);

impl Skeleton {
    pub fn new(person: &Person, side: Side) -> Self {
        let (mut dice, mut own) =
            (Dice::new(person.seed, Topic::Bones), Dice::of_side(person.seed, Topic::Bones, side));
        let palm = 1.0 + Vec2::new(dice.within(0.06), dice.within(0.05));
        let (girth, reach) = (palm.x + dice.within(0.045), 1.0 + dice.within(0.05));
        let fingers = std::array::from_fn(|finger| {
            let (base, angle, lengths, radii) = AVERAGE[finger];
            let (reach, stout) = (reach + dice.within(0.04) + own.within(0.01), girth + dice.within(0.03));
            let mut joints = [Vec3::from(base) * palm.extend(1.0) + Vec3::Y * dice.within(1.8); 4];
            for bone in 0..3 {
                let (bend, rise) =
                    if finger == 0 { ([0.04, -0.12, 0.04][bone], 0.13) } else { (0.0, 0.04 * bone as f32) };
                let angle = angle + bend + dice.within(0.025) + own.within(0.01);
                let length = lengths[bone] * (reach + dice.within(0.04));
                joints[bone + 1] = joints[bone] + Vec3::new(angle.sin(), angle.cos(), rise).normalize() * length;
            }
            Finger { joints, radii: radii.map(|radius| radius * (stout + dice.within(0.03) + own.within(0.01))) }
        });
        Self { fingers, palm, girth }
    }

    pub fn bind(&self, at: Vec3) -> Binding {
        let mut near = [(0, f32::MAX); 2];
        for (index, finger) in self.fingers.iter().enumerate() {
            let this = (index, finger.least_distance(at));
            if this.1 < near[1].1 {
                near = if this.1 < near[0].1 { [this, near[0]] } else { [near[0], this] };
            }
        }
        // The thumb drags a wide web along, and the other fingers only the skin between them.
        let blend = if near[0].0 == 0 || near[1].0 == 0 { 24.0 } else { 2.0 + 8.0 * ramp(0.0, 3.0, near[0].1) };
        let second = ramp(blend, -blend, near[1].1 - near[0].1);
        Binding([(near[0].0, 1.0 - second), (near[1].0, second)].map(|(index, share)| {
            let finger = &self.fingers[index];
            let past = |joint: usize| (at - finger.joints[joint]).dot(finger.direction(joint));
            let first = match index {
                // The ball of the thumb follows less the further it lies from the bone.
                0 => {
                    ramp(-12.0, 26.0, past(0))
                        * ramp(
                            24.0,
                            0.0,
                            finger.distance(0, at).min(finger.distance(1, at) - 24.0 * ramp(-10.0, 10.0, past(1))),
                        )
                }
                _ => ramp(-9.0, 13.0, past(0)),
            };
            (index, share, [first, first * ramp(-8.0, 8.0, past(1)), first * ramp(-6.0, 6.0, past(2))])
        }))
    }

    pub fn turns(&self, pose: &Pose) -> Turns {
        Turns(std::array::from_fn(|index| {
            let (finger, curl) = (&self.fingers[index], pose.curl[index]);
            let swing = |spread: f32| Quat::from_rotation_z((REST_SPREAD - spread) * SWING[index]);
            if index == 0 {
                let folded = self.folded_thumb(pose.curl[2].max(pose.curl[3]));
                let open = [swing(pose.spread), Quat::IDENTITY, Quat::IDENTITY];
                return std::array::from_fn(|joint| open[joint].slerp(folded[joint], curl));
            }
            let axis = finger.direction(0).cross(Vec3::Z).normalize();
            let [first, second, third] = FOLDED.map(|angle| Quat::from_axis_angle(axis, angle * curl));
            // Folded fingers lean together, and point at the ball of the thumb.
            let lean = Quat::from_rotation_y(-0.42 * SWING[index] * curl);
            [lean * swing(pose.spread * (1.0 - curl) + 0.55 * curl) * first, second, third]
        }))
    }

    fn folded_thumb(&self, over_fingers: f32) -> [Quat; 3] {
        let mut so_far = Quat::IDENTITY;
        std::array::from_fn(|bone| {
            let aim = Vec3::from(THUMB_ON_PALM[bone]).lerp(THUMB_ON_FINGERS[bone].into(), over_fingers).normalize();
            let rest = self.fingers[0].direction(bone);
            // A thumb rolls as it crosses the palm, until its nail shows.
            let turn = Quat::from_rotation_arc(rest, so_far.inverse() * aim) * Quat::from_axis_angle(rest, -0.45);
            so_far *= turn;
            turn
        })
    }

    /// Where a point of the palm's skin slides to. Folded fingers gather it below their roots, and a folded thumb draws the
    /// two sides of the palm together.
    #[inline]
    pub fn flex(&self, pose: &Pose, at: Vec3) -> Vec3 {
        let [thumb, fingers @ ..] = pose.curl.map(|curl| ramp(0.06, 0.8, curl));
        let Vec2 { x, y } = at.truncate() / self.palm;
        let on_palm = ramp(2.0, 8.0, at.z) * ramp(0.0, 25.0, y) * ramp(96.0, 72.0, y) * ramp(52.0, 34.0, x.abs());
        let gathered = 5.0 * fingers.iter().sum::<f32>() / 4.0 * ramp(35.0, 70.0, y);
        let cupped = 3.5 * thumb * (1.0 - 2.0 * ramp(-18.0, 14.0, x));
        at + on_palm * Vec3::new(cupped, -gathered - 2.0 * thumb * ramp(-20.0, 5.0, x), 0.0)
    }

    /// Carries a point of the skin and its normal into a pose. Part of a turn, unlike a mean of places, keeps a bent
    /// joint's volume.
    #[inline]
    pub fn carry(&self, turns: &Turns, binding: &Binding, at: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        let mut sum = (Vec3::ZERO, Vec3::ZERO);
        for &(finger, share, parts) in binding.0.iter().filter(|pull| pull.1 > 0.0) {
            let (mut at, mut normal) = (at, normal);
            for joint in (0..3).rev().filter(|&joint| parts[joint] > 0.0) {
                let turn = Quat::IDENTITY.lerp(turns.0[finger][joint], parts[joint]);
                let pivot = self.fingers[finger].joints[joint];
                (at, normal) = (pivot + turn * (at - pivot), turn * normal);
            }
            sum = (sum.0 + at * share, sum.1 + normal * share);
        }
        sum
    }

    /// The wrist and the fingers' joints in a pose.
    pub fn joints(&self, turns: &Turns) -> [Vec3; 21] {
        std::array::from_fn(|index| {
            let Some((finger, joint)) = index.checked_sub(1).map(|index| (index / 4, index % 4)) else {
                return Vec3::ZERO;
            };
            let parts = std::array::from_fn(|earlier| f32::from(earlier < joint));
            let binding = Binding([(finger, 1.0, parts), (finger, 0.0, parts)]);
            self.carry(turns, &binding, self.fingers[finger].joints[joint], Vec3::Z).0
        })
    }
}
