//! Sixteen neurons at a time.
//!
//! Eq. 2 is divided through by F, so a neuron fires if θ / F − β L < 1. L and θ are kept divided by
//! their decay since the start of an epoch, so they change only on a pulse and a block can sleep.

use bytemuck::cast;
use wide::{f32x4, i8x16, i16x8, i32x8};

use super::NetworkConstants;

/// Within an epoch, L and θ grow by at most e to this power, which leaves `f32` room for both.
const MOST_GROWTH: f32 = 50.0;
/// Keeps L out of the subnormal numbers, which are slow on many processors.
const LEAST_LINKING: f32 = 1e-12;

/// A block ignores input that must fade by e to this power before any of its neurons can fire, even at
/// the greatest L. It has nearly always faded far more by then: on real subbands, even 0 changes no count.
const FADED: f32 = 6.0;

/// Four rows of four neurons.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Block {
    /// β L.
    linking: [f32x4; 4],
    /// θ / F, with the rise from the last pulse added ahead of its decay.
    threshold: [f32x4; 4],
    /// V_θ / F.
    rise: [f32x4; 4],
}

/// How often each neuron of a block has fired, row by row.
pub type Counts = [i16x8; 2];

/// The pulses that a row of a block hears: its own in bits 4 to 7, the one to its left in bit 3 and
/// the one to its right in bit 2. Bits 0 and 1 are clear, so that it indexes a table in one step.
pub type Heard = u8;

/// A block's least θ / F − β L, as the upper half of its `f32`. That keeps the order, and rounds down.
pub type Slack = i16;

#[inline(always)]
fn shortened(slack: f32) -> Slack {
    (slack.to_bits() >> 16) as Slack
}

impl Block {
    /// With no stimulus, a neuron never fires.
    #[inline(always)]
    pub fn new(stimulus: [f32x4; 4], threshold_gain: f32) -> Self {
        Self {
            linking: [f32x4::ZERO; 4],
            threshold: stimulus.map(|row| row.simd_eq(f32x4::ZERO) & f32x4::INFINITY),
            rise: stimulus.map(|row| threshold_gain / row),
        }
    }

    /// Starts an epoch after one that ended with this step.
    #[inline]
    pub fn rebase(&mut self, last: &Step) {
        for y in 0..4 {
            self.linking[y] = self.linking[y] * last.link_kept + LEAST_LINKING;
            self.threshold[y] *= last.threshold_kept;
        }
    }

    /// Takes a step, given the row above the block, its own four and the one below. Returns its
    /// pulses, a bit for each neuron, and its slack: it may sleep until [`Step::ready`] passes that.
    #[inline(always)]
    pub fn fire<const LINK_LASTS: bool>(
        &mut self,
        counts: &mut Counts,
        heard: [Heard; 6],
        step: &Step,
        [bar, link_weight, rise_weight]: [f32x4; 3],
    ) -> (u16, Slack) {
        let input = |row: usize, offset: usize| {
            f32x4::from_array(
                *step.inputs[2 * usize::from(heard[row]) + offset..].first_chunk().expect("padded"),
            )
        };
        let inputs = [0, 1, 2, 3].map(|y| input(y, 0) + input(y + 2, 0) + input(y + 1, 4));
        let (mut fired, mut slack) = ([f32x4::ZERO; 4], [f32x4::ZERO; 4]);
        for y in 0..4 {
            self.linking[y] += inputs[y];
            // Either bound holds until the next pulse: β L fades at least as θ does, or else it at least fades.
            slack[y] = match LINK_LASTS {
                false => self.threshold[y] - self.linking[y] * link_weight,
                true => self.threshold[y] / (self.linking[y] * link_weight + 1.0),
            };
            fired[y] = slack[y].simd_lt(bar);
            let rise = fired[y] & (self.rise[y] * rise_weight);
            self.threshold[y] += rise;
            if !LINK_LASTS {
                slack[y] += rise;
            }
        }
        let [upper, lower]: [i32x8; 2] = cast(fired);
        let fired = [i16x8::from_i32x8_saturate(upper), i16x8::from_i32x8_saturate(lower)];
        *counts = [counts[0] - fired[0], counts[1] - fired[1]];
        let least = slack[0].fast_min(slack[1]).fast_min(slack[2].fast_min(slack[3]));
        (i8x16::from_i16x16_saturate(cast(fired)).to_bitmask() as u16, shortened(least.fast_reduce_min()))
    }
}

/// The constants, as they stand at one step of an epoch.
pub struct Step {
    /// From twice a [`Heard`] on: what it adds to β L of the next row's four neurons, then of its own.
    inputs: [f32; 520],
    /// What is left of L and of θ, since the start of the epoch.
    link_kept: f32,
    threshold_kept: f32,
    /// A neuron fires if its slack is below this.
    bar: f32,
    /// Below this slack, a block may fire without a pulse nearby.
    pub ready: Slack,
    /// From this slack on, a block is too far from firing for its input to matter.
    pub deaf: Slack,
    link_weight: f32,
    rise_weight: f32,
    /// Whether L fades more slowly than θ.
    pub link_lasts: bool,
}

impl Step {
    /// The steps of the longest epoch that the constants allow.
    pub fn epoch(constants: &NetworkConstants) -> Vec<Self> {
        let NetworkConstants { link_decay, threshold_decay, corner_weight, .. } = *constants;
        let inputs: [f32; 520] = std::array::from_fn(|index| {
            let (heard, is_own_row, x) = (index / 8 * 4, index / 4 % 2 == 1, index % 4);
            let fired = |column: usize| (heard >> [3, 4, 5, 6, 7, 2][column] & 1) as f32;
            let beside = fired(x) + fired(x + 2);
            let sum = if is_own_row { beside } else { corner_weight * beside + fired(x + 1) };
            sum * constants.link_strength * constants.link_gain
        });
        let most_linking = constants.link_strength * constants.link_gain * (4.0 + 4.0 * corner_weight)
            / -(-link_decay).exp_m1();
        // Input that never fades gives infinity or NaN here.
        let deaf = ((1.0 + most_linking) * (FADED * threshold_decay / link_decay).exp()).min(f32::INFINITY);
        let link_lasts = link_decay < threshold_decay;
        let kept = |decay: f32, step: usize| (-f64::from(decay) * step as f64).exp();
        let steps = (MOST_GROWTH / link_decay.max(threshold_decay)) as usize;
        let step = |step: usize| {
            let (link, threshold) = (kept(link_decay, step), kept(threshold_decay, step));
            Self {
                inputs: inputs.map(|input| input / link as f32),
                link_kept: link as f32,
                threshold_kept: threshold as f32,
                bar: (1.0 / threshold) as f32,
                ready: shortened((1.0 / threshold) as f32) + 1,
                deaf: shortened(deaf / threshold as f32) + 1,
                link_weight: if link_lasts { link } else { link / threshold } as f32,
                rise_weight: (1.0 / kept(threshold_decay, step + 1)) as f32,
                link_lasts,
            }
        };
        (1..=steps.min(constants.steps)).map(step).collect()
    }

    /// [`Block::rebase`] for a block's slack.
    #[inline]
    pub fn rebase(&self, slack: Slack) -> Slack {
        shortened(f32::from_bits((slack as u32) << 16) * self.threshold_kept)
    }

    /// What [`Block::fire`] takes, so that a loop keeps it in registers.
    #[inline]
    pub fn factors(&self) -> [f32x4; 3] {
        [self.bar, self.link_weight, self.rise_weight].map(f32x4::splat)
    }
}
