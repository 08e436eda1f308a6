//! What the skin and the background look like near each stretch of the outline.

use std::array::from_fn;

use glam::{Vec2, Vec3A};
use wide::f32x8;

use super::cover::Cover;
use super::parts::{ARM, PALM, Part};
use super::window::Window;

/// How many swatches of each kind describe a place, in eights.
const NEAREST: usize = 4;
/// How far from the outline the first swatches are taken, in doubts.
const CLEARANCE: f32 = 1.25;
/// Skin turns from the light at the outline, so being darker than a swatch of it counts only this much.
const SHADE: f32 = 0.6;
/// A colour further than this from all skin is background, even if no swatch shows it, as between two fingers.
const STRANGE: f32 = 7.0;
/// A finger's swatch that is less like the palm than this missed the finger: the landmarks are off, or it is missing.
const MISSED: f32 = -0.6;

/// A place and its colour.
type Swatch = (Vec2, Vec3A);
/// Swatches' colours, channel by channel.
type Colours = [[f32x8; 3]; NEAREST];

/// Colours from places that are surely skin, and surely not.
pub struct Swatches {
    skin: Vec<Swatch>,
    background: Vec<Swatch>,
}

/// The swatches near one place.
pub struct Palette {
    skin: Colours,
    background: Colours,
}

impl Swatches {
    pub fn gather(window: &Window, parts: &[Part]) -> Self {
        let swatch = |at: Vec2| Some((at, window.colour(at)?));
        // Successive rays reach to four different depths.
        let inside = |part: &Part| -> Vec<Swatch> {
            let rays = part.rays.iter().zip(0..).filter(|(ray, _)| ray.length > 0.3 * ray.usual);
            let clearance = CLEARANCE * part.doubt;
            rays.filter_map(|(ray, n)| swatch(ray.at((ray.length - clearance - (n % 4 * 2) as f32).max(0.0)))).collect()
        };
        let maybe_hand = Cover::of(window.size(), parts.iter().map(|part| part.outline(CLEARANCE * part.doubt)));
        let mut background = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            // What lies beyond the arm's end is more arm.
            for (ray, n) in part.rays.iter().zip(0..).filter(|(ray, _)| index != ARM || ray.direction.y <= 0.5) {
                let at = ray.at(ray.length + CLEARANCE * part.doubt + (1 + n % 4 * 3) as f32);
                background.extend(swatch(at).filter(|_| maybe_hand.parts_at(at) == 0));
            }
        }

        // The arm gives no swatch of skin, as it may be a sleeve.
        let mut skin = inside(&parts[PALM]);
        let palm = Self { skin: skin.iter().step_by(8).copied().collect(), background };
        for finger in &parts[..ARM] {
            for run in inside(finger).chunks(24) {
                let palette = palm.near(run[run.len() / 2].0);
                skin.extend(run.iter().filter(|swatch| palette.weigh(swatch.1, 0.0) > MISSED));
            }
        }
        Self { skin, ..palm }
    }

    pub fn near(&self, place: Vec2) -> Palette {
        Palette { skin: nearest(&self.skin, place), background: nearest(&self.background, place) }
    }
}

fn nearest(swatches: &[Swatch], place: Vec2) -> Colours {
    // A swatch's index rides in the low half of its key. A window has a few thousand at most.
    let key = |(index, (at, _)): (u32, &Swatch)| u32::from(at.distance_squared(place) as u16) << 16 | index;
    let mut keys: Vec<u32> = (0..).zip(swatches).map(key).collect();
    if keys.len() > 8 * NEAREST {
        keys.select_nth_unstable(8 * NEAREST);
    }
    // A missing swatch is like no colour.
    let colour = |rank: usize| keys.get(rank).map_or(Vec3A::splat(1e4), |&key| swatches[usize::from(key as u16)].1);
    from_fn(|eight| from_fn(|channel| f32x8::from_array(from_fn(|lane| colour(8 * eight + lane)[channel]))))
}

impl Palette {
    /// From 1 for a colour that only the skin has here to -1 for one that it has not.
    #[inline]
    pub fn skin_likeness(&self, colour: Vec3A) -> f32 {
        self.weigh(colour, (8 * NEAREST) as f32 / STRANGE.powi(4))
    }

    #[inline]
    fn weigh(&self, colour: Vec3A, unseen_background: f32) -> f32 {
        // The kernel's long tail makes a blend of skin and background tip over halfway, however far apart they are.
        let density = |swatches: &Colours, shade: f32| {
            let mut sum = f32x8::ZERO;
            for &[brightness, red, yellow] in swatches {
                let (darker, red, yellow) = (brightness - colour.x, red - colour.y, yellow - colour.z);
                let darker = darker.fast_min(darker * shade);
                let distance = darker * darker + red * red + yellow * yellow + 1.0;
                sum += f32x8::ONE / (distance * distance);
            }
            sum.reduce_add()
        };
        let skin = density(&self.skin, SHADE).sqrt();
        let background = (density(&self.background, 1.0) + unseen_background).sqrt();
        (skin - background) / (skin + background)
    }
}
