//! The skin: its principal colour, its high-pass, and its blending where fingers join the palm (sections 2.6 and 2.7).

use glam::{Affine2, FloatExt, Mat3, Vec2, Vec3};

use super::{Normalised, ORIGIN, Posture, SIDE, WRIST_LINE, closed};
use crate::frame::Plane;
use crate::hand::{Silhouette, contour};
use crate::{Result, Sample, Stage};

/// In pixels: the Gaussian that is taken away.
const HIGH_PASS: f32 = 5.0;
/// In pixels: a slight blur, so that a line still meets itself when it lies a pixel off.
const LOW_PASS: f32 = 0.8;
/// In pixels. The texture fades out over about this far from the edge, where shading would outweigh every line.
const RIM: f32 = 2.0;
/// In standard deviations. A glint or a ring counts no more than a deep line.
const LIMIT: f32 = 2.5;
/// The share of a finger's length by which it reaches into the palm, and over which the two are blended.
const OVERLAP: f32 = 0.2;

/// The skin of the registered hand, before its fingers move. The planes are just large enough to hold it.
#[derive(Debug, Clone, PartialEq)]
pub struct Skin {
    /// Where the planes' first pixel lies in the normalised picture.
    pub corner: Vec2,
    /// How far each pixel may be trusted to be skin, from 0 to 1.
    pub cover: Plane,
    /// The principal colour, as a share of its mean over the hand.
    pub grey: Plane,
    /// Its high-pass, in standard deviations.
    pub texture: Plane,
}

impl Stage for Skin {
    fn make(sample: &Sample) -> Result<Self> {
        let (posture, silhouette) = (sample.get::<Posture>()?, sample.get::<Silhouette>()?);
        let wrist = ORIGIN + Vec2::Y * WRIST_LINE;
        let [low, high] = posture.contour.iter().fold([wrist; 2], |[low, high], &at| [low.min(at), high.max(at)]);
        let corner = low.floor() - 2.0;
        let [width, height] = (high - corner + 3.0).to_array().map(|side| side as usize);
        let to_frame = posture.to_frame * Affine2::from_translation(corner);

        // Skin is what both the mended contour and the mask hold, so that a dark ring's place is left out.
        let outline: Vec<Vec2> = closed(&posture.contour).iter().map(|&point| point - corner).collect();
        let within = contour::fill(&outline, width, height);
        let cover = Plane::from_fn(width, height, |x, y| {
            within[(x, y)]
                * f32::from(silhouette.mask.contains(to_frame.transform_point2(Vec2::new(x as f32, y as f32))))
        });
        let mean = |plane: &Plane| plane.zip(&cover, |value, cover| value * cover).mean() / cover.mean().max(1e-6);

        let grey = principal_colour(&sample.frame().warp(width, height, to_frame), &cover);
        let brightness = mean(&grey).max(1.0);
        let grey = grey.map(|level| level / brightness);
        // Blurs take in skin only, and the skin around stands in where there is none.
        let local_mean = |weights: &Plane| {
            let sums = grey.zip(weights, |level, weight| level * weight).blur(HIGH_PASS);
            sums.zip(&weights.blur(HIGH_PASS), |sum, weight| (sum + 1e-5) / (weight + 1e-5))
        };
        let inner = cover.blur(RIM).map(|cover| ((cover - 0.75) * 5.0).clamp(0.0, 1.0));
        let detail =
            grey.zip(&local_mean(&inner), |level, mean| level - mean).zip(&inner, |detail, inner| detail * inner);
        let detail = detail.blur(LOW_PASS);
        let spread = mean(&detail.map(|detail| detail * detail)).sqrt().max(1e-3);
        let texture = detail.map(|detail| (detail / spread).clamp(-LIMIT, LIMIT));
        let around = local_mean(&cover);
        let grey = Plane::from_fn(width, height, |x, y| around[(x, y)].lerp(grey[(x, y)], cover[(x, y)]));

        sample.show("principal-colour", || grey.zip(&cover, |level, cover| level * cover).to_picture());
        sample.show("high-pass", || texture.zip(&cover, |detail, cover| (detail + LIMIT) * cover).to_picture());
        Ok(Self { corner, cover, grey, texture })
    }
}

impl Skin {
    /// Fills a shape whose fingers are part of the way, from 0 to 1, to the standard pose.
    pub(super) fn posed(&self, posture: &Posture, share: f32, shape: Plane) -> Normalised {
        let back = posture.motions.map(|motion| motion.part(share).inverse());
        let (mut grey, mut texture) = (Plane::new(SIDE, SIDE), Plane::new(SIDE, SIDE));
        for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))).filter(|&pixel| shape[pixel] > 0.0) {
            let on_palm = Vec2::new(x as f32, y as f32);
            let claims = posture.fingers.iter().zip(&back).map(|(finger, back)| {
                let on_finger = back.transform_point2(on_palm);
                let along = (on_finger - finger.base).dot(finger.direction);
                let across = finger.direction.perp_dot(on_finger - finger.base).abs();
                // The distances to the edge of the finger's piece, and to the palm's edge at the finger's base.
                (on_finger, (along + OVERLAP * finger.length).min(finger.width - across), (-along).max(0.0))
            });
            let (on_finger, in_finger, in_palm) = claims.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are fingers");
            let weight = if in_finger > 0.0 { in_finger / (in_finger + in_palm) } else { 0.0 };

            // A piece that has no skin here gives way to the other.
            let mut sum = Vec3::ZERO;
            for (at, weight) in [(on_finger - self.corner, weight), (on_palm - self.corner, 1.0 - weight)] {
                if weight > 0.0 {
                    sum += Vec3::new(self.grey.at(at), self.texture.at(at), 1.0) * weight * (self.cover.at(at) + 1e-3);
                }
            }
            (grey[(x, y)], texture[(x, y)]) = (shape[(x, y)] * sum.x / sum.z, shape[(x, y)] * sum.y / sum.z);
        }
        Normalised { shape, grey, texture }
    }
}

/// Each pixel along the direction in colour space in which the skin varies most.
fn principal_colour([red, green, blue]: &[Plane; 3], cover: &Plane) -> Plane {
    let colour = |pixel: usize| Vec3::new(red.values()[pixel], green.values()[pixel], blue.values()[pixel]);
    let skin: Vec<Vec3> = (0..cover.values().len()).filter(|&pixel| cover.values()[pixel] > 0.99).map(colour).collect();
    let mean = skin.iter().sum::<Vec3>() / skin.len().max(1) as f32;
    let scatter: Mat3 =
        skin.iter().map(|&colour| colour - mean).map(|d| Mat3::from_cols(d * d.x, d * d.y, d * d.z)).sum();
    // Power iteration from grey, which is near the answer and fixes its sign.
    let grey = Vec3::ONE.normalize();
    let axis = (0..8).fold(grey, |axis, _| (scatter * axis).normalize_or(grey));
    Plane::from_fn(cover.width(), cover.height(), |x, y| colour(y * cover.width() + x).dot(axis))
}
