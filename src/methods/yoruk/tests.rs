//! Every method that builds on the normalised hand, from pixels to a ranking.

use std::sync::LazyLock;

use crate::frame::Frame;
use crate::hand::Side;
use crate::methods::{Features, Matcher};
use crate::synth::{Backdrop, Person, Shot};
use crate::{Input, Sample};

const PEOPLE: usize = 6;
/// The last is the probe.
const SHOTS: usize = 4;

static FRAMES: LazyLock<Vec<Frame>> = LazyLock::new(|| {
    let shots = |person: usize| {
        let hand = Person::new(person as u64).hand(Side::Right);
        let shot = move |shot: usize| Shot { backdrop: Backdrop::Dark, ..Shot::new((person * SHOTS + shot) as u64) };
        (0..SHOTS).map(move |index| hand.render(&shot(index)).frame)
    };
    (0..PEOPLE).flat_map(shots).collect()
});

/// How many probes are most like their own person.
fn identified(name: &str, samples: &[Sample]) -> usize {
    let matcher = Matcher::named(name).unwrap();
    let features: Vec<Features> = samples.iter().map(|sample| matcher.extract(sample).unwrap()).collect();
    let training: Vec<Vec<&Features>> =
        features.chunks(SHOTS).map(|shots| shots[..SHOTS - 1].iter().collect()).collect();
    let model = matcher.load_model(&matcher.save_model(&matcher.train(&training).unwrap())).unwrap();
    let reduced: Vec<Features> = features.iter().map(|features| matcher.reduce(&model, features).unwrap()).collect();
    let enrol = |shots: &[Features]| matcher.enrol(&model, &shots[..SHOTS - 1].iter().collect::<Vec<_>>()).unwrap();
    let templates: Vec<_> = reduced.chunks(SHOTS).map(enrol).collect();
    let is_identified = |&person: &usize| {
        let score = |other: usize| matcher.similarity(&model, &templates[other], &reduced[person * SHOTS + SHOTS - 1]);
        (0..PEOPLE).all(|other| other == person || score(other) < score(person))
    };
    (0..PEOPLE).filter(is_identified).count()
}

#[test]
fn every_method_and_distance_tells_synthetic_people_apart() {
    let samples: Vec<Sample> = FRAMES.iter().map(|frame| Sample::new(frame, Input::Hand, None)).collect();
    let names = [
        "contour-pca",
        "appearance-pca:distance=l2",
        "shape-ica:wrist=cut",
        "appearance-ica",
        "shape-art:distance=l1:scaling=raw",
        "appearance-art",
        "distance-dft",
        "hand-dct:coefficients=500",
        "finger-dct",
        "centre-dct:image=texture",
    ];
    let counts = names.map(|name| (name, identified(name, &samples)));
    assert!(counts.iter().all(|&(_, count)| count >= PEOPLE - 1), "{counts:?}");
}

#[test]
fn features_of_another_length_are_refused_by_the_model() {
    let samples: Vec<Sample> = FRAMES[..3].iter().map(|frame| Sample::new(frame, Input::Hand, None)).collect();
    for name in ["contour-pca", "appearance-pca", "shape-ica", "shape-art", "distance-dft"] {
        let matcher = Matcher::named(name).unwrap();
        let features: Vec<Features> = samples.iter().map(|sample| matcher.extract(sample).unwrap()).collect();
        let model = matcher.train(&[features.iter().collect()]).unwrap();
        let damaged = matcher.load_features(&crate::methods::matcher::save(&vec![1.0f32; 7])).unwrap();
        assert!(matcher.reduce(&model, &damaged).is_err(), "{name}");
    }
}
