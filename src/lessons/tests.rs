use super::*;
use crate::frame::Plane;

fn controls(values: &[(&str, f32)]) -> Controls {
    Controls(values.iter().map(|&(name, value)| (name.into(), value)).collect())
}

#[test]
fn all_coefficients_rebuild_a_plane_and_one_gives_its_mean() {
    let plane = Plane::from_fn(12, 5, |x, y| ((x * 7 + y * 3) % 11) as f32);
    let error =
        |diagonals, wanted: &Plane| describing::rebuilt(&plane, diagonals).zip(wanted, |a, b| (a - b).abs()).range().1;
    assert!(error(17, &plane) < 1e-3);
    assert!(error(1, &plane.map(|_| plane.mean())) < 1e-3);
}

#[test]
fn a_control_that_is_missing_or_wild_is_held_in_range() {
    let given = controls(&[("high", 1e9), ("odd", f32::NAN)]);
    assert_eq!(["high", "odd", "missing"].map(|name| given.count(name, 2..=5)), [5, 2, 2]);
}
