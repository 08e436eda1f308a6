//! Verification and identification.

use std::sync::Arc;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::acquisition::{Camera, acquire};
use super::caller::Caller;
use super::comparator::Comparator;
use super::search::{Candidate, compare_all, none_enrolled_with, search};
use super::{Attempt, Authority, Match, QualityGate, RateLimit, Recognition, Request, Source, Verdict, update};
use crate::capture::Fault;
use crate::gallery::{Enrolment, Name, Presentation};
use crate::{Error, Result};

impl Attempt<Recognition> {
    /// Is this one of the hands enrolled under `name`?
    pub fn verify(request: Request, name: Name) -> Self {
        Self::new(async move |caller| recognise(caller, &request, Some(&name)).await)
    }

    /// Whose hand is this?
    pub fn identify(request: Request) -> Self {
        Self::new(async move |caller| recognise(caller, &request, None).await)
    }
}

async fn recognise(caller: &Caller, request: &Request, claim: Option<&Name>) -> Result<Recognition> {
    let comparator = choose_method(caller, request, claim).await?;
    if request.rate_limit {
        caller.rate_limit().await?.check(seconds(caller))?;
    }
    let comparator = train(caller, comparator).await?;
    let (presentation, mut camera) = acquire(caller, request.source, QualityGate::new(comparator.clone())).await?;

    // The try is counted before anything is known of it, so that walking away from a bad one saves nothing.
    let count = if request.rate_limit { Some(caller.exclusively(count_try(caller)).await?) } else { None };
    let candidate = compare(caller, request, claim, &*comparator, &presentation).await?;
    let mut named = candidate.named();
    let mut movement = None;
    if let Some(camera) = &mut camera {
        let is_asked = request.movement_check && request.source == Source::Camera;
        if let Some(hand) = named.filter(|_| is_asked && candidate.decision.verdict() == Verdict::Match) {
            movement = Some(check_movement(caller, request, camera, hand).await?);
        }
        caller.switch_camera(false).await?;
    }
    named = named.filter(|_| movement.is_none_or(|checked| checked.is_ok()));
    if let Some(hand) = named
        && !caller.hands(&hand.name).await?.iter().any(|known| known.id == hand.id)
    {
        return Err(Error::UnknownName(hand.name.to_string()));
    }

    let recognition = Recognition {
        decision: candidate.decision.clone(),
        candidate: named.map(Match::from),
        left_out: candidate.left_out,
        movement,
        presentation: presentation.into(),
    };
    if let Some(count) = count {
        caller.exclusively(settle_count(caller, count, &recognition)).await?;
    }
    if named.is_some_and(Enrolment::is_outdated) {
        update::renew(caller, &recognition).await;
    }
    Ok(recognition)
}

/// It fails if there is nobody to compare with, before anybody has posed.
async fn choose_method(caller: &Caller, request: &Request, claim: Option<&Name>) -> Result<Box<dyn Comparator>> {
    if let Some(name) = claim {
        let hands = caller.hands(name).await?;
        return match hands.len() {
            0 => Err(Error::UnknownName(name.to_string())),
            _ => request.choice.comparator(hands.iter().map(|hand| hand.method.as_deref())),
        };
    }
    let index = caller.index().await?;
    // A gallery of the backs of hands has nothing for `palm` to search.
    let comparator = request.choice.comparator(index.other_methods().filter(|_| index.palms() == 0))?;
    match (index.hands(), index.palms()) {
        (0, _) => Err(Error::EmptyGallery),
        (_, 0) if comparator.is_palm_alone() => Err(none_enrolled_with(&*comparator)),
        _ => Ok(comparator),
    }
}

async fn train(caller: &Caller, mut comparator: Box<dyn Comparator>) -> Result<Arc<dyn Comparator>> {
    if comparator.needs_training() {
        let gallery: Vec<_> = caller.measured().await?.into_iter().flatten().collect();
        comparator.train(&gallery, caller.networks().await?.as_deref())?;
    }
    Ok(comparator.into())
}

/// It reads the gallery anew, which may have changed during the capture.
async fn compare(
    caller: &Caller,
    request: &Request,
    claim: Option<&Name>,
    comparator: &dyn Comparator,
    presentation: &Presentation,
) -> Result<Candidate> {
    if let Some(name) = claim {
        let ids = caller.hands(name).await?.iter().map(|hand| hand.id).collect();
        return match caller.enrolments(ids).await? {
            records if records.is_empty() => Err(Error::UnknownName(name.to_string())),
            records => compare_all(comparator, presentation, records, request.threshold),
        };
    }
    let index = caller.index().await?;
    if comparator.is_palm_alone() {
        return search(caller, &index, presentation, request.threshold).await;
    }
    let records = caller.measured().await?;
    let palm_alone = index.hands().saturating_sub(records.len());
    let candidate = compare_all(comparator, presentation, records, request.threshold)?;
    Ok(Candidate { left_out: candidate.left_out + palm_alone, ..candidate })
}

async fn check_movement(
    caller: &Caller,
    request: &Request,
    camera: &mut Camera,
    hand: &Enrolment,
) -> Result<std::result::Result<(), Fault>> {
    camera.capture.check_movement(hand.clone(), &mut Pcg64Mcg::from_seed(request.random))?;
    camera.watch(caller).await?;
    Ok(camera.capture.checked().unwrap_or(Err(Fault::TooSlow)))
}

fn seconds(caller: &Caller) -> f64 {
    caller.now() / 1000.0
}

/// Gives the count before this try, and with it.
async fn count_try(caller: &Caller) -> Result<[RateLimit; 2]> {
    let before = caller.rate_limit().await?;
    before.check(seconds(caller))?;
    let after = before.and_another(seconds(caller));
    caller.save_rate_limit(after).await?;
    Ok([before, after])
}

/// Only a match ends a run of failures. An owner who tries out another method merely gets that one try back.
async fn settle_count(caller: &Caller, [before, after]: [RateLimit; 2], recognition: &Recognition) -> Result<()> {
    if recognition.authority() != Authority::Nobody {
        caller.save_rate_limit(RateLimit::default()).await?;
    } else if recognition.decision.is_owners_trial() && caller.rate_limit().await? == after {
        caller.save_rate_limit(before).await?;
    }
    Ok(())
}
