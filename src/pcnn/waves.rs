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
    let stride = marks.width + 2;
    let mut neurons = vec![[u8::MAX; 2]; stride * (marks.height + 2)];
    let start_of = |y: usize| (y + 1) * stride + 1;
    for (y, (marks, resistance)) in marks.rows().zip(resistance.rows()).enumerate() {
        let row = neurons[start_of(y)..].iter_mut().zip(marks).zip(resistance);
        row.for_each(|((neuron, &mark), &resistance)| *neuron = [mark, resistance]);
    }

    let mut fronts = vec![Vec::new(); 256];
    for y in 0..marks.height {
        for index in start_of(y)..start_of(y) + marks.width {
            let has_free =
                |middle: usize| neurons[middle - 1..middle + 2].iter().any(|neuron| neuron[0] == 0);
            let [mark, resistance] = neurons[index];
            if mark != 0 && (has_free(index - stride) || has_free(index) || has_free(index + stride)) {
                fronts[usize::from(resistance)].push(index as u32);
            }
        }
    }
    for step in 0..fronts.len() {
        while !fronts[step].is_empty() {
            for batch in std::mem::take(&mut fronts[step]).chunks(BATCH) {
                advance(batch, step, &mut neurons, stride, &mut fronts);
            }
        }
    }
    for (y, row) in marks.rows_mut().enumerate() {
        row.iter_mut().zip(&neurons[start_of(y)..]).for_each(|(mark, neuron)| *mark = neuron[0]);
    }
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
