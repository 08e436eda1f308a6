//! One frame on its way through the pipeline.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use image::DynamicImage;
use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::hand::Networks;
use crate::{Error, Result};

/// What a frame shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// A photo or scan with a hand somewhere in it
    #[default]
    Hand,
    /// A palm that is already cut out
    Patch,
    /// A black and white silhouette
    Mask,
}

/// Something made from a frame: landmarks, a silhouette, a palm patch. A stage asks its sample for those it builds on.
pub trait Stage: Sized + 'static {
    fn make(sample: &Sample) -> Result<Self>;
}

/// Receives each stage's picture under a stable key.
pub trait Observer {
    fn picture(&self, key: &'static str, picture: DynamicImage);
}

type Made = (TypeId, Result<Rc<dyn Any>>);

/// A frame and the stages made from it so far. Each is made when first asked for, so methods share their work.
pub struct Sample<'a> {
    frame: &'a Frame,
    input: Input,
    networks: Option<&'a Networks>,
    observer: Option<&'a dyn Observer>,
    stages: RefCell<Vec<Made>>,
}

impl<'a> Sample<'a> {
    /// Patches and masks need no `networks`.
    pub fn new(frame: &'a Frame, input: Input, networks: Option<&'a Networks>) -> Self {
        Self { frame, input, networks, observer: None, stages: RefCell::default() }
    }

    pub fn observed_by(self, observer: &'a dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Supplies a stage that is already known, such as the landmarks of a hand that is being followed.
    pub fn with<S: Stage>(self, stage: S) -> Self {
        self.stages.borrow_mut().insert(0, (TypeId::of::<S>(), Ok(Rc::new(stage))));
        self
    }

    pub fn frame(&self) -> &'a Frame {
        self.frame
    }

    pub fn input(&self) -> Input {
        self.input
    }

    pub fn networks(&self) -> Result<&'a Networks> {
        self.networks.ok_or_else(|| Error::Networks("they were not loaded".into()))
    }

    /// The stage `S`, or why it cannot be made.
    pub fn get<S: Stage>(&self) -> Result<Rc<S>> {
        let known = self.stages.borrow().iter().find(|(id, _)| *id == TypeId::of::<S>()).map(|(_, made)| made.clone());
        let made = known.unwrap_or_else(|| {
            let made = S::make(self).map(|stage| Rc::new(stage) as Rc<dyn Any>);
            self.stages.borrow_mut().push((TypeId::of::<S>(), made.clone()));
            made
        });
        Ok(made?.downcast().expect("stages are filed by their type"))
    }

    /// Hands a picture to the observer. It is drawn only if there is one.
    pub fn show<P: Into<DynamicImage>>(&self, key: &'static str, draw: impl FnOnce() -> P) {
        if let Some(observer) = self.observer {
            observer.picture(key, draw().into());
        }
    }
}
