//! The silhouette of four fingers at standard angles, by its independent components (section 4.2).

use glam::Vec2;

use super::profile::Profile;
use crate::frame::Plane;
use crate::hand::Anatomy;
use crate::methods::{About, Method, Options, Person};
use crate::ml::{Distance, Ica, dot};
use crate::{Result, Sample};

const SIDE: usize = 200;
/// Of the index, middle, ring and little fingers, in degrees.
const ANGLES: [f32; 4] = [120.0, 100.0, 80.0, 60.0];
/// The fingers' mean length in the picture, at which the longest fit.
const LENGTH: f32 = 84.0;
/// From one pivot to the next, as on an average hand. A hand's own pivots wander with its valleys.
const PIVOT_SPACING: f32 = 0.33 * LENGTH;
/// How far below its base a finger turns, in its own length (Yörük et al.).
const PIVOT_DEPTH: f32 = 0.25;
/// The webs change as the fingers spread, so this much of each finger is left out.
const WEB: f32 = 0.1;

pub struct FingersIca {
    components: usize,
}

impl Method for FingersIca {
    const ABOUT: About = About {
        name: "fingers-ica",
        summary: "The independent components of four fingers' silhouette, turned to standard angles",
        source: "Morales et al. (2012), section 4.2",
        reveals_picture: false,
    };

    type Features = Vec<f32>;
    type Model = Ica;
    /// The references' mean direction.
    type Template = Vec<f32>;

    fn new(options: &mut Options) -> Self {
        Self { components: options.count("components", 200, 1..=500, "How many, up to half the training images") }
    }

    fn extract(&self, sample: &Sample) -> Result<Vec<f32>> {
        let silhouette = fan(&Profile::four(&*sample.get::<Anatomy>()?, 2));
        sample.show("four-fingers", || silhouette.to_picture());
        Ok(silhouette.values().to_vec())
    }

    fn train(&self, people: &[Person<Vec<f32>>]) -> Result<Ica> {
        let samples = people.concat();
        // Whitening makes the last components, which are noise, as loud as the first.
        Ica::fit(&samples, self.components.min(samples.len().div_ceil(2)))
    }

    fn reduce(&self, ica: &Ica, silhouette: &Vec<f32>) -> Result<Vec<f32>> {
        ica.project(silhouette)
    }

    fn enrol(&self, ica: &Ica, references: &[&Vec<f32>]) -> Result<Vec<f32>> {
        let mut sum = vec![0.0; ica.components()];
        for reference in references {
            let norm = dot(reference, reference).sqrt().max(f32::MIN_POSITIVE);
            sum.iter_mut().zip(*reference).for_each(|(sum, value)| *sum += value / norm);
        }
        Ok(sum)
    }

    fn similarity(&self, _: &Ica, template: &Vec<f32>, probe: &Vec<f32>) -> f32 {
        1.0 - Distance::Cosine.between(template, probe)
    }
}

/// How much of each pixel the fingers cover.
fn fan(profiles: &[Profile; 4]) -> Plane {
    let scale = 4.0 * LENGTH / profiles.iter().map(|profile| profile.length).sum::<f32>();
    let ups = ANGLES.map(|angle| Vec2::from_angle(-angle.to_radians()));
    let cover = |finger: usize, at: Vec2| {
        let (profile, up) = (&profiles[finger], ups[finger]);
        let pivot = Vec2::new(0.5 * SIDE as f32 + (finger as f32 - 1.5) * PIVOT_SPACING, 0.85 * SIDE as f32);
        let (across, height) =
            ((at - pivot).dot(up.perp()) / scale, (at - pivot).dot(up) / scale - PIVOT_DEPTH * profile.length);
        let within_ends = (profile.length - height).min(height - WEB * profile.length);
        if within_ends * scale < -0.5 || across.abs() > 0.5 * profile.length {
            return 0.0;
        }
        let [first, second] = profile.sides_at(height);
        (within_ends.min(across - first).min(second - across) * scale + 0.5).clamp(0.0, 1.0)
    };
    Plane::from_fn(SIDE, SIDE, |x, y| {
        (0..4).map(|finger| cover(finger, Vec2::new(x as f32, y as f32))).fold(0.0, f32::max)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Mask;
    use crate::hand::anatomy::drawn::Drawn;

    #[test]
    fn the_fan_is_the_same_however_the_hand_is_turned_and_spread() {
        let mask =
            |hand: Drawn| Mask::from_image(fan(&Profile::four(&Anatomy::of(&hand.mask()).unwrap(), 2)).to_picture());
        let posed = Drawn { turn: 1.0, mirrored: true, spread: 1.2, ..Drawn::default() };
        let overlap = mask(Drawn::default()).intersection_over_union(&mask(posed));
        assert!(overlap > 0.88, "{overlap}");
    }
}
