//! Plain maths that learns from samples and knows nothing of hands.

mod dispersion;
mod ica;
mod lssvm;
mod pca;
mod spline;
mod steadying;
mod vector;

pub use dispersion::Dispersion;
pub use ica::Ica;
pub use lssvm::{Labelled, LsSvm, kernel};
pub use pca::Pca;
pub use spline::ThinPlate;
pub use steadying::Steadying;
pub use vector::{Distance, dot};

/// The error for features that a model was not trained on.
pub(crate) fn misfit() -> crate::Error {
    crate::Error::Invalid("the model does not fit these features: train it again".into())
}
