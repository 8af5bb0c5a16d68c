//! The single-pulse network with fast linking.
//!
//! The threshold decays exponentially, and a neuron fires once, when S (1 + β L) reaches it. L is
//! the share of its eight neighbours that have fired. So linking brings a pulse forward by a number
//! of steps that depends on L alone, and the whole run is a few passes of byte minima and maxima.

use wide::u8x16;

use crate::raster::{Plane, Sample, larger};

/// The threshold halves in this many steps.
pub const STEPS_PER_OCTAVE: f32 = 16.0;
/// How often neurons capture their neighbours within one step.
pub const WAVES: usize = 4;

/// Sorts any eight values, if each pair is put in order in turn.
#[rustfmt::skip]
const SORTING_NETWORK: [(usize, usize); 19] = [
    (0, 2), (1, 3), (4, 6), (5, 7), (0, 4), (1, 5), (2, 6), (3, 7), (0, 1), (2, 3),
    (4, 5), (6, 7), (2, 4), (3, 5), (1, 4), (3, 6), (1, 2), (3, 4), (5, 6),
];

/// log₂ to within 0.008, in a form that vectorises. It is very low for 0 and below.
#[inline]
pub fn quick_log2(value: f32) -> f32 {
    let bits = larger(f32::MIN_POSITIVE, value).to_bits() as i32;
    let fraction = (bits & 0x7f_ffff) as f32 / 8_388_608.0;
    ((bits >> 23) - 127) as f32 + fraction * (1.3466 - 0.3466 * fraction)
}

/// The step at which the threshold, from 1 at step 0, falls to a stimulus with this log₂.
#[inline]
pub fn step_of(log_stimulus: f32) -> u8 {
    u8::from_f32(-STEPS_PER_OCTAVE * log_stimulus)
}

/// By how many steps 1 to 8 fired neighbours bring a pulse forward.
pub fn advances(beta: f32) -> [u8; 8] {
    std::array::from_fn(|index| step_of(-(1.0 + beta * (index + 1) as f32 / 8.0).log2()))
}

/// The step at which each neuron fires, given the step at which it would fire alone.
/// Beyond the border, the outermost neurons are repeated.
pub fn link(alone: &Plane<u8>, beta: f32) -> Plane<u8> {
    let (width, height) = alone.size();
    let advances = advances(beta).map(u8x16::splat);
    let mut own = Plane::filled(width.next_multiple_of(16) + 2, height, 0);
    for (padded, row) in own.rows_mut().zip(alone.rows()) {
        padded[1..=width].copy_from_slice(row);
        (padded[0], padded[width + 1]) = (row[0], row[width - 1]);
    }
    let (mut before, mut after) = (own.clone(), own.clone());
    for _ in 0..WAVES {
        for (y, row) in after.rows_mut().enumerate() {
            let around = [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| before.row(y));
            capture(&mut row[1..], &own.row(y)[1..], around, &advances);
            (row[0], row[width + 1]) = (row[1], row[width]);
        }
        std::mem::swap(&mut before, &mut after);
    }
    before.crop(1..width + 1, 0..height)
}

/// One wave along one row: with m neighbours, a neuron fires once the m-th has, and its own
/// advanced step has come.
fn capture(steps: &mut [u8], own: &[u8], [up, beside, down]: [&[u8]; 3], advances: &[u8x16; 8]) {
    let load = |row: &[u8], x: usize| u8x16::from(*row[x..].first_chunk::<16>().expect("padded"));
    for (index, steps) in steps.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let x = 16 * index;
        let (up, beside, down) = (&up[x..x + 18], &beside[x..x + 18], &down[x..x + 18]);
        let mut neighbours = [
            load(up, 0),
            load(up, 1),
            load(up, 2),
            load(beside, 0),
            load(beside, 2),
            load(down, 0),
            load(down, 1),
            load(down, 2),
        ];
        for &(a, b) in &SORTING_NETWORK {
            (neighbours[a], neighbours[b]) =
                (neighbours[a].min(neighbours[b]), neighbours[a].max(neighbours[b]));
        }
        let own = load(own, x);
        let linked = neighbours
            .iter()
            .zip(advances)
            .map(|(&neighbour, &advance)| neighbour.max(own.saturating_sub(advance)));
        *steps = linked.fold(own, u8x16::min).to_array();
    }
}
