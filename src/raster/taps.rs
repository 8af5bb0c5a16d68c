//! Sums of whole rows: the inner loops of the linear filters.

use wide::f32x4;

/// Values are taken this many at a time, since each turn of a loop works out its rows' addresses anew.
const RUN: usize = 16;

/// A weight, and the two rows whose sum or difference it multiplies.
pub type Tap<'a> = (f32, &'a [f32], &'a [f32]);

/// Replaces each value of `output` by a function of it and of the rows' values.
#[inline(always)]
pub fn combine_rows<const ROWS: usize>(
    output: &mut [f32],
    rows: [&[f32]; ROWS],
    combine: impl Fn(f32x4, [f32x4; ROWS]) -> f32x4,
) {
    let done = combine_runs::<RUN, ROWS>(output, rows, 0, &combine);
    let done = combine_runs::<4, ROWS>(output, rows, done, &combine);
    for (x, output) in (done..).zip(&mut output[done..]) {
        *output = combine(f32x4::splat(*output), rows.map(|row| f32x4::splat(row[x]))).to_array()[0];
    }
}

/// Does the whole runs of a length from `start` on, and returns where they end.
#[inline(always)]
fn combine_runs<const LENGTH: usize, const ROWS: usize>(
    output: &mut [f32],
    rows: [&[f32]; ROWS],
    start: usize,
    combine: &impl Fn(f32x4, [f32x4; ROWS]) -> f32x4,
) -> usize {
    let runs = output[start..].as_chunks_mut::<LENGTH>().0;
    let rows = rows.map(|row| &row[start..].as_chunks::<LENGTH>().0[..runs.len()]);
    for index in 0..runs.len() {
        for four in 0..LENGTH / 4 {
            let output = &mut runs[index].as_chunks_mut().0[four];
            *output =
                combine((*output).into(), rows.map(|row| row[index].as_chunks().0[four].into())).to_array();
        }
    }
    start + LENGTH * runs.len()
}

/// Sets `output` to the weighted sum of the taps. `SUBTRACT` takes the difference of each one's rows.
#[inline]
pub fn set_sum<'a, const SUBTRACT: bool>(output: &mut [f32], taps: impl Iterator<Item = Tap<'a>>) {
    sum::<SUBTRACT>(output, taps, false);
}

/// [`set_sum`], added to what `output` holds.
#[inline]
pub fn add_sum<'a, const SUBTRACT: bool>(output: &mut [f32], taps: impl Iterator<Item = Tap<'a>>) {
    sum::<SUBTRACT>(output, taps, true);
}

/// Up to three taps share one pass over the output.
#[inline]
fn sum<'a, const SUBTRACT: bool>(
    output: &mut [f32],
    mut taps: impl Iterator<Item = Tap<'a>>,
    mut adds: bool,
) {
    while let Some((w0, a0, b0)) = taps.next() {
        match (taps.next(), taps.next()) {
            (Some((w1, a1, b1)), Some((w2, a2, b2))) => {
                pass::<_, _, SUBTRACT>(output, adds, [w0, w1, w2], [a0, b0, a1, b1, a2, b2]);
            }
            (Some((w1, a1, b1)), None) => pass::<_, _, SUBTRACT>(output, adds, [w0, w1], [a0, b0, a1, b1]),
            (None, _) => pass::<_, _, SUBTRACT>(output, adds, [w0], [a0, b0]),
        }
        adds = true;
    }
}

#[inline(never)]
fn pass<const TAPS: usize, const ROWS: usize, const SUBTRACT: bool>(
    output: &mut [f32],
    adds: bool,
    weights: [f32; TAPS],
    rows: [&[f32]; ROWS],
) {
    let weights = std::hint::black_box(weights.map(f32x4::splat));
    if adds {
        combine_rows(output, rows, |sum, values| sum + weigh::<_, _, SUBTRACT>(weights, values));
    } else {
        combine_rows(output, rows, |_, values| weigh::<_, _, SUBTRACT>(weights, values));
    }
}

#[inline(always)]
fn weigh<const TAPS: usize, const ROWS: usize, const SUBTRACT: bool>(
    weights: [f32x4; TAPS],
    values: [f32x4; ROWS],
) -> f32x4 {
    let mut sum = f32x4::splat(-0.0);
    for tap in 0..TAPS {
        let (a, b) = (values[2 * tap], values[2 * tap + 1]);
        sum += if SUBTRACT { a - b } else { a + b } * weights[tap];
    }
    sum
}
