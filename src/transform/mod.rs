//! Multiscale transforms.
