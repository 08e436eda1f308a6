//! A TFLite graph to an ONNX one, with channels first and weights in eight bits.

use super::tflite::{self, Operator};
use crate::hand::landmarks::network::onnx::{self, Attribute};

/// Smaller kernels save next to nothing in eight bits, and the depthwise ones among them lose the most accuracy.
const MIN_QUANTISED_WEIGHTS: usize = 8_000;

pub fn to_onnx(source: &tflite::Graph) -> Vec<u8> {
    let mut graph = onnx::Graph::default();
    let mut names = vec![String::new(); source.tensors.len()];
    let mut weights = vec![Vec::new(); source.tensors.len()];
    names[source.input] = graph.input();
    for step in &source.steps {
        let name = |input: usize| names[step.inputs[input]].as_str();
        let shape = |input: usize| source.tensors[step.inputs[input]].shape.as_slice();
        let values = |input: usize| -> &[f32] { &weights[step.inputs[input]] };
        let out = &source.tensors[step.output].shape;
        names[step.output] = match step.operator {
            Operator::Dequantize => {
                let halves = source.tensors[step.inputs[0]].data.as_chunks().0;
                weights[step.output] = halves.iter().map(|&bytes| half::f16::from_le_bytes(bytes).to_f32()).collect();
                continue;
            }
            Operator::Convolve { depthwise, stride, relu6 } => {
                let (side, groups) = (shape(1)[1], if depthwise { out[3] } else { 1 });
                let inputs = shape(0)[3] / groups;
                let kernel: Vec<f32> = (0..values(1).len())
                    .map(|i| (i / (inputs * side * side), i / (side * side) % inputs, i % (side * side)))
                    .map(
                        |(to, from, tap)| {
                            if depthwise { tap * groups + to } else { (to * side * side + tap) * inputs + from }
                        },
                    )
                    .map(|index| values(1)[index])
                    .collect();
                let padding = ((out[1] - 1) * stride + side).saturating_sub(shape(0)[1]);
                let (before, after) = (padding / 2, padding.div_ceil(2));
                let attributes = vec![
                    Attribute::ints("strides", &[stride; 2]),
                    Attribute::ints("pads", &[before, before, after, after]),
                    Attribute::int("group", groups),
                ];
                let sum =
                    convolution(&mut graph, name(0), [out[3], inputs, side, side], &kernel, values(2), attributes);
                if relu6 {
                    let [low, high] = [0.0, 6.0].map(|limit| graph.floats(&[], &[limit]));
                    graph.node("Clip", &[&sum, &low, &high], vec![])
                } else {
                    sum
                }
            }
            // As a convolution of one pixel, which spares the engine an operator.
            Operator::FullyConnected => {
                convolution(&mut graph, name(0), [shape(1)[0], shape(1)[1], 1, 1], values(1), values(2), vec![])
            }
            Operator::Add => graph.node("Add", &[name(0), name(1)], vec![]),
            Operator::Concatenate => graph.node("Concat", &[name(0), name(1)], vec![Attribute::int("axis", 1)]),
            Operator::Logistic => graph.node("Sigmoid", &[name(0)], vec![]),
            Operator::MaxPool => {
                let attributes = vec![Attribute::ints("kernel_shape", &[2, 2]), Attribute::ints("strides", &[2, 2])];
                graph.node("MaxPool", &[name(0)], attributes)
            }
            Operator::Mean => graph.node("GlobalAveragePool", &[name(0)], vec![]),
            Operator::Pad => {
                let pads = graph.sizes(&[0, 0, 0, 0, 0, out[3] - shape(0)[3], 0, 0]);
                graph.node("Pad", &[name(0), &pads], vec![])
            }
            Operator::Prelu => {
                let slopes = graph.floats(&[out[3], 1, 1], values(1));
                graph.node("PRelu", &[name(0), &slopes], vec![])
            }
            Operator::Reshape => {
                let channels_last = graph.node("Transpose", &[name(0)], vec![Attribute::ints("perm", &[0, 2, 3, 1])]);
                let sizes = graph.sizes(out);
                graph.node("Reshape", &[&channels_last, &sizes], vec![])
            }
            Operator::ResizeBilinear => {
                let sizes = graph.sizes(&[1, out[3], out[1], out[2]]);
                graph.node("Resize", &[name(0), "", "", &sizes], vec![Attribute::text("mode", "linear")])
            }
        };
    }
    graph.finish(source.outputs.iter().map(|&output| names[output].clone()))
}

fn convolution(
    graph: &mut onnx::Graph,
    input: &str,
    shape: [usize; 4],
    kernel: &[f32],
    bias: &[f32],
    mut attributes: Vec<Attribute>,
) -> String {
    let kernel = if kernel.len() < MIN_QUANTISED_WEIGHTS {
        graph.floats(&shape, kernel)
    } else {
        quantised(graph, shape, kernel)
    };
    let bias = graph.floats(&shape[..1], bias);
    attributes.push(Attribute::ints("kernel_shape", &shape[2..]));
    graph.node("Conv", &[input, &kernel, &bias], attributes)
}

/// Stores a kernel with a scale for each output channel. That halves the download; it is widened once, on loading.
fn quantised(graph: &mut onnx::Graph, shape: [usize; 4], kernel: &[f32]) -> String {
    let channels = || kernel.chunks(kernel.len() / shape[0]);
    let scales: Vec<f32> =
        channels().map(|weights| weights.iter().fold(1e-12f32, |top, w| top.max(w.abs())) / 127.0).collect();
    let steps: Vec<i8> = channels()
        .zip(&scales)
        .flat_map(|(weights, scale)| weights.iter().map(move |w| (w / scale).round() as i8))
        .collect();
    let (steps, scales) = (graph.signed_bytes(&shape, &steps), graph.floats(&shape[..1], &scales));
    graph.node("DequantizeLinear", &[&steps, &scales], vec![Attribute::int("axis", 0)])
}
