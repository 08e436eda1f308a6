//! What the fingers do.

use glam::FloatExt;

/// How a hand is held, apart from where it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// For each finger, thumb first: 0 is straight and 1 is folded onto the palm.
    pub curl: [f32; 5],
    /// 0 holds the fingers together and 1 spreads them wide.
    pub spread: f32,
    /// 0 shows the palm and 1 the back.
    pub turn: f32,
}

impl Pose {
    pub const OPEN: Self = Self { curl: [0.0; 5], spread: 0.6, turn: 0.0 };
    pub const SPREAD: Self = Self { spread: 1.0, ..Self::OPEN };
    pub const TOGETHER: Self = Self { spread: 0.0, ..Self::OPEN };
    pub const FIST: Self = Self { curl: [1.0; 5], ..Self::OPEN };
    pub const THUMB_FOLDED: Self = Self { curl: [1.0, 0.0, 0.0, 0.0, 0.0], ..Self::OPEN };
    pub const ONE: Self = Self { curl: [1.0, 0.0, 1.0, 1.0, 1.0], ..Self::OPEN };
    pub const TWO: Self = Self { curl: [1.0, 0.0, 0.0, 1.0, 1.0], spread: 0.9, turn: 0.0 };
    pub const THREE: Self = Self { curl: [1.0, 0.0, 0.0, 0.0, 1.0], spread: 0.8, turn: 0.0 };
    pub const BACK: Self = Self { turn: 1.0, ..Self::OPEN };

    /// The poses above, as the command line names them.
    pub const NAMED: [(&str, Self); 9] = [
        ("open", Self::OPEN),
        ("spread", Self::SPREAD),
        ("together", Self::TOGETHER),
        ("fist", Self::FIST),
        ("thumb", Self::THUMB_FOLDED),
        ("one", Self::ONE),
        ("two", Self::TWO),
        ("three", Self::THREE),
        ("back", Self::BACK),
    ];

    /// The pose that lies `share` of the way to `other`.
    pub fn blend(self, other: Self, share: f32) -> Self {
        Self {
            curl: std::array::from_fn(|finger| self.curl[finger].lerp(other.curl[finger], share)),
            spread: self.spread.lerp(other.spread, share),
            turn: self.turn.lerp(other.turn, share),
        }
    }
}
