//! Fusing, and the state of a fusion session.
