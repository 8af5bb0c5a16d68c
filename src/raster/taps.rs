//! Sums of whole rows: the inner loops of the linear filters.

use wide::f32x8;

/// A weight, and the two rows whose sum or difference it multiplies.
pub type Tap<'a> = (f32, &'a [f32], &'a [f32]);

/// Replaces each value of `output` by a function of it and of the rows' values, eight at a time.
#[inline(always)]
pub fn combine_rows<const ROWS: usize>(
    output: &mut [f32],
    rows: [&[f32]; ROWS],
    combine: impl Fn(f32x8, [f32x8; ROWS]) -> f32x8,
) {
    let length = output.len();
    let Some(last) = output.last_chunk::<8>() else {
        let mut values = combine(padded(output), rows.map(|row| padded(&row[..length])));
        return output.copy_from_slice(&values.as_mut_array()[..length]);
    };
    // The last eight overlap those before them, so they are computed before those change.
    let end =
        |row: &[f32]| f32x8::from_array(*row[length - 8..].first_chunk().expect("as long as the output"));
    let last = combine((*last).into(), rows.map(end));
    let chunks = output.as_chunks_mut::<8>().0;
    let rows = rows.map(|row| &row.as_chunks::<8>().0[..chunks.len()]);
    for index in 0..chunks.len() {
        chunks[index] = combine(chunks[index].into(), rows.map(|row| row[index].into())).to_array();
    }
    output[length - 8..].copy_from_slice(last.as_array());
}

#[inline(never)]
fn padded(few: &[f32]) -> f32x8 {
    let mut values = [0.0; 8];
    values[..few.len()].copy_from_slice(few);
    values.into()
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
    let weights = std::hint::black_box(weights.map(f32x8::splat));
    if adds {
        combine_rows(output, rows, |sum, values| sum + weigh::<_, _, SUBTRACT>(weights, values));
    } else {
        combine_rows(output, rows, |_, values| weigh::<_, _, SUBTRACT>(weights, values));
    }
}

#[inline(always)]
fn weigh<const TAPS: usize, const ROWS: usize, const SUBTRACT: bool>(
    weights: [f32x8; TAPS],
    values: [f32x8; ROWS],
) -> f32x8 {
    let mut sum = f32x8::splat(-0.0);
    for tap in 0..TAPS {
        let (a, b) = (values[2 * tap], values[2 * tap + 1]);
        sum += if SUBTRACT { a - b } else { a + b } * weights[tap];
    }
    sum
}
