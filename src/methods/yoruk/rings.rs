//! `distance-dft`: spectra of the distance from the contour, along rings (section 3.4).

use std::f32::consts::TAU;

use glam::Vec2;
use image::{DynamicImage, RgbImage};
use rustdct::rustfft::FftPlanner;
use rustdct::rustfft::num_complex::Complex32;

use super::scaling::{Scale, Scaling};
use super::{Description, Picture};
use crate::frame::draw::stroke;
use crate::frame::{Mask, Plane};
use crate::hand::anatomy::picture::AXIS;
use crate::hand::normalise::SIDE;
use crate::methods::{About, Options};
use crate::{Result, Sample};

/// Samples around a ring: on the largest, one to every two and a half pixels.
const SAMPLES: usize = 256;
/// The distance is measured on a grid this many times finer, so that the edge is not rounded to whole pixels.
const FINER: usize = 2;

pub struct DistanceDft {
    components: usize,
    rings: usize,
    picture: Picture,
    scaling: Scaling,
}

impl Description for DistanceDft {
    const ABOUT: About = About {
        name: "distance-dft",
        summary: "Spectra of the normalised silhouette's distance transform along concentric rings",
        source: "Yörük et al. (2006), section 3.4",
        reveals_picture: false,
    };
    type Model = Scale;

    fn new(options: &mut Options) -> Self {
        Self {
            components: options.count("components", 400, 2..=1000, "Coefficients kept, over all rings"),
            rings: options.count("rings", 12, 8..=50, "Rings, evenly spaced"),
            picture: Picture::new(options, false),
            scaling: Scaling::new(options),
        }
    }

    fn measure(&self, sample: &Sample) -> Result<Vec<f32>> {
        let distances = distances_from_contour(&self.picture.of(sample)?);
        sample.show("distance-rings", || draw(&distances, self.rings));
        let spectra = spectra(&distances, self.rings);
        // The lowest order of every ring comes first.
        Ok((0..self.components).map(|index| spectra[index % self.rings][index / self.rings]).collect())
    }

    fn learn(&self, measures: &[&Vec<f32>], people: usize) -> Result<Scale> {
        self.scaling.learn(measures, people)
    }

    fn vector(&self, model: &Scale, measure: &[f32]) -> Result<Vec<f32>> {
        model.apply(measure)
    }
}

/// Each point's distance from a normalised shape's edge, inside and out, on a finer grid.
pub fn distances_from_contour(shape: &Plane) -> Plane {
    let fine = shape.warp(FINER * SIDE, FINER * SIDE, |at| (at + 0.5) / FINER as f32 - 0.5);
    let inside = Mask::above(&fine, 0.5);
    inside.distances(f32::INFINITY).zip(&inside.inverted().distances(f32::INFINITY), |a, b| (a + b) / FINER as f32)
}

/// The points of one of `rings` circles about the centre of a square plane. The last touches its edges.
pub fn ring(plane: &Plane, index: usize, rings: usize) -> Vec<Vec2> {
    let half = (plane.width() - 1) as f32 / 2.0;
    let radius = half * (index + 1) as f32 / rings as f32;
    (0..SAMPLES).map(|step| Vec2::from_angle(TAU * step as f32 / SAMPLES as f32) * radius + half).collect()
}

/// For each ring from the smallest, the magnitudes of the Fourier transform of the values along it.
pub fn spectra(plane: &Plane, rings: usize) -> Vec<Vec<f32>> {
    let transform = FftPlanner::new().plan_fft_forward(SAMPLES);
    let spectrum = |index: usize| {
        let mut values: Vec<Complex32> = ring(plane, index, rings).iter().map(|&at| plane.at(at).into()).collect();
        transform.process(&mut values);
        values[..SAMPLES / 2].iter().map(|value| value.norm() / SAMPLES as f32).collect()
    };
    (0..rings).map(spectrum).collect()
}

fn draw(distances: &Plane, rings: usize) -> RgbImage {
    let mut picture = DynamicImage::from(distances.map(f32::sqrt).to_picture()).into_rgb8();
    for mut points in (0..rings).map(|index| ring(distances, index, rings)) {
        points.push(points[0]);
        stroke(&mut picture, &points, 0.0, AXIS);
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_with_five_lobes_shows_in_the_fifth_order_however_it_is_turned() {
        for turn in [0.0, 0.4] {
            let flower = Plane::from_fn(SIDE, SIDE, |x, y| {
                let at = Vec2::new(x as f32, y as f32) - 99.5;
                f32::from(at.length() < 50.0 + 4.0 * (5.0 * (at.to_angle() + turn)).cos())
            });
            // The fifth ring of eight has a radius of 62: 12 from the mean edge.
            let spectrum = &spectra(&distances_from_contour(&flower), 8)[4];
            assert!((spectrum[0] - 12.0).abs() < 1.0 && (spectrum[5] - 2.0).abs() < 0.3, "{spectrum:?}");
            assert!(spectrum[1..5].iter().all(|&other| other < 0.2));
        }
    }
}
