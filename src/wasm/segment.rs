//! Segmenting, and the state of a segmentation session.
