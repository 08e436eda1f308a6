//! Getting the networks from their makers' package.
