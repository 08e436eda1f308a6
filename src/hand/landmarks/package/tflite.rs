//! The parts of a TFLite model that the two networks use. Field numbers are those of TensorFlow Lite's `schema.fbs`.

use flatbuffers::{Follow, ForwardsUOffset, Table, Vector, field_index_to_field_offset};

pub struct Graph<'a> {
    pub tensors: Vec<Tensor<'a>>,
    pub input: usize,
    pub outputs: Vec<usize>,
    pub steps: Vec<Step>,
}

pub struct Tensor<'a> {
    /// Images are batch, height, width, channel.
    pub shape: Vec<usize>,
    /// Little-endian values; empty unless the tensor is constant.
    pub data: &'a [u8],
}

pub struct Step {
    pub operator: Operator,
    pub inputs: Vec<usize>,
    pub output: usize,
}

/// Every convolution is padded to keep its input's size, over its stride.
pub enum Operator {
    Add,
    Concatenate,
    Convolve {
        depthwise: bool,
        stride: usize,
        relu6: bool,
    },
    /// Widens 16-bit weights.
    Dequantize,
    FullyConnected,
    Logistic,
    /// Two by two.
    MaxPool,
    /// Over height and width.
    Mean,
    /// With more channels of zeros.
    Pad,
    Prelu,
    Reshape,
    ResizeBilinear,
}

/// # Safety
/// `bytes` must be one of the two networks: nothing in them is checked.
pub unsafe fn read(bytes: &[u8]) -> Graph<'_> {
    // SAFETY: the caller vouches for the bytes.
    let model = Fields(unsafe { flatbuffers::root_unchecked::<Table>(bytes) });
    let (codes, graph, buffers) = (model.tables(1), model.tables(2)[0], model.tables(4));
    let tensor = |tensor: &Fields<'_>| (tensor.indices(0), tensor.get::<u32>(2).unwrap_or(0) as usize);
    let data =
        |buffer: usize| buffers[buffer].get::<ForwardsUOffset<Vector<u8>>>(0).map_or(&[][..], |data| data.bytes());
    let step = |step: &Fields| {
        let options = step.get::<ForwardsUOffset<Table>>(4).map(Fields);
        let convolve = |depthwise, activation| {
            let options = options.expect("a convolution has options");
            let stride = options.get::<i32>(1).unwrap_or(1) as usize;
            Operator::Convolve { depthwise, stride, relu6: options.get::<i8>(activation) == Some(3) }
        };
        let operator = match codes[step.get::<u32>(0).unwrap_or(0) as usize].get::<i8>(0).unwrap_or(0) {
            0 => Operator::Add,
            2 => Operator::Concatenate,
            3 => convolve(false, 3),
            4 => convolve(true, 4),
            6 => Operator::Dequantize,
            9 => Operator::FullyConnected,
            14 => Operator::Logistic,
            17 => Operator::MaxPool,
            22 => Operator::Reshape,
            23 => Operator::ResizeBilinear,
            34 => Operator::Pad,
            40 => Operator::Mean,
            54 => Operator::Prelu,
            code => unreachable!("neither network has operator {code}"),
        };
        Step { operator, inputs: step.indices(1), output: step.indices(2)[0] }
    };
    Graph {
        tensors: graph
            .tables(0)
            .iter()
            .map(tensor)
            .map(|(shape, buffer)| Tensor { shape, data: data(buffer) })
            .collect(),
        input: graph.indices(1)[0],
        outputs: graph.indices(2),
        steps: graph.tables(3).iter().map(step).collect(),
    }
}

#[derive(Clone, Copy)]
struct Fields<'a>(Table<'a>);

impl<'a> Fields<'a> {
    fn get<T: Follow<'a> + 'a>(self, field: u16) -> Option<T::Inner> {
        // SAFETY: only `read` makes these, from trusted bytes, and asks for each field with the schema's type.
        unsafe { self.0.get::<T>(field_index_to_field_offset(field), None) }
    }

    fn tables(self, field: u16) -> Vec<Self> {
        self.get::<ForwardsUOffset<Vector<ForwardsUOffset<Table>>>>(field).into_iter().flatten().map(Self).collect()
    }

    fn indices(self, field: u16) -> Vec<usize> {
        self.get::<ForwardsUOffset<Vector<i32>>>(field).into_iter().flatten().map(|index| index as usize).collect()
    }
}
