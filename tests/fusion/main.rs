//! Fusion: its kernels against plain versions, and its presets on scenes with a known truth.

mod alignment;
mod fingerprints;
mod focus;
mod kernels;
mod multimodal;
mod paper;
mod scenes;
mod session;
mod transforms;
