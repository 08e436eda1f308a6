//! Finding and comparing synthetic palms, through the real networks.

use std::sync::LazyLock;

use glam::{Affine2, Vec2, Vec3};
use image::{Rgb, RgbImage};
use palmaris::frame::Frame;
use palmaris::hand::{Flaw, Landmarks, Patch, Quality, Side, View};
use palmaris::methods::palm::{self, Code, Encoder};
use palmaris::score::Score;
use palmaris::synth::{self, Hand, Light, Person, Pose, Shot};
use palmaris::{Error, Input, Result, Sample};
use rand::{RngExt, SeedableRng};

use crate::NETWORKS;

static OWNER: LazyLock<Hand> = LazyLock::new(|| Person::new(1).hand(Side::Right));
static PHOTO: LazyLock<Frame> = LazyLock::new(|| OWNER.render(&Shot::new(1)).frame);
static REFERENCE: LazyLock<Code> = LazyLock::new(|| code(&PHOTO, Input::Hand).unwrap());

fn sample(frame: &Frame) -> Sample<'_> {
    Sample::new(frame, Input::Hand, Some(&NETWORKS))
}

fn code(frame: &Frame, input: Input) -> Result<Code> {
    Ok(Encoder::default().encode(&Patch::usable(&Sample::new(frame, input, Some(&NETWORKS)))?))
}

fn matches(frame: &Frame) -> bool {
    palm::score(&REFERENCE, &code(frame, Input::Hand).unwrap()) >= Score::DEFAULT_THRESHOLD
}

fn grey(mut level: impl FnMut(u32, u32) -> f32) -> Frame {
    Frame::new(RgbImage::from_fn(128, 128, |x, y| Rgb([level(x, y) as u8; 3]))).unwrap()
}

#[test]
fn landmarks_lie_on_the_joints_and_tell_the_side_and_the_view() {
    for (side, turn, view) in
        [(Side::Right, 0.0, View::Palm), (Side::Left, 0.0, View::Palm), (Side::Left, 1.0, View::Back)]
    {
        let pose = Pose { turn, ..Pose::OPEN };
        let truth = Person::new(3).hand(side).render(&Shot { pose, ..Shot::new(4) });
        let found = sample(&truth.frame).get::<Landmarks>().unwrap();
        let error =
            found.points.iter().zip(truth.joints).map(|(found, truth)| found.distance(truth)).sum::<f32>() / 21.0;
        assert!(error < 0.06 * found.length(), "{error} px off");
        assert_eq!((found.side(), found.view()), (side, view));
    }
}

#[test]
fn a_palm_matches_in_another_room_tilted_and_lit_from_the_side() {
    let light = Light { direction: Vec3::new(-1.5, 0.2, 1.0), brightness: 0.6, warmth: 1.0 };
    let shot = Shot { light, roll: 0.9, yaw: 0.35, scale: 0.58, blur: 1.0, noise: 3.0, ..Shot::new(9) };
    assert!(matches(&OWNER.render(&shot).frame));
}

#[test]
fn a_mirrored_picture_matches_but_the_other_hand_does_not() {
    assert!(matches(&OWNER.render(&Shot::new(2)).frame.mirrored()));
    let other = Person::new(1).hand(Side::Left).render(&Shot::new(2)).frame;
    assert!(!matches(&other));
}

#[test]
fn strangers_in_the_same_room_and_pose_do_not_match() {
    assert!((2..6).all(|person| !matches(&synth::photo(person, 1).frame)));
}

#[test]
fn a_badly_cut_patch_matches() {
    let centre = sample(&PHOTO).get::<Landmarks>().unwrap().centre();
    let cut = |angle: f32, scale: f32, shift: f32| {
        let to_frame = Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, centre + shift)
            * Affine2::from_translation(Vec2::splat(-64.0));
        let levels = PHOTO.warp_grey(128, 128, to_frame);
        code(&grey(|x, y| levels[(x as usize, y as usize)]), Input::Patch).unwrap()
    };
    assert!(palm::score(&cut(0.0, 0.9, 0.0), &cut(0.45, 0.77, 8.0)) > Score::DEFAULT_THRESHOLD);
}

#[test]
fn blanks_noise_stripes_and_weaves_cannot_be_compared() {
    let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
    let wave = |at: f32| 128.0 + 40.0 * (at * 0.6).sin();
    let patterns = [
        grey(|_, _| 128.0),
        grey(|x, y| 60.0 + 0.7 * x as f32 + 0.3 * y as f32),
        grey(|_, _| dice.random_range(90.0..170.0)),
        grey(|x, y| wave(x as f32 + 0.4 * y as f32) + dice.random_range(-5.0..5.0)),
        grey(|x, y| (wave(x as f32) + wave(y as f32)) / 2.0 + dice.random_range(-5.0..5.0)),
    ];
    for (index, pattern) in patterns.iter().enumerate() {
        assert!(matches!(code(pattern, Input::Patch), Err(Error::Unusable(_))), "pattern {index}");
    }
}

#[test]
fn a_glove_cannot_be_compared_even_when_it_is_taken_for_a_palm() {
    for noise in [0.0, 2.0, 5.0] {
        let frame = OWNER.render(&Shot { glove: true, noise, ..Shot::new(1) }).frame;
        let quality = sample(&frame).get::<Patch>().unwrap().quality();
        assert_eq!((quality.usable, quality.flaw), (false, Some(Flaw::Blurred)));
        assert!(code(&frame, Input::Hand).is_err());
    }
}

#[test]
fn the_back_a_fist_and_an_empty_room_each_get_their_own_reason() {
    let reason = |shot: Shot| code(&OWNER.render(&shot).frame, Input::Hand).map(drop).unwrap_err().to_string();
    assert_eq!(reason(Shot { pose: Pose::BACK, ..Shot::new(1) }), Flaw::Back.advice());
    assert_eq!(reason(Shot { pose: Pose::FIST, ..Shot::new(1) }), Flaw::Closed.advice());
    assert_eq!(code(&Shot::new(1).empty(), Input::Hand), Err(Error::NoHand));
}

#[test]
fn quality_falls_with_distance_and_blur() {
    let quality = |shot: Shot| sample(&OWNER.render(&shot).frame).get::<Quality>().unwrap();
    let good = quality(Shot::new(1));
    let far = quality(Shot { scale: 0.35, ..Shot::new(1) });
    assert_eq!((good.flaw, far.flaw), (None, Some(Flaw::Far)));
    assert!(far.value < good.value && quality(Shot { blur: 3.0, ..Shot::new(1) }).value < good.value);
}
