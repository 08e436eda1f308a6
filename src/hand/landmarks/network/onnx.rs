//! The parts of an ONNX model that the two networks use. Field numbers are those of `onnx.proto`.

use std::collections::HashMap;

use prost::Message;

pub const INPUT: &str = "image";
/// The kinds of a tensor's values.
const FLOAT: i32 = 1;
const INT8: i32 = 3;

#[derive(Message)]
struct Model {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, required, tag = "7")]
    graph: Graph,
    #[prost(message, required, tag = "8")]
    opset: Opset,
}

#[derive(Message)]
struct Opset {
    #[prost(int64, tag = "2")]
    version: i64,
}

#[derive(Message)]
pub struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub nodes: Vec<Node>,
    #[prost(message, repeated, tag = "5")]
    constants: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    inputs: Vec<Named>,
    #[prost(message, repeated, tag = "12")]
    outputs: Vec<Named>,
}

#[derive(Message)]
struct Named {
    #[prost(string, tag = "1")]
    name: String,
}

#[derive(Message)]
pub struct Node {
    #[prost(string, repeated, tag = "1")]
    pub inputs: Vec<String>,
    #[prost(string, tag = "2")]
    pub output: String,
    #[prost(string, tag = "4")]
    pub operator: String,
    #[prost(message, repeated, tag = "5")]
    attributes: Vec<Attribute>,
}

#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(int64, optional, tag = "3")]
    number: Option<i64>,
    #[prost(string, optional, tag = "4")]
    word: Option<String>,
    #[prost(int64, repeated, packed = "false", tag = "8")]
    ints: Vec<i64>,
    #[prost(int32, tag = "20")]
    kind: i32,
}

#[cfg(feature = "full")]
impl Attribute {
    pub fn int(name: &str, value: usize) -> Self {
        Self { name: name.into(), number: Some(value as i64), kind: 2, ..Self::default() }
    }

    pub fn text(name: &str, value: &str) -> Self {
        Self { name: name.into(), word: Some(value.into()), kind: 3, ..Self::default() }
    }

    pub fn ints(name: &str, values: &[usize]) -> Self {
        Self { name: name.into(), ints: values.iter().map(|&value| value as i64).collect(), kind: 7, ..Self::default() }
    }
}

#[derive(Message)]
struct Tensor {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    shape: Vec<i64>,
    #[prost(int32, tag = "2")]
    kind: i32,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes = "vec", tag = "9")]
    data: Vec<u8>,
}

impl Node {
    /// The first number of a list among its attributes.
    pub fn first_of(&self, name: &str) -> Option<usize> {
        Some(*self.attributes.iter().find(|attribute| attribute.name == name)?.ints.first()? as usize)
    }
}

impl Graph {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        Model::decode(bytes).ok().map(|model| model.graph)
    }

    /// The shape and values of each tensor of weights, by its name.
    pub fn constants(&self) -> HashMap<&str, (Vec<usize>, Vec<f32>)> {
        let values = |tensor: &Tensor| match tensor.kind {
            FLOAT => tensor.data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            INT8 => tensor.data.iter().map(|&byte| f32::from(byte as i8)).collect(),
            _ => Vec::new(),
        };
        let shape = |tensor: &Tensor| tensor.shape.iter().map(|&size| size as usize).collect();
        self.constants.iter().map(|tensor| (&*tensor.name, (shape(tensor), values(tensor)))).collect()
    }

    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.outputs.iter().map(|output| &*output.name)
    }
}

/// Writing. Each method that adds a value returns its name.
#[cfg(feature = "full")]
impl Graph {
    pub fn input(&mut self) -> String {
        self.inputs.push(Named { name: INPUT.into() });
        INPUT.into()
    }

    pub fn node(&mut self, operator: &str, inputs: &[&str], attributes: Vec<Attribute>) -> String {
        let output = format!("n{}", self.nodes.len());
        let inputs = inputs.iter().map(|&name| name.into()).collect();
        self.nodes.push(Node { inputs, output: output.clone(), operator: operator.into(), attributes });
        output
    }

    pub fn floats(&mut self, shape: &[usize], values: &[f32]) -> String {
        self.constant(FLOAT, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn signed_bytes(&mut self, shape: &[usize], values: &[i8]) -> String {
        self.constant(INT8, shape, bytemuck::cast_slice(values).to_vec())
    }

    pub fn sizes(&mut self, values: &[usize]) -> String {
        const INT64: i32 = 7;
        self.constant(INT64, &[values.len()], values.iter().flat_map(|&value| (value as i64).to_le_bytes()).collect())
    }

    fn constant(&mut self, kind: i32, shape: &[usize], data: Vec<u8>) -> String {
        let name = format!("c{}", self.constants.len());
        self.constants.push(Tensor {
            shape: shape.iter().map(|&size| size as i64).collect(),
            kind,
            name: name.clone(),
            data,
        });
        name
    }

    pub fn finish(mut self, outputs: impl Iterator<Item = String>) -> Vec<u8> {
        self.outputs = outputs.map(|name| Named { name }).collect();
        Model { ir_version: 9, graph: self, opset: Opset { version: 19 } }.encode_to_vec()
    }
}
