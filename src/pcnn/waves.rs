//! Pulse waves that compete for neurons: a marker watershed.

use std::hint::black_box;

use crate::raster::Plane;

/// Neurons of a front lie far apart. Reading so many ahead, with no branch, lets their cache misses overlap.
const BATCH: usize = 32;

/// Spreads the nonzero marks over the whole plane. As the threshold falls through 256 steps, a
/// neuron can pass a wave on once the step has reached its `resistance`. Each neuron joins the wave
/// that first reaches one of its eight neighbours, first in and first out within a step.
pub fn spread(marks: &mut Plane<u8>, resistance: &Plane<u8>) {
    // A neuron's mark lies beside its resistance. A marked rim spares every test for the border.
    let (width, height) = marks.size();
    let stride = width + 2;
    let mut rimmed = Plane::filled(stride, height + 2, [u8::MAX; 2]);
    rimmed.paste(&marks.zip_map(resistance, |mark, resistance| [mark, resistance]), (1, 1));
    let neurons = &mut rimmed.data[..];

    let mut fronts = vec![Vec::new(); 256];
    let has_free = |middle: usize| neurons[middle - 1..middle + 2].iter().any(|neuron| neuron[0] == 0);
    for y in 1..=height {
        for (index, &[mark, resistance]) in neurons.iter().enumerate().skip(y * stride + 1).take(width) {
            if mark != 0 && (has_free(index - stride) || has_free(index) || has_free(index + stride)) {
                fronts[usize::from(resistance)].push(index as u32);
            }
        }
    }
    for step in 0..fronts.len() {
        while !fronts[step].is_empty() {
            for batch in std::mem::take(&mut fronts[step]).chunks(BATCH) {
                advance(batch, step, neurons, stride, &mut fronts);
            }
        }
    }
    *marks = rimmed.map(|[mark, _]| mark).crop(1..width + 1, 1..height + 1);
}

/// Passes each neuron's mark on to its free neighbours, which join the fronts.
#[inline(never)]
fn advance(batch: &[u32], step: usize, neurons: &mut [[u8; 2]], stride: usize, fronts: &mut [Vec<u32>]) {
    let column = |index: u32| [index as usize - stride, index as usize, index as usize + stride];
    black_box(batch.iter().fold(0, |all, &index| {
        let [above, own, below] = column(index);
        all | neurons[above][0] | neurons[own][0] | neurons[below][0]
    }));
    for &index in batch {
        let mark = neurons[index as usize][0];
        for middle in column(index) {
            for (neighbour, [own, resistance]) in (middle - 1..).zip(&mut neurons[middle - 1..middle + 2]) {
                if *own == 0 {
                    *own = mark;
                    fronts[step.max((*resistance).into())].push(neighbour as u32);
                }
            }
        }
    }
}
