//! One picture of a hand, with the stages that every figure starts from, and ways to spoil it.

use std::cell::OnceCell;

use glam::{Affine2, Vec2};
use image::RgbImage;
use rand::{RngExt, SeedableRng};

use crate::frame::{Frame, Mask, Plane};
use crate::hand::{Anatomy, Landmarks, Networks, Silhouette};
use crate::synth::Rendering;
use crate::{Input, Result, Sample};

/// A photo is cut to a square round its hand, of this many pixels, so that figures follow their controls at once.
const SIDE: usize = 560;

pub struct Specimen {
    pub frame: Frame,
    /// The true silhouette, if it is known.
    pub truth: Option<Mask>,
    found: OnceCell<Found>,
}

struct Found {
    landmarks: Option<Landmarks>,
    silhouette: Option<Silhouette>,
    anatomy: Option<Anatomy>,
}

/// How much worse a camera is than the one that took a picture.
#[derive(Clone, Copy)]
pub struct Camera {
    /// A sigma in pixels.
    pub blur: f32,
    /// A sigma in grey levels.
    pub noise: f32,
    /// The hand's turn about its length, in radians.
    pub tilt: f32,
}

impl Specimen {
    pub fn of(rendering: Rendering) -> Self {
        Self { truth: Some(rendering.mask), ..Self::new(rendering.frame) }
    }

    pub fn new(frame: Frame) -> Self {
        Self { frame, truth: None, found: OnceCell::new() }
    }

    pub fn of_photo(frame: &Frame, networks: &Networks) -> Result<Self> {
        let anatomy = Sample::new(frame, Input::Hand, Some(networks)).get::<Anatomy>()?;
        let [low, high] =
            anatomy.contour.iter().fold([anatomy.wrist; 2], |[low, high], &at| [low.min(at), high.max(at)]);
        let side = 1.35 * (high - low).max_element();
        let step = Vec2::splat(side / SIDE as f32);
        let to_frame = Affine2::from_scale_angle_translation(step, 0.0, low.midpoint(high) - side / 2.0);
        let specimen = Self::new(developed(&frame.warp(SIDE, SIDE, to_frame)));
        specimen.sample(networks).get::<Anatomy>()?;
        Ok(specimen)
    }

    /// A sample whose hand is found only once, however many figures ask.
    pub fn sample<'a>(&'a self, networks: &'a Networks) -> Sample<'a> {
        let fresh = || Sample::new(&self.frame, Input::Hand, Some(networks));
        let found = self.found.get_or_init(|| {
            let sample = fresh();
            Found {
                landmarks: sample.get::<Landmarks>().ok().map(|it| Landmarks::clone(&it)),
                silhouette: sample.get::<Silhouette>().ok().map(|it| Silhouette::clone(&it)),
                anatomy: sample.get::<Anatomy>().ok().map(|it| Anatomy::clone(&it)),
            }
        });
        let sample = found.landmarks.iter().cloned().fold(fresh(), Sample::with);
        let sample = found.silhouette.iter().cloned().fold(sample, Sample::with);
        found.anatomy.iter().cloned().fold(sample, Sample::with)
    }

    /// A sample for figures that need only the outline. On a plain background it runs no network.
    pub fn outline_sample<'a>(&'a self, networks: &'a Networks) -> Sample<'a> {
        if self.found.get().is_some() {
            self.sample(networks)
        } else {
            Sample::new(&self.frame, Input::Hand, Some(networks))
        }
    }

    pub fn pixels(&self) -> RgbImage {
        self.frame.pixels().clone()
    }

    fn planes(&self) -> [Plane; 3] {
        self.frame.warp(self.frame.width(), self.frame.height(), Affine2::IDENTITY)
    }

    /// The picture turned a little and rippled, as skin is when a hand is held up again.
    pub fn bent(&self) -> Self {
        let (middle, turn) = (self.frame.size() / 2.0, Vec2::from_angle(0.1));
        let ripple = |at: Vec2| 4.0 * Vec2::new((at.y / 45.0).sin(), (at.x / 45.0).sin());
        let to_source = |at: Vec2| middle + turn.rotate(at - middle) + ripple(at);
        Self::new(developed(&self.planes().map(|plane| plane.warp(plane.width(), plane.height(), to_source))))
    }

    pub fn through(&self, camera: Camera) -> Self {
        /// The camera's distance, in halves of the frame.
        const DISTANCE: f32 = 3.0;
        let middle = self.frame.size() / 2.0;
        let (sin, cos) = camera.tilt.sin_cos();
        let to_source = |at: Vec2| {
            let seen = at - middle;
            middle + Vec2::new(seen.x, seen.y * cos) / (cos - sin * seen.x / (DISTANCE * middle.x))
        };
        let mut planes =
            self.planes().map(|plane| plane.warp(plane.width(), plane.height(), to_source).blur(camera.blur));
        let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
        for pixel in 0..planes[0].values().len() {
            let grain = camera.noise * dice.sample::<f32, _>(rand_distr::StandardNormal);
            planes.iter_mut().for_each(|plane| plane.values_mut()[pixel] += grain);
        }
        Self::new(developed(&planes))
    }

    /// The picture as a print with so many dots across, photographed again.
    pub fn printed(&self, dots: usize) -> Self {
        let step = self.frame.size() / dots as f32;
        let print = self.frame.warp(dots, dots, Affine2::from_scale_angle_translation(step, 0.0, (step - 1.0) / 2.0));
        let enlarged = |plane: Plane| plane.warp(self.frame.width(), self.frame.height(), |at| (at + 0.5) / step - 0.5);
        // Ink on paper spans fewer levels than the scene did.
        Self::new(developed(&print.map(|plane| enlarged(plane).map(|level| 28.0 + 0.82 * level))))
    }
}

fn developed(planes: &[Plane; 3]) -> Frame {
    let colour = |x: u32, y: u32| planes.each_ref().map(|plane| (plane[(x as usize, y as usize)] + 0.5) as u8).into();
    Frame::new(RgbImage::from_fn(planes[0].width() as u32, planes[0].height() as u32, colour))
        .expect("a frame has pixels")
}
