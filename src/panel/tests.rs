//! Panels on synthetic hands, whose silhouettes are given.

use super::*;
use crate::gallery::Ruling;
use crate::hand::{Side, Silhouette};
use crate::score::Score;
use crate::synth::{Person, Shot};

fn read(panel: &Panel, person: u64, side: Side, shots: std::ops::Range<u64>) -> Vec<Reading> {
    let hand = Person::new(person).hand(side);
    let read = |shot| {
        let rendering = hand.render(&Shot::new(shot));
        panel.read(&Sample::new(&rendering.frame, Input::Hand, None).with(Silhouette::given(rendering.mask))).unwrap()
    };
    shots.map(read).collect()
}

/// Through its bytes, as a gallery keeps it.
fn enrol(panel: &Panel, person: u8) -> Enrolment {
    let readings = read(panel, person.into(), Side::Right, 1..3);
    let name = Name::new(&person.to_string()).unwrap();
    Enrolment::from_bytes(&panel.enrol(Id::from_random([person; 16]), name, 0, &readings, None).unwrap().to_bytes())
        .unwrap()
}

fn decide(panel: &Panel, person: u64, side: Side, hands: &[&Enrolment]) -> Result<Ruling> {
    panel.judge(hands, None)?.decide(&read(panel, person, side, 3..4), None, hands, Score::DEFAULT_THRESHOLD)
}

#[test]
fn the_papers_system_finds_its_owner_and_refuses_a_stranger_and_the_other_hand() {
    let panel = Panel::new("widths+msift, olof", None).unwrap();
    let (first, second) = (enrol(&panel, 1), enrol(&panel, 2));
    let ruling = decide(&panel, 2, Side::Right, &[&first, &second]).unwrap();
    assert_eq!(ruling.decision.matched.map(|found| found.id), Some(second.id), "{:?}", ruling.scores);
    let listed: Vec<_> = ruling.scores.iter().map(|it| (&*it.method, it.calibrated)).collect();
    assert_eq!(listed, [("widths+msift", true), ("olof", true), ("widths", false), ("msift", true)]);
    assert!(decide(&panel, 3, Side::Right, &[&first, &second]).unwrap().decision.matched.is_none());
    assert_eq!(decide(&panel, 2, Side::Left, &[&second]).unwrap().decision.score, Score(0.0));

    let other_options = Panel::new("olof:shift=2", Some(stock_for("olof:shift=2"))).unwrap();
    assert!(decide(&other_options, 2, Side::Right, &[&second]).unwrap_err().to_string().contains("enrol one with it"));
}

/// A model file for a method that learns nothing.
fn stock_for(name: &str) -> Models {
    let matcher = crate::methods::Matcher::named(name).unwrap();
    Models { trained: vec![crate::methods::TrainedMethod::train(&matcher, &[], false).unwrap()], seen: Vec::new() }
}

#[test]
fn a_method_without_a_calibration_trains_on_synthetic_people_and_says_so() {
    let panel = Panel::new("fingers-ica", None).unwrap();
    let (first, second) = (enrol(&panel, 1), enrol(&panel, 2));
    let [own, other] = [&first, &second].map(|hand| decide(&panel, 1, Side::Right, &[hand]).unwrap());
    assert!(!own.is_calibrated() && own.decision.score > other.decision.score);
}

#[test]
fn a_calibration_holds_only_for_its_options_and_its_model() {
    let calibrated = |methods, models| Panel::new(methods, models).unwrap().calibrated().collect::<Vec<_>>();
    assert_eq!(calibrated("palm,olof,olof:shift=2,widths+msift,widths", None), [true, true, false, true, false]);
    let own = Models::from_bytes(include_bytes!("synthetic.model")).unwrap();
    assert_eq!(calibrated("widths+msift,olof", Some(own)), [false, true]);
    assert!(Panel::new("widths", Some(stock_for("olof"))).err().unwrap().to_string().contains("train one for widths"));
}

#[test]
fn a_damaged_model_is_an_error_or_harmless() {
    let (whole, plain) = (include_bytes!("synthetic.model"), Panel::new("widths", None).unwrap());
    let readings = read(&plain, 1, Side::Right, 1..2);
    for place in (0..whole.len()).step_by(whole.len() / 60) {
        let mut bytes = whole.to_vec();
        bytes[place] ^= 0x55;
        let Ok(panel) = Models::from_bytes(&bytes).and_then(|models| Panel::new("widths", Some(models))) else {
            continue;
        };
        let judge = panel.judge(&[], None).unwrap();
        if let (Ok(claim), Ok(probe)) = (judge.enrol(&readings), judge.reduce(&readings[0])) {
            assert!(judge.scores(&claim, &[probe], None)[0].score >= 0.0);
        }
    }
    assert!(Models::from_bytes(&whole[..whole.len() - 1]).is_err());
}
