//! From a camera or stills to a presentation, through the quality gate.

use std::sync::Arc;

use super::caller::{Caller, ask};
use super::comparator::{Comparator, PalmRole};
use super::{Need, Reply, Source};
use crate::capture::{Capture, Status, Still, VideoFrame};
use crate::gallery::{Presentation, View};
use crate::hand::{Networks, Patch};
use crate::{Error, Input, Result, Sample};

/// Takes from a still what a method needs, or refuses it. Stills can go through it side by side.
#[derive(Clone)]
pub struct QualityGate(pub(super) Arc<dyn Comparator>);

impl QualityGate {
    pub fn method(&self) -> &str {
        self.0.name()
    }

    pub fn admit(&self, sample: &Sample) -> Result<View> {
        let palm = match self.0.palm_role(sample.frame()) {
            PalmRole::Required => Some(usable_palm(sample)?),
            PalmRole::Optional => usable_palm(sample).ok(),
            PalmRole::Unused => None,
        };
        Ok(View { palm, measures: self.0.measure(sample)? })
    }
}

fn usable_palm(sample: &Sample) -> Result<Patch> {
    #[cfg(feature = "full")]
    if sample.frame().is_thermal_alone() {
        return Err(Error::Unusable("a thermal image shows no palm lines, so it needs another method".into()));
    }
    Patch::usable(sample)
}

/// A camera that has captured a palm, and is still on.
pub struct Camera {
    pub capture: Capture,
    networks: Arc<Networks>,
}

/// A camera, if that is the source, runs `capture` and is left on.
pub async fn acquire(
    caller: &Caller,
    source: Source,
    comparator: &Arc<dyn Comparator>,
    mut capture: Capture,
) -> Result<(Presentation, Option<Camera>)> {
    if let Source::Stills(count) = source {
        if !(1..=Presentation::MAX_VIEWS).contains(&count) {
            return Err(Error::Invalid(format!("choose from 1 to {} photos of one hand", Presentation::MAX_VIEWS)));
        }
        let views = ask!(caller, Need::Stills(QualityGate(comparator.clone())), Reply::Views(views) => views)?;
        return if views.len() == count { Ok((views.into_iter().collect(), None)) } else { Err(Error::NoHand) };
    }
    if !comparator.is_palm_alone() {
        capture.keep_stills();
    }
    caller.switch_camera(true).await?;
    let networks = caller.networks().await?.ok_or_else(|| Error::Invalid("a camera must show a whole hand".into()))?;
    let mut camera = Camera { capture, networks };
    camera.watch(caller).await?;
    let mut presentation = camera.capture.take_presentation();

    // The capture looked only at the palm, so views that show too little of the rest are left out.
    let measure = |Still { frame, hand }| {
        comparator.measure(&Sample::new(&frame, Input::Hand, Some(&camera.networks)).with(hand))
    };
    let (good, bad): (Vec<_>, Vec<_>) = camera.capture.take_stills().into_iter().map(measure).partition(Result::is_ok);
    for measures in if good.is_empty() { bad } else { good } {
        presentation.add(View { palm: None, measures: measures? });
    }
    Ok((presentation, Some(camera)))
}

impl Camera {
    /// Takes frames until the capture needs no more.
    pub async fn watch(&mut self, caller: &Caller) -> Result<()> {
        loop {
            let need = Need::Frame { size: self.capture.frame_size() };
            let (frame, scale, time) = ask!(caller, need, Reply::Frame { frame, scale, time } => (frame, scale, time))?;
            let guidance = self.capture.step(&self.networks, &VideoFrame { frame: &frame, scale, time });
            let status = guidance.status;
            caller.show(guidance);
            match status {
                Status::Running => {}
                Status::Done => return Ok(()),
                Status::GaveUp => return Err(Error::NoCapture),
            }
        }
    }
}
