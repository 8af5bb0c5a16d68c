//! The neuron models.

pub mod counts;
