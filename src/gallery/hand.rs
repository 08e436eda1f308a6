//! What is known of an enrolment without its templates.

use serde::{Deserialize, Serialize};

use super::{Enrolment, Id, Name};
use crate::hand::Side;

/// One enrolled hand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Hand {
    /// Random. A name that is deleted and enrolled again gets a new one.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub id: Id,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub name: Name,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "'left' | 'right' | undefined"))]
    pub side: Option<Side>,
    /// Milliseconds since 1970.
    pub created: u64,
    /// How many views of the palm it holds.
    pub references: usize,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Pose[]"))]
    pub skipped_poses: Vec<String>,
    /// The methods that it was enrolled with, unless that was `palm` alone.
    pub method: Option<String>,
}

impl From<&Enrolment> for Hand {
    fn from(enrolment: &Enrolment) -> Self {
        Self {
            id: enrolment.id,
            name: enrolment.name.clone(),
            side: enrolment.side(),
            created: enrolment.created,
            references: enrolment.references(),
            skipped_poses: enrolment.skipped_poses.clone(),
            method: enrolment.methods().map(String::from),
        }
    }
}
