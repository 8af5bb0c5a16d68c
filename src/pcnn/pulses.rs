//! The networks of Li et al. (2013), whose neurons fire again and again: eq. 1 to 5, and 6 to 10.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::Result;
use crate::error::check_range;
use crate::raster::Plane;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum NeuronModel {
    /// Eq. 6 to 10.
    Simplified,
    /// Eq. 1 to 5, in which the feeding and the linking inputs have a memory.
    Full,
}

/// A network's constants. The presets `paper` and `pso-pcnn` tune `vL`, `beta`, `aE` and `vE`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Network {
    pub model: NeuronModel,
    /// From 1 to 100.
    pub iterations: u8,
    /// The linking amplitude V_L, from 0 to 10.
    pub v_l: f64,
    /// The linking strength β, from 0 to 10.
    pub beta: f64,
    /// The threshold's decay a_E, from 0 to 10.
    pub a_e: f64,
    /// The threshold's rise after a pulse V_E, from 0 to 1000.
    pub v_e: f64,
    /// The full model's feeding amplitude V_F, from 0 to 10.
    pub v_f: f64,
    /// The full model's feeding decay a_F, from 0 to 10.
    pub a_f: f64,
    /// The full model's linking decay a_L, from 0 to 10.
    pub a_l: f64,
}

impl Default for Network {
    fn default() -> Self {
        let model = NeuronModel::Simplified;
        Self {
            model,
            iterations: 20,
            v_l: 1.0,
            beta: 0.2,
            a_e: 0.22,
            v_e: 50.0,
            v_f: 0.5,
            a_f: 0.1,
            a_l: 1.0,
        }
    }
}

impl Network {
    pub fn validate(&self) -> Result<()> {
        check_range("network.iterations", self.iterations, 1..=100)?;
        check_range("network.vE", self.v_e, 0.0..=1000.0)?;
        let Self { v_l, beta, a_e, v_f, a_f, a_l, .. } = *self;
        [("vL", v_l), ("beta", beta), ("aE", a_e), ("vF", v_f), ("aF", a_f), ("aL", a_l)]
            .into_iter()
            .try_for_each(|(name, value)| check_range(&format!("network.{name}"), value, 0.0..=10.0))
    }

    /// Calls `each` with Y(1), Y(2) and so on, as 0 and 1, for a stimulus from 0 to 1.
    pub fn run(&self, stimulus: &Plane, mut each: impl FnMut(&Plane<u8>)) {
        let (width, height) = stimulus.size();
        let blank = || Plane::filled(width, height, 0.0);
        let mut memory = (self.model == NeuronModel::Full).then(|| (blank(), blank()));
        let mut thresholds = Plane::filled(width, height, 1.0);
        let mut pulses = Plane::filled(width, height, 0);
        let mut previous = pulses.clone();
        let (mut columns, mut inputs, mut activity) =
            (vec![0; width + 2], vec![0.0; width], vec![0.0; width]);
        let [keep_e, keep_f, keep_l] = [self.a_e, self.a_f, self.a_l].map(|decay| (-decay).exp() as f32);
        let [v_l, beta, v_e, v_f] = [self.v_l, self.beta, self.v_e, self.v_f].map(|value| value as f32);
        for _ in 0..self.iterations {
            std::mem::swap(&mut pulses, &mut previous);
            for y in 0..height {
                weigh_neighbours(&previous, y, &mut columns, &mut inputs);
                if let Some((feeding, linking)) = &mut memory {
                    leak(feeding.row_mut(y), keep_f, v_f, &inputs);
                    leak(feeding.row_mut(y), 1.0, 1.0, stimulus.row(y));
                    leak(linking.row_mut(y), keep_l, v_l, &inputs);
                    modulate(&mut activity, feeding.row(y), beta, linking.row(y));
                } else {
                    modulate(&mut activity, stimulus.row(y), beta * v_l, &inputs);
                }
                fire(pulses.row_mut(y), &activity, thresholds.row_mut(y), keep_e, v_e);
            }
            each(&pulses);
        }
    }
}

/// Σ W Y along a row, with weights of 1 beside and ½ diagonally.
fn weigh_neighbours(pulses: &Plane<u8>, y: usize, columns: &mut [u8], sums: &mut [f32]) {
    let own = pulses.row(y);
    columns[1..].iter_mut().zip(own).for_each(|(sum, pulse)| *sum = pulse << 1);
    for other in [y.wrapping_sub(1), y + 1].into_iter().filter(|&other| other < pulses.height) {
        columns[1..]
            .iter_mut()
            .zip(pulses.row(other))
            .for_each(|(sum, pulse)| *sum = sum.wrapping_add(*pulse));
    }
    let triples = columns.iter().zip(&columns[1..]).zip(&columns[2..]);
    for ((sum, own), ((left, middle), right)) in sums.iter_mut().zip(own).zip(triples) {
        *sum = 0.5 * f32::from(left.wrapping_add(*right).wrapping_add(middle << 1).wrapping_sub(own << 2));
    }
}

/// Eq. 1 and 2.
fn leak(state: &mut [f32], keep: f32, amplitude: f32, inputs: &[f32]) {
    state.iter_mut().zip(inputs).for_each(|(value, input)| *value = keep * *value + amplitude * input);
}

/// Eq. 3 and 8.
fn modulate(activity: &mut [f32], feeding: &[f32], strength: f32, linking: &[f32]) {
    for ((activity, feeding), linking) in activity.iter_mut().zip(feeding).zip(linking) {
        *activity = feeding * (1.0 + strength * linking);
    }
}

/// Eq. 4 and 5, or 9 and 10.
fn fire(pulses: &mut [u8], activity: &[f32], thresholds: &mut [f32], keep: f32, rise: f32) {
    for ((pulse, activity), threshold) in pulses.iter_mut().zip(activity).zip(thresholds) {
        let fires = *activity > *threshold;
        *pulse = u8::from(fires);
        *threshold = keep * *threshold + if fires { rise } else { 0.0 };
    }
}
