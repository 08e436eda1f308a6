//! One number for each pixel that tells a plain background from what lies on it.

mod rows;

use glam::Vec3;
use rows::{Colours, Rows};
use wide::f32x8;

use crate::frame::{Frame, Mask, Plane};
use crate::{Result, Sample, Stage};

/// Larger frames are shrunk to at most this many pixels on their longer side. Edges are still placed between pixels.
const LONGEST_SIDE: usize = 800;
/// In pixels. It takes off sensor noise and single specks, and keeps the slit between close fingers.
const BLUR: f32 = 0.8;

/// Each pixel's place between the two colours that k-means finds (Yörük et al., section 2.1).
#[derive(Debug, Clone)]
pub struct Tone {
    /// 0 at the background's colour and 1 at the other's. It may be smaller than the frame.
    pub plane: Plane,
    /// The two classes' colours, from 0 to 255. The background is the class that holds most of the frame's edge.
    pub background: Vec3,
    pub foreground: Vec3,
    frame_size: [usize; 2],
    shrink: usize,
}

impl Tone {
    pub fn of(frame: &Frame) -> Self {
        let shrink = frame.width().max(frame.height()).div_ceil(LONGEST_SIDE);
        let (width, height) = (frame.width().div_ceil(shrink), frame.height().div_ceil(shrink));
        let mut rows = Rows::new(frame, shrink);

        // Every fifth pixel each way is plenty for two means, and for a vote of the frame's edge.
        let (mut some, mut rim) = (Vec::new(), Vec::new());
        for y in (0..height).step_by(5) {
            let row = rows.get(y);
            some.extend((0..width).step_by(5).map(|x| row.colour(x)));
            rim.extend([row.colour(0), row.colour(width - 1)]);
        }
        for y in [0, height - 1] {
            let row = rows.get(y);
            rim.extend((0..width).step_by(5).map(|x| row.colour(x)));
        }
        let [mut background, mut foreground] = two_means(&some);
        if 2 * rim.iter().filter(|&&colour| nearer(colour, foreground, background)).count() > rim.len() {
            (background, foreground) = (foreground, background);
        }

        let axis = (foreground - background) / foreground.distance_squared(background).max(1.0);
        let hue = Hue::of(foreground, some.iter().copied().filter(|&colour| nearer(colour, foreground, background)));
        let mut tones = Vec::with_capacity(width * height + 8);
        for y in 0..height {
            let row = rows.get(y);
            for index in 0..width.div_ceil(8) {
                let colours = row.eight(index);
                let mut tone = colours.less(background.into()).dot(axis.into());
                let stands_out = tone.simd_gt(f32x8::splat(0.05));
                if let Some(hue) = hue.as_ref().filter(|_| stands_out.any()) {
                    tone = stands_out.select(tone * hue.likeness(colours), tone);
                }
                tones.extend_from_slice(tone.as_array());
            }
            tones.truncate((y + 1) * width);
        }
        let plane = Plane::from_values(width, height, tones);
        Self { plane: plane.blur(BLUR), background, foreground, frame_size: [frame.width(), frame.height()], shrink }
    }

    /// The tone that Otsu's method puts between the classes.
    pub fn otsu_level(&self) -> f32 {
        super::otsu::otsu_level(&self.plane)
    }

    /// Whether the background is of nearly one colour, as the papers assume.
    pub fn has_plain_background(&self) -> bool {
        /// The background's standard deviation in tone. Scanners and cloths stay under this, and rooms are mostly over 0.25.
        const PLAIN: f32 = 0.18;

        let (mut squares, mut count) = (f32x8::ZERO, f32x8::ZERO);
        for &tones in self.plane.values().as_chunks::<8>().0 {
            let tones = f32x8::from(tones);
            let is_background = tones.simd_lt(f32x8::HALF);
            (squares, count) = (squares + (is_background & (tones * tones)), count + (is_background & f32x8::ONE));
        }
        squares.reduce_add() < PLAIN * PLAIN * count.reduce_add()
    }

    /// The same picture with the classes' roles swapped.
    pub fn inverted(&self) -> Self {
        let plane = self.plane.map(|tone| 1.0 - tone);
        Self { plane, background: self.foreground, foreground: self.background, ..*self }
    }

    /// The pixels of the frame where a plane of this one's size is above zero.
    pub fn to_frame_mask(&self, field: &Plane) -> Mask {
        let [width, height] = self.frame_size;
        let (shrink, mut runs) = (self.shrink as f32, Vec::new());
        for y in 0..height {
            // Bilinear: first between two rows of the field, and then to where that line crosses zero.
            let at = ((y as f32 + 0.5) / shrink - 0.5).max(0.0);
            let (above, below, down) = (at as usize, (at as usize + 1).min(field.height() - 1), at.fract());
            let line = field.row(above).iter().zip(field.row(below)).map(|(a, b)| a + (b - a) * down);
            let line = Plane::from_values(field.width(), 1, line.collect());
            let edge = |x: usize| match x {
                0 => 0,
                _ if x == field.width() => width,
                _ => {
                    let crossing = (x - 1) as f32 + line[(x - 1, 0)] / (line[(x - 1, 0)] - line[(x, 0)]);
                    (((crossing + 0.5) * shrink - 0.5).ceil() as usize).min(width)
                }
            };
            runs.extend(Mask::above(&line, 0.0).runs().into_iter().map(|(_, run)| (y, edge(run.start)..edge(run.end))));
        }
        Mask::from_runs(width, height, runs)
    }
}

impl Stage for Tone {
    fn make(sample: &Sample) -> Result<Self> {
        let tone = Self::of(sample.frame());
        sample.show("tone", || tone.plane.to_picture());
        Ok(tone)
    }
}

#[inline]
fn nearer(colour: Vec3, to: Vec3, than: Vec3) -> bool {
    colour.distance_squared(to) < colour.distance_squared(than)
}

/// Two-class k-means, started from a split at the mean brightness. The darker class comes first.
fn two_means(colours: &[Vec3]) -> [Vec3; 2] {
    let mean = colours.iter().sum::<Vec3>() / colours.len() as f32;
    let mut centres = [mean - 1.0, mean + 1.0];
    // Two clear classes settle in three or four rounds.
    for _ in 0..10 {
        let mut sums = [(Vec3::ZERO, 0.0); 2];
        for &colour in colours {
            let class = &mut sums[usize::from(nearer(colour, centres[1], centres[0]))];
            *class = (class.0 + colour, class.1 + 1.0);
        }
        let moved = sums.map(|(sum, count)| if count > 0.0 { sum / count } else { mean });
        if std::mem::replace(&mut centres, moved) == moved {
            break;
        }
    }
    centres
}

/// The hand's hue. Pegs, cuffs and bracelets may be as bright as skin, but seldom share it.
struct Hue(Colours);

impl Hue {
    /// None if the class has no one hue, as in a grey or a false-colour picture.
    fn of(centre: Vec3, members: impl Iterator<Item = Vec3>) -> Option<Self> {
        /// In levels. Less colour than this is noise.
        const LEAST_CHROMA: f32 = 12.0;
        const LEAST_SHARE: f32 = 0.8;

        let chroma = Colours::from(centre).chroma();
        let hue = (chroma.length().to_array()[0] > LEAST_CHROMA).then(|| Self(chroma.times(1.0 / chroma.length())))?;
        let likeness = |colour: Vec3| hue.likeness(colour.into()).to_array()[0];
        let (alike, all) = members.fold((0.0, 0.0), |(alike, all), colour| (alike + likeness(colour), all + 1.0));
        (alike > LEAST_SHARE * all).then_some(hue)
    }

    /// 1 for this hue and for greys, falling to 0 for a strong colour of another hue.
    #[inline]
    fn likeness(&self, colour: Colours) -> f32x8 {
        /// Foreign chroma as a share of brightness. Veins and pressed skin stay under the first.
        const FADE: [f32; 2] = [0.12, 0.2];

        let foreign = colour.chroma().less(self.0.times(colour.chroma().dot(self.0).fast_max(f32x8::ZERO)));
        let likeness = (FADE[1] - foreign.length() / (colour.length() + 20.0)) / (FADE[1] - FADE[0]);
        likeness.fast_clamp(f32x8::ZERO, f32x8::ONE)
    }
}
