//! The neuron models.

pub mod counts;
pub mod pulses;
pub mod waves;
