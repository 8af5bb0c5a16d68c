//! The firing counts that choose between coefficients (Qu et al. eq. 2 and 3).
//!
//! A neuron fires about 7 times in 200 steps, and its neighbours tend to fire with it. So neurons
//! are stepped in blocks of 4 × 4, and a block sleeps unless a pulse is in or beside it, or its
//! thresholds may have decayed far enough for one. On waking it catches up on the decay.

use std::ops::Range;

use bytemuck::cast;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wide::{f32x4, i8x16, i16x8, i32x8, u32x4};

use crate::Result;
use crate::error::check_range;
use crate::raster::Plane;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct NetworkConstants {
    /// α_L, 0 to 10: how fast the linking input fades.
    pub link_decay: f32,
    /// β, 0 to 100: how strongly neighbours pull a neuron into firing.
    pub link_strength: f32,
    /// V_L, 0 to 100.
    pub link_gain: f32,
    /// The weight of a diagonal neighbour, 0 to 1. A side neighbour's is 1.
    pub corner_weight: f32,
    /// α_θ, 0 to 10: how fast a neuron recovers from firing.
    pub threshold_decay: f32,
    /// V_θ, 0 to 10 000: how much firing raises the threshold.
    pub threshold_gain: f32,
    /// N, 1 to 1000.
    pub steps: usize,
}

const MAX_STEPS: usize = 1000;
/// Blocks are checked for waking in groups of this many.
const GROUP: usize = 16;
const BAND_BLOCKS: usize = 4096;

impl NetworkConstants {
    /// The constants that give the paper's figures.
    pub const REFERENCE: Self = Self {
        link_decay: 1.0,
        link_strength: 3.0,
        link_gain: 1.0,
        corner_weight: std::f32::consts::FRAC_1_SQRT_2,
        threshold_decay: 0.2,
        threshold_gain: 20.0,
        steps: 200,
    };

    /// The constants that the paper prints.
    #[allow(clippy::approx_constant, reason = "0.707 is as printed")]
    pub const PRINTED: Self =
        Self { link_decay: 0.06931, link_strength: 0.2, corner_weight: 0.707, ..Self::REFERENCE };

    pub fn validate(&self) -> Result<()> {
        check_range("linkDecay", self.link_decay, 0.0..=10.0)?;
        check_range("linkStrength", self.link_strength, 0.0..=100.0)?;
        check_range("linkGain", self.link_gain, 0.0..=100.0)?;
        check_range("cornerWeight", self.corner_weight, 0.0..=1.0)?;
        check_range("thresholdDecay", self.threshold_decay, 0.0..=10.0)?;
        check_range("thresholdGain", self.threshold_gain, 0.0..=10_000.0)?;
        check_range("steps", self.steps, 1..=MAX_STEPS)
    }
}

impl Default for NetworkConstants {
    fn default() -> Self {
        Self::REFERENCE
    }
}

/// How often each neuron fires. The stimulus is F of eq. 2, from 0 to 1.
pub fn firing_counts(stimulus: &Plane, constants: &NetworkConstants) -> Plane<u16> {
    assert!(constants.steps <= MAX_STEPS, "more steps than `validate` allows");
    let mut network = Network::new(stimulus, constants);
    // A band of blocks takes all its steps before the next band starts, so that it stays in the cache.
    // It slides back two rows with each step, which leaves the next band the pulses that it must hear.
    let (count, stride) = (network.blocks.len(), network.stride);
    let slide = (2 * stride).next_multiple_of(GROUP);
    let band = BAND_BLOCKS.max(16 * slide);
    for start in (0..count + slide * (constants.steps + 1)).step_by(band) {
        for step in 1..=constants.steps {
            let slid = |index: usize| index.saturating_sub(slide * step).min(count);
            network.listen(slid(start + stride)..slid(start + band + stride));
            let awake = network.wake(slid(start)..slid(start + band));
            // Left alone for k steps, a neuron fires if 1 + β L dᵏ > qᵏ θ / F. If L fades the faster, dᵏ
            // is at most qᵏ, and else at most 1. Either way, qᵏ times some slack must first fall below 1.
            if constants.link_decay >= constants.threshold_decay {
                network.fire(step, awake, |linking, threshold| threshold - linking);
            } else {
                network.fire(step, awake, |linking, threshold| threshold / (linking + 1.0));
            }
        }
    }
    network.counts(stimulus.size())
}

/// Sixteen neurons, as four rows. Eq. 2 is divided through by F, so a neuron fires if 1 + β L > θ / F.
#[derive(Clone, Copy)]
#[repr(C)]
struct Block {
    /// β L.
    linking: [f32x4; 4],
    /// θ / F, with the rise from the last pulse added ahead of its decay.
    threshold: [f32x4; 4],
    /// What a pulse adds to that.
    rise: [f32x4; 4],
    counts: [i16x8; 2],
    /// The step that the state above belongs to.
    step: usize,
}

impl Block {
    /// With no stimulus, a neuron never fires.
    const IDLE: Self = Self {
        linking: [f32x4::ZERO; 4],
        threshold: [f32x4::INFINITY; 4],
        rise: [f32x4::ZERO; 4],
        counts: [i16x8::ZERO; 2],
        step: 0,
    };
}

/// What six adjacent pulses add to β L of the middle four neurons.
#[derive(Clone, Copy)]
struct Input {
    from_next_row: f32x4,
    from_own_row: f32x4,
}

/// What L and θ keep over some steps.
#[derive(Clone, Copy)]
struct Kept {
    linking: f32x4,
    threshold: f32x4,
}

/// The constants, in the form that the loops load.
struct Tables {
    /// By the six pulses, as bits.
    inputs: [Input; 64],
    /// By the number of steps.
    kept: [Kept; MAX_STEPS.next_power_of_two()],
    /// The factor on slack in each step. It is slightly low, so that rounding never makes a block oversleep.
    slack_kept: f32x4,
}

impl Tables {
    fn new(constants: &NetworkConstants) -> Self {
        // The floors keep L and θ out of the subnormal numbers, which are slow on many processors.
        let input = |pulses: usize, beside: f32, straight: f32, floor: f32| {
            let fired = |bit: usize| (pulses >> bit & 1) as f32;
            let sum = |x: usize| beside * (fired(x) + fired(x + 2)) + straight * fired(x + 1);
            f32x4::from_array([0, 1, 2, 3].map(sum)) * (constants.link_strength * constants.link_gain) + floor
        };
        let kept = |decay: f32, steps: usize, floor: f32| {
            f32x4::splat(((-f64::from(decay) * steps as f64).exp() as f32).max(floor))
        };
        Self {
            inputs: std::array::from_fn(|pulses| Input {
                from_next_row: input(pulses, constants.corner_weight, 1.0, 0.0),
                from_own_row: input(pulses, 1.0, 0.0, 1e-15),
            }),
            kept: std::array::from_fn(|steps| Kept {
                linking: kept(constants.link_decay, steps, 1e-15),
                threshold: kept(constants.threshold_decay, steps, 1e-30),
            }),
            slack_kept: 0.99999 * kept(constants.threshold_decay, 1, 0.0),
        }
    }
}

/// Blocks are stored row by row, with at least one idle block after each row.
struct Network {
    stride: usize,
    blocks: Vec<Block>,
    /// Each block's last pulses, from index 1 on: a byte for each row, with the neurons in bits 1 to 4.
    pulses: Vec<u32>,
    /// The same with the pulses to the left and right in bits 0 and 5, between two silent rows.
    heard: Vec<u32>,
    /// Falls as the thresholds decay. Without a pulse nearby, a block cannot fire until it is below 1.
    slack: Vec<f32>,
    awake: Vec<u32>,
    tables: Box<Tables>,
}

/// For each of `count` blocks, what is heard in the block above it, in itself and in the one below.
#[inline(always)]
fn rows_of(heard: &[u32], stride: usize, count: usize) -> [&[u32]; 3] {
    [&heard[..count], &heard[stride..][..count], &heard[2 * stride..][..count]]
}

impl Network {
    fn new(stimulus: &Plane, constants: &NetworkConstants) -> Self {
        let stride = stimulus.width.div_ceil(4) + 1;
        let count = (stride * stimulus.height.div_ceil(4)).next_multiple_of(GROUP);
        let mut blocks = vec![Block::IDLE; count];
        let rise = f32x4::splat(constants.threshold_gain * constants.threshold_decay.exp());
        for (y, row) in stimulus.rows().enumerate() {
            let (fours, rest) = row.as_chunks::<4>();
            let last = std::array::from_fn(|x| rest.get(x).copied().unwrap_or(0.0));
            for (x, block) in blocks[y / 4 * stride..][..=fours.len()].iter_mut().enumerate() {
                let stimulus = f32x4::from_array(*fours.get(x).unwrap_or(&last));
                block.threshold[y % 4] = stimulus.simd_eq(f32x4::ZERO) & f32x4::INFINITY;
                block.rise[y % 4] = rise / stimulus;
            }
        }
        Self {
            stride,
            blocks,
            pulses: vec![0; count + 2],
            heard: vec![0; count + 2 * stride],
            slack: vec![0.0; count],
            awake: vec![0; count],
            tables: Box::new(Tables::new(constants)),
        }
    }

    /// Brings each block's pulses together with those to its left and right.
    #[inline(never)]
    fn listen(&mut self, blocks: Range<usize>) {
        let count = blocks.len();
        let heard = &mut self.heard[self.stride + blocks.start..][..count];
        let [left, own, right] = rows_of(&self.pulses[blocks.start..], 1, count);
        for index in 0..count {
            heard[index] = own[index] | (left[index] >> 4 & 0x0101_0101) | (right[index] << 4 & 0x2020_2020);
        }
    }

    /// Lists the blocks that this step can change, and returns how many there are.
    #[inline(never)]
    fn wake(&mut self, blocks: Range<usize>) -> usize {
        /// For each set of four flags, the positions of those that are clear.
        static CLEAR: [[u32; 4]; 16] = {
            let (mut table, mut entry) = ([[0; 4]; 16], 0);
            while entry < 64 {
                let (flags, bit) = (entry / 4, entry % 4);
                if flags >> bit & 1 == 0 {
                    table[flags][(!flags & ((1 << bit) - 1)).count_ones() as usize] = bit as u32;
                }
                entry += 1;
            }
            table
        };
        let groups = blocks.len() / GROUP;
        let [above, own, below] = rows_of(&self.heard[blocks.start..], self.stride, blocks.len())
            .map(|row| &row.as_chunks::<GROUP>().0[..groups]);
        let slack = &mut self.slack[blocks.start..].as_chunks_mut::<GROUP>().0[..groups];
        let slack_kept = self.tables.slack_kept;
        let (mut first, mut count) = (u32x4::splat(blocks.start as u32), 0);
        for group in 0..groups {
            let listed: &mut [u32; GROUP] =
                self.awake[count..].first_chunk_mut().expect("no more than all are awake");
            let mut added = 0;
            for quarter in 0..GROUP / 4 {
                let four = |row: &[[u32; GROUP]]| u32x4::from_array(row[group].as_chunks().0[quarter]);
                let slack = &mut slack[group].as_chunks_mut().0[quarter];
                let left = f32x4::from_array(*slack) * slack_kept;
                *slack = left.to_array();
                let ready: u32x4 = cast(left.simd_lt(f32x4::ONE));
                let reasons: u32x4 = four(own) | four(above) >> 24 | four(below) << 24 | ready;
                let asleep = reasons.simd_eq(u32x4::ZERO).to_bitmask() as usize % 16;
                listed[added..added + 4]
                    .copy_from_slice((first + u32x4::from_array(CLEAR[asleep])).as_array());
                added += 4 - asleep.count_ones() as usize;
                first += 4;
            }
            count += added;
        }
        count
    }

    /// Takes the first `awake` listed blocks to the step. `slack` takes β L and θ / F, and is below 1
    /// just when the neuron fires.
    #[inline(never)]
    fn fire(&mut self, step: usize, awake: usize, slack: impl Fn(f32x4, f32x4) -> f32x4) {
        let (tables, count) = (&*self.tables, self.blocks.len());
        let (blocks, pulses) = (&mut self.blocks[..count], &mut self.pulses[1..][..count]);
        let (slacks, [above, own, below]) =
            (&mut self.slack[..count], rows_of(&self.heard, self.stride, count));
        for &index in &self.awake[..awake] {
            let index = index as usize;
            let block = &mut blocks[index];
            let kept = tables.kept[(step - block.step) % tables.kept.len()];
            block.step = step;
            let input = |pulses: u32| &tables.inputs[pulses as usize % 64];
            let heard = own[index];
            let rows = [
                input(above[index] >> 24),
                input(heard),
                input(heard >> 8),
                input(heard >> 16),
                input(heard >> 24),
                input(below[index]),
            ];

            let (mut fired, mut left) = ([f32x4::ZERO; 4], [f32x4::ZERO; 4]);
            for y in 0..4 {
                let input = rows[y].from_next_row + rows[y + 2].from_next_row + rows[y + 1].from_own_row;
                let linking = block.linking[y] * kept.linking + input;
                let threshold = block.threshold[y] * kept.threshold;
                left[y] = slack(linking, threshold);
                fired[y] = left[y].simd_lt(f32x4::ONE);
                block.linking[y] = linking;
                block.threshold[y] = threshold + (fired[y] & block.rise[y]);
            }

            slacks[index] = left[0].fast_min(left[1]).fast_min(left[2].fast_min(left[3])).fast_reduce_min();

            let [upper, lower]: [i32x8; 2] = cast(fired);
            let fired = [i16x8::from_i32x8_saturate(upper), i16x8::from_i32x8_saturate(lower)];
            block.counts = [block.counts[0] - fired[0], block.counts[1] - fired[1]];
            let bits = i8x16::from_i16x16_saturate(cast(fired)).to_bitmask();
            let halves = (bits | bits << 8) & 0x00ff_00ff;
            pulses[index] = ((halves | halves << 4) & 0x0f0f_0f0f) << 1;
        }
    }

    fn counts(&self, (width, height): (usize, usize)) -> Plane<u16> {
        let mut data = vec![0; width * height + 4 * self.stride];
        for y in 0..height {
            // Each row overwrites the spare end of the one before.
            let blocks = &self.blocks[y / 4 * self.stride..][..self.stride];
            for (four, block) in data[y * width..].as_chunks_mut().0.iter_mut().zip(blocks) {
                *four = bytemuck::cast_ref::<_, [[u16; 4]; 4]>(&block.counts)[y % 4];
            }
        }
        data.truncate(width * height);
        Plane::new(width, height, data)
    }
}
