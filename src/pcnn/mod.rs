//! The neuron models.

pub mod counts;
pub mod linking;
pub mod pulses;
pub mod waves;
