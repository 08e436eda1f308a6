//! Running the palm detector and the landmark network.

use glam::{Vec2, Vec3};
use rten::{Model, ModelOptions, RunOptions, op_registry};
use rten_tensor::{NdTensor, Tensor};

use super::window::Window;
use super::{Landmarks, detector, facing};
use crate::frame::Frame;
use crate::{Error, Result};

/// The side of the landmark network's input.
const PIXELS: usize = 224;
/// MediaPipe's own threshold.
const MIN_PRESENCE: f32 = 0.5;
/// The detector misses a hand that fills the frame until a border makes it smaller.
const CLOSE_UP_ZOOM: f32 = 1.8;
/// How many of the detector's palms are looked at.
const MAX_CANDIDATES: usize = 3;

/// The two networks, ready to run.
pub struct Networks {
    detector: Model,
    landmarker: Model,
}

impl Networks {
    /// The files that [`Networks::load`] takes, in its order.
    pub const FILES: [&str; 2] = ["palm-detector.onnx", "hand-landmarks.onnx"];

    pub fn load(detector: Vec<u8>, landmarker: Vec<u8>) -> Result<Self> {
        // Naming the operators keeps all others out of the wasm.
        let options = ModelOptions::with_ops(op_registry!(
            Add,
            Clip,
            Concat,
            Conv,
            DequantizeLinear,
            GlobalAveragePool,
            MaxPool,
            Pad,
            PRelu,
            Reshape,
            Resize,
            Sigmoid,
            Transpose
        ));
        let load = |bytes| options.load(bytes).map_err(|cause| Error::Networks(cause.to_string()));
        Ok(Self { detector: load(detector)?, landmarker: load(landmarker)? })
    }

    /// The largest hand in a still, placed as exactly as the networks can.
    pub fn find(&self, frame: &Frame) -> Result<Option<Landmarks>> {
        // Grey pictures come from scanners and rigs, which nearly always take close-ups.
        let zooms = if frame.is_grey() { [CLOSE_UP_ZOOM, 1.0] } else { [1.0, CLOSE_UP_ZOOM] };
        for zoom in zooms {
            // The detector's window is rough, so a second look through the joints' own window moves them.
            for rough in self.search_through(frame, Window::whole(frame, zoom))? {
                if let Some(hand) = self.follow(frame, &rough)? {
                    return Ok(Some(hand));
                }
            }
        }
        Ok(None)
    }

    /// The hands in a camera frame, largest first, from one run of the detector. [`Networks::follow`] refines them.
    pub fn search(&self, frame: &Frame, close_up: bool) -> Result<Vec<Landmarks>> {
        self.search_through(frame, Window::whole(frame, if close_up { CLOSE_UP_ZOOM } else { 1.0 }))
    }

    /// The hand that was at `last`, if it is still about there.
    pub fn follow(&self, frame: &Frame, last: &Landmarks) -> Result<Option<Landmarks>> {
        self.look(frame, Window::around(last))
    }

    fn search_through(&self, frame: &Frame, window: Window) -> Result<Vec<Landmarks>> {
        let [shapes, logits] = run(&self.detector, window.tensor(frame, detector::PIXELS))?;
        let mut hands = Vec::new();
        for window in
            detector::windows(&shapes, &logits, window.to_frame(detector::PIXELS)).into_iter().take(MAX_CANDIDATES)
        {
            hands.extend(self.look(frame, window)?);
        }
        hands.sort_by(|a, b| Window::around(b).side.total_cmp(&Window::around(a).side));
        Ok(hands)
    }

    fn look(&self, frame: &Frame, window: Window) -> Result<Option<Landmarks>> {
        let [points, presence, handedness, world] = run(&self.landmarker, window.tensor(frame, PIXELS))?;
        let (Some(points), Some(world), &[presence], &[handedness]) =
            (points.as_chunks::<3>().0.first_chunk(), world.as_chunks::<3>().0.first_chunk(), &*presence, &*handedness)
        else {
            return Err(Error::Networks("the landmark network is not the expected one".into()));
        };
        let to_frame = window.to_frame(PIXELS);
        let hand = (presence > MIN_PRESENCE).then(|| Landmarks {
            points: points.map(|[x, y, _]| to_frame.transform_point2(Vec2::new(x, y))),
            world: world.map(|[x, y, z]| Vec3::from((window.up.perp() * x - window.up * y, z))),
            presence,
            rightness: handedness,
        });
        Ok(hand.map(|hand| Landmarks { rightness: facing::rightness(frame, &hand), ..hand }))
    }
}

fn run<const OUTPUTS: usize>(model: &Model, input: NdTensor<f32, 4>) -> Result<[Vec<f32>; OUTPUTS]> {
    let failed = |cause: &dyn std::fmt::Display| Error::Networks(cause.to_string());
    let (&[input_id], Ok(output_ids)) = (model.input_ids(), <[_; OUTPUTS]>::try_from(model.output_ids())) else {
        return Err(failed(&"a network is not the expected one"));
    };
    let mut options = RunOptions::default();
    options.thread_pool = Some(crate::parallel::POOL.clone());
    let outputs =
        model.run_n(vec![(input_id, input.into())], output_ids, Some(options)).map_err(|cause| failed(&cause))?;
    Ok(outputs.map(|output| output.into_tensor().map(Tensor::into_data).unwrap_or_default()))
}
