//! Tables, indexes and sequences.
