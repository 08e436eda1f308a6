//! Plain maths that learns from samples and knows nothing of hands.

mod ica;
mod pca;
mod vector;

pub use ica::Ica;
pub use pca::Pca;
pub use vector::{Distance, dot};
