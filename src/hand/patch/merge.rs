//! Several frames of one palm into one with less noise.
