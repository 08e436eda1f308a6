//! What goes into a figure, and what comes out.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use image::DynamicImage;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::frame::Plane;
use crate::{Observer, Sample};

/// Each control's value by its name. A choice is the number of its option.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(hashmap_as_object))]
pub struct Controls(pub BTreeMap<String, f32>);

impl Controls {
    /// Held within `range`, whose start stands in for a value that is missing.
    pub(super) fn number(&self, name: &str, range: RangeInclusive<f32>) -> f32 {
        self.0.get(name).map_or(*range.start(), |value| value.max(*range.start()).min(*range.end()))
    }

    pub(super) fn count(&self, name: &str, range: RangeInclusive<usize>) -> usize {
        self.number(name, *range.start() as f32..=*range.end() as f32).round() as usize
    }

    pub(super) fn share(&self, name: &str) -> f32 {
        self.number(name, 0.0..=1.0)
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        self.share(name) > 0.5
    }
}

/// Lines over a picture, in its pixels. They stay sharp at any size. A line of one point is a dot.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mark {
    /// What it stands for, which decides its look.
    pub kind: String,
    pub lines: Vec<Vec<[f32; 2]>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Picture {
    pub key: String,
    pub width: u32,
    pub height: u32,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Uint8Array"))]
    pub rgba: ByteBuf,
    pub marks: Vec<Mark>,
}

impl Picture {
    pub(super) fn lines<L: IntoIterator<Item = Vec2>>(
        &mut self,
        kind: &str,
        lines: impl IntoIterator<Item = L>,
    ) -> &mut Self {
        let lines = lines.into_iter().map(|line| line.into_iter().map(<[f32; 2]>::from).collect()).collect();
        self.marks.push(Mark { kind: kind.into(), lines });
        self
    }

    pub(super) fn line(&mut self, kind: &str, points: impl IntoIterator<Item = Vec2>) -> &mut Self {
        self.lines(kind, [points])
    }

    pub(super) fn dots(&mut self, kind: &str, points: impl IntoIterator<Item = Vec2>) -> &mut Self {
        self.lines(kind, points.into_iter().map(|point| [point]))
    }
}

/// Named pictures, series and numbers.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(hashmap_as_object))]
pub struct Scene {
    pub pictures: Vec<Picture>,
    pub series: BTreeMap<String, Vec<f32>>,
    pub numbers: BTreeMap<String, f64>,
    /// If the scene is not ready: how far it is, from 0 to 1. Ask again.
    pub waiting: Option<f32>,
}

impl Scene {
    /// Every picture that the stages show while `work` is done on a sample.
    pub fn observed<T>(sample: Sample, work: impl FnOnce(&Sample) -> T) -> (Self, T) {
        let scene = RefCell::new(Self::default());
        let outcome = work(&sample.observed_by(&scene));
        (scene.into_inner(), outcome)
    }

    pub(super) fn waiting(progress: f32) -> Self {
        Self { waiting: Some(progress), ..Self::default() }
    }

    pub(super) fn add(&mut self, key: &str, image: impl Into<DynamicImage>) -> &mut Picture {
        let image = image.into().into_rgba8();
        let (width, height) = image.dimensions();
        self.pictures.push(Picture {
            key: key.into(),
            width,
            height,
            rgba: image.into_raw().into(),
            marks: Vec::new(),
        });
        self.pictures.last_mut().expect("one was just added")
    }

    pub(super) fn series(&mut self, name: &str, values: impl IntoIterator<Item = f32>) {
        self.series.insert(name.into(), values.into_iter().collect());
    }

    pub(super) fn number(&mut self, name: &str, value: impl Into<f64>) {
        self.numbers.insert(name.into(), value.into());
    }
}

impl Observer for RefCell<Scene> {
    fn picture(&self, key: &'static str, picture: DynamicImage) {
        /// A page shows none larger, and a phone's photo would take 50 MB for each stage.
        const LARGEST: u32 = 960;
        let is_large = picture.width().max(picture.height()) > LARGEST;
        self.borrow_mut().add(key, if is_large { picture.thumbnail(LARGEST, LARGEST) } else { picture });
    }
}

/// A plane as a picture that is black at one value and white at another, so that it holds still as a control moves.
pub(super) fn greys(plane: &Plane, [black, white]: [f32; 2]) -> image::GrayImage {
    let level = |x: u32, y: u32| 255.0 * (plane[(x as usize, y as usize)] - black) / (white - black);
    image::GrayImage::from_fn(plane.width() as u32, plane.height() as u32, |x, y| [level(x, y) as u8].into())
}

/// A plane as a picture that is dark at zero, orange at `reach` and blue at minus that.
pub(super) fn signed(plane: &Plane, reach: f32) -> image::RgbImage {
    const ZERO: Vec3 = Vec3::new(15.0, 16.0, 19.0);
    image::RgbImage::from_fn(plane.width() as u32, plane.height() as u32, |x, y| {
        let value = plane[(x as usize, y as usize)] / reach;
        let end = if value > 0.0 { Vec3::new(255.0, 178.0, 82.0) } else { Vec3::new(84.0, 168.0, 255.0) };
        ZERO.lerp(end, value.abs().min(1.0)).to_array().map(|level| level as u8).into()
    })
}
