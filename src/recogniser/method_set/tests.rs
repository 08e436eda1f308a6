use super::*;
use crate::hand::{Patch, Silhouette};
use crate::{Input, synth};

const BUILT_IN: &[u8] = include_bytes!("synthetic.model");

#[test]
fn a_calibration_holds_only_for_its_options_and_its_model() {
    let calibrated = |own: bool, methods| {
        MethodSet::new(methods, own.then(|| Models::from_bytes(BUILT_IN).unwrap()), None).unwrap().is_calibrated()
    };
    let built_in =
        ["palm,widths", "olof", "olof:shift=2", "widths+msift", "widths,olof"].map(|it| calibrated(false, it));
    assert_eq!(built_in, [true, true, false, true, false]);
    assert_eq!(["widths+msift", "olof"].map(|methods| calibrated(true, methods)), [false, true]);
    let other = MethodSet::new("fingers-ica", Models::from_bytes(BUILT_IN).ok(), None);
    assert!(other.err().unwrap().to_string().contains("train one for fingers-ica"));
}

#[test]
fn a_damaged_model_is_refused_or_at_most_gives_a_resemblance() {
    let drawn = synth::photo(1, 1);
    let sample = Sample::new(&drawn.frame, Input::Hand, None).with(Silhouette::given(drawn.mask.clone()));
    let measures = MethodSet::new("widths+msift", None, None).unwrap().measure(&sample).unwrap();
    let palm = Patch::clone(&Sample::new(&drawn.frame, Input::Patch, None).get::<Patch>().unwrap());
    let (mut refused, mut scored) = (0, 0);
    for place in (0..BUILT_IN.len()).step_by(BUILT_IN.len() / 60) {
        let mut bytes = BUILT_IN.to_vec();
        bytes[place] ^= 0x55;
        let set = Models::from_bytes(&bytes).and_then(|own| MethodSet::new("widths+msift", Some(own), None));
        match set.and_then(|set| Ok((set.encode(View { palm: Some(palm.clone()), measures: measures.clone() })?, set)))
        {
            Ok((image, set)) => {
                let first = &set.compare_pair(&image, &image)[0];
                assert!(first.score.is_finite() && !first.calibrated, "{first:?} with byte {place} damaged");
                scored += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0 && scored > 0, "{refused} were refused and {scored} scored");
    assert!(Models::from_bytes(&BUILT_IN[..BUILT_IN.len() - 1]).is_err());
}
