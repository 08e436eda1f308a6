//! Enrolments, searches and the stored formats.

use std::sync::LazyLock;

use palmaris::gallery::archive::{self, OnClash};
use palmaris::gallery::{self, Enrolment, Id, Index, Name, Presentation};
use palmaris::hand::{Patch, Side};
use palmaris::score::Score;
use palmaris::synth::{Person, Shot};
use palmaris::{Error, Input, Sample};
use proptest::prelude::*;

use crate::NETWORKS;

const THRESHOLD: Score = Score::DEFAULT_THRESHOLD;

/// Three shots of each of four people.
static PALMS: LazyLock<[[Patch; 3]; 4]> = LazyLock::new(|| {
    [1, 2, 3, 4].map(|person| {
        let hand = Person::new(person).hand(Side::Right);
        [1, 2, 3].map(|shot| {
            Patch::usable(&Sample::new(&hand.render(&Shot::new(shot)).frame, Input::Hand, Some(&NETWORKS))).unwrap()
        })
    })
});

fn probe(person: usize, shots: std::ops::Range<usize>) -> Presentation {
    Presentation::from_stills(PALMS[person][shots].to_vec()).unwrap()
}

fn enrol(id: u8, name: &str, frames: &Presentation) -> palmaris::Result<Enrolment> {
    Enrolment::new(Id::from_random([id; 16]), Name::new(name)?, 0, frames)
}

static GALLERY: LazyLock<Vec<Enrolment>> = LazyLock::new(|| {
    (0..3).map(|person| enrol(person as u8, &format!("p{person}"), &probe(person, 0..2)).unwrap()).collect()
});

fn packed(hands: &[Enrolment]) -> Vec<u8> {
    let records: Vec<_> = hands.iter().map(Enrolment::to_bytes).collect();
    archive::pack(records.iter().map(Vec::as_slice))
}

#[test]
fn only_the_owner_is_verified() {
    assert_eq!(gallery::verify(&probe(0, 2..3), &GALLERY[..1], THRESHOLD).matched.unwrap().id, GALLERY[0].id);
    assert_eq!(gallery::verify(&probe(1, 2..3), &GALLERY[..1], THRESHOLD).matched, None);
}

#[test]
fn more_frames_do_not_give_a_higher_score_for_free() {
    let twice = Presentation::from_stills(vec![PALMS[0][2].clone(); 2]).unwrap();
    assert_eq!(GALLERY[0].score(&twice).0.round(), GALLERY[0].score(&probe(0, 2..3)).best_of(2).0.round());
}

#[test]
fn a_search_names_the_owner_and_no_stranger_at_a_raised_threshold() {
    let found = gallery::identify(&probe(1, 2..3), &GALLERY, THRESHOLD);
    assert_eq!((found.matched.unwrap().id, found.threshold), (GALLERY[1].id, THRESHOLD.among(3)));
    assert_eq!(gallery::identify(&probe(3, 0..1), &GALLERY, THRESHOLD).matched, None);
}

#[test]
fn a_search_of_many_asks_for_the_owner_first_and_for_few_others() {
    let mut index = Index::default();
    for id in 0..=255 {
        index.insert(Id::from_random([id; 16]), &GALLERY[usize::from(id).min(2)].sketch()).unwrap();
    }
    assert!(index.search(&probe(1, 2..3), THRESHOLD).wanted().contains(&GALLERY[1].id));
    let mut search = index.search(&probe(3, 2..3), THRESHOLD);
    assert!(std::iter::repeat_with(|| search.wanted().len()).take_while(|&wanted| wanted > 0).sum::<usize>() < 64);
    assert_eq!(index.insert(GALLERY[0].id, b"no sketch"), Err(Error::Damaged));
}

#[test]
fn frames_of_two_people_are_not_enrolled() {
    let mixed = Presentation::from_stills(vec![PALMS[0][0].clone(), PALMS[0][1].clone(), PALMS[1][0].clone()]).unwrap();
    assert_eq!(enrol(9, "two", &mixed), Err(Error::Disagreement));
}

#[test]
fn only_the_owner_adds_a_room_and_the_template_stays_small() {
    let mut hand = GALLERY[0].clone();
    assert!(hand.add_room(&probe(1, 0..1), THRESHOLD).is_err());
    assert_eq!(hand, GALLERY[0]);
    let room = probe(0, 2..3);
    (0..10).for_each(|_| hand.add_room(&room, THRESHOLD).unwrap());
    assert!(hand.score(&room) > GALLERY[0].score(&room));
    assert_eq!(hand.references(), 8);
    assert!(hand.to_bytes().len() < 20_000 * hand.references());
}

#[test]
fn a_template_of_another_encoder_is_renewed_by_its_owner_alone() {
    // The first wavelength, 5.4, as CBOR writes it, becomes 5.41.
    let mut bytes = GALLERY[0].to_bytes();
    let at = bytes.windows(4).position(|window| window == 5.4f32.to_be_bytes()).unwrap();
    bytes[at..at + 4].copy_from_slice(&5.41f32.to_be_bytes());
    let mut old = Enrolment::from_bytes(&checksummed(bytes)).unwrap();
    assert!(!old.renew(&probe(1, 2..3), THRESHOLD) && !old.is_current());
    assert!(old.renew(&probe(0, 2..3), THRESHOLD) && old.is_current());
    assert_eq!(old.id, GALLERY[0].id);
}

fn checksummed(mut record: Vec<u8>) -> Vec<u8> {
    record.truncate(record.len() - 4);
    record.extend(crc32fast::hash(&record).to_le_bytes());
    record
}

#[test]
fn a_record_of_a_newer_format_says_so() {
    let mut bytes = GALLERY[0].to_bytes();
    bytes[4] = 200;
    assert_eq!(Enrolment::from_bytes(&checksummed(bytes)), Err(Error::Newer(200)));
}

#[test]
fn a_gallery_of_format_1_opens_whole_and_still_verifies() {
    let [hand] = &archive::enrolments(&include_bytes!("../fixtures/gallery-1.palmaris")[..]).unwrap()[..] else {
        panic!("the fixture holds one hand");
    };
    assert_eq!((hand.name.as_str(), hand.side(), hand.references()), ("Sample 1", Some(Side::Right), 1));
    assert!(hand.score(&probe(0, 2..3)) > THRESHOLD && hand.score(&probe(1, 2..3)) < THRESHOLD);
}

#[test]
fn an_import_adds_what_is_new_and_asks_about_clashing_names() {
    let existing = [(GALLERY[0].id, GALLERY[0].name.clone()), (Id::from_random([7; 16]), Name::new("P1").unwrap())];
    let names = |on_clash| {
        let merge = archive::merge(&existing, &packed(&GALLERY)[..], on_clash)?;
        Ok((merge.added.iter().map(|hand| hand.name.to_string()).collect::<Vec<_>>().join("+"), merge.skipped))
    };
    assert_eq!(names(None), Err(Error::Clash(vec!["p1".into()])));
    assert_eq!(names(Some(OnClash::Skip)), Ok(("p2".into(), 2)));
    assert_eq!(names(Some(OnClash::Rename)), Ok(("p1 (2)+p2".into(), 1)));
}

proptest! {
    #![proptest_config(crate::seeded(96))]
    #[test]
    fn a_damaged_archive_imports_nothing(at: prop::sample::Index, change in 1..=255u8, cut: bool) {
        let mut bytes = packed(&GALLERY[..2]);
        // Half the cases hit the headers, which are a small part of the whole.
        let at = at.index(if change % 2 == 0 { 200 } else { bytes.len() });
        if cut { bytes.truncate(at) } else { bytes[at] ^= change }
        prop_assert!(archive::merge(&[], &bytes[..], None).is_err());
    }

    #[test]
    fn a_forged_record_is_refused_or_keeps_its_promise(at in 5..260usize, change in 1..=255u8) {
        let mut bytes = GALLERY[0].to_bytes();
        bytes[at] ^= change;
        static STRANGER: LazyLock<Presentation> = LazyLock::new(|| probe(3, 0..1));
        if let Ok(hand) = Enrolment::from_bytes(&checksummed(bytes)) {
            prop_assert!(hand.score(&STRANGER) < THRESHOLD);
        }
    }
}
