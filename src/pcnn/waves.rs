//! Pulse waves that compete for neurons: a marker watershed.

use std::collections::VecDeque;

use crate::raster::Plane;

/// Spreads the nonzero marks over the whole plane. As the threshold falls through 256 steps, a
/// neuron can pass a wave on once the step has reached its `resistance`. Each neuron joins the wave
/// that first reaches one of its eight neighbours, first in and first out within a step.
pub fn spread(marks: &mut Plane<u8>, resistance: &Plane<u8>) {
    let (width, height) = marks.size();
    let around = |index: usize| {
        let (x, y) = (index % width, index / width);
        let columns = x.saturating_sub(1)..(x + 2).min(width);
        (y.saturating_sub(1)..(y + 2).min(height))
            .map(move |row| row * width + columns.start..row * width + columns.end)
    };
    let mut fronts = vec![VecDeque::new(); 256];
    for (index, &mark) in marks.data.iter().enumerate() {
        if mark != 0 && around(index).any(|row| marks.data[row].contains(&0)) {
            fronts[usize::from(resistance.data[index])].push_back(index as u32);
        }
    }
    for step in 0..fronts.len() {
        while let Some(index) = fronts[step].pop_front() {
            let mark = marks.data[index as usize];
            for row in around(index as usize) {
                for neighbour in row {
                    if marks.data[neighbour] == 0 {
                        marks.data[neighbour] = mark;
                        fronts[step.max(resistance.data[neighbour].into())].push_back(neighbour as u32);
                    }
                }
            }
        }
        fronts[step] = VecDeque::new();
    }
}
