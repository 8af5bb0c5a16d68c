//! Which blocks take each step, and in what order.
//!
//! A neuron fires about 7 times in 200 steps, and its neighbours tend to fire with it. So a block
//! sleeps unless it can hear a pulse, or its thresholds may have decayed far enough for one.
//!
//! V8 redoes in each turn of a loop whatever it can derive, so `black_box` hides what must stay in registers.

use std::hint::black_box;
use std::ops::Range;

use bytemuck::cast;
use wide::{f32x4, i8x16, i16x8, u16x8};

use super::NetworkConstants;
use super::blocks::{Block, Counts, Slack, Step};
use crate::raster::{Plane, Size};

/// Blocks are checked for waking in groups of two vectors.
const GROUP: usize = 16;
/// The blocks of a band fit in the second-level cache.
const BAND: usize = 4096;
/// A block's place in its band has 16 bits.
const LONGEST_BAND: usize = 1 << 16;

type Awake = [u16; LONGEST_BAND + GROUP];

/// Blocks are stored row by row, with at least one idle block after each row.
pub struct Network {
    size: Size,
    stride: usize,
    steps: usize,
    epoch: Vec<Step>,
    blocks: Vec<Block>,
    counts: Vec<Counts>,
    /// Each block's last pulses, from index 1 on.
    pulses: Vec<u16>,
    /// What the even and the odd rows of each block hear, between two silent rows of blocks.
    heard: [Vec<[u8; 2]>; 2],
    slack: Vec<Slack>,
}

/// So many groups of values, from one on.
#[inline(always)]
fn groups<T>(values: &[T], start: usize, count: usize) -> &[[T; GROUP]] {
    &black_box(&values[start..]).as_chunks().0[..count]
}

impl Network {
    pub fn new(stimulus: &Plane, constants: &NetworkConstants) -> Self {
        let stride = stimulus.width.div_ceil(4) + 1;
        let count = (stride * stimulus.height.div_ceil(4)).next_multiple_of(GROUP);
        let (mut blocks, mut rows) = (Vec::with_capacity(count), [(); 4].map(|()| vec![0.0; 4 * stride]));
        for band in stimulus.data.chunks(4 * stimulus.width) {
            let mut given = band.chunks_exact(stimulus.width);
            for row in &mut rows {
                match given.next() {
                    Some(given) => row[..given.len()].copy_from_slice(given),
                    None => row.fill(0.0),
                }
            }
            let fours = rows.each_ref().map(|row| &row.as_chunks::<4>().0[..stride]);
            blocks.extend(
                (0..stride).map(|x| Block::new(fours.map(|row| row[x].into()), constants.threshold_gain)),
            );
        }
        blocks.resize(count, Block::new([f32x4::ZERO; 4], 0.0));
        Self {
            size: stimulus.size(),
            stride,
            steps: constants.steps,
            epoch: Step::epoch(constants),
            blocks,
            counts: vec![Counts::default(); count],
            pulses: vec![0; count + stride + 2],
            heard: [(); 2].map(|()| vec![[0; 2]; count + 2 * stride]),
            slack: vec![0; count],
        }
    }

    pub fn run(mut self) -> Plane<u16> {
        let (epoch, mut awake) = (std::mem::take(&mut self.epoch), vec![0; LONGEST_BAND + GROUP]);
        let awake = awake.first_chunk_mut().expect("as long as a band");
        for done in (0..self.steps).step_by(epoch.len()) {
            if done > 0 {
                self.rebase(&epoch[epoch.len() - 1]);
            }
            self.run_epoch(&epoch[..epoch.len().min(self.steps - done)], awake);
        }
        self.counts()
    }

    #[inline(never)]
    fn rebase(&mut self, last: &Step) {
        self.blocks.iter_mut().for_each(|block| block.rebase(last));
        self.slack.iter_mut().for_each(|slack| *slack = last.rebase(*slack));
    }

    /// A band of blocks takes all its steps before the next band starts, so that it stays in the cache.
    /// It slides back two rows with each step, which leaves the next band the pulses that it must hear.
    fn run_epoch(&mut self, steps: &[Step], awake: &mut Awake) {
        let (count, slide) = (self.blocks.len(), (2 * self.stride).next_multiple_of(GROUP));
        let band = BAND.max(16 * slide).min(LONGEST_BAND - GROUP);
        for start in (0..count + slide * steps.len()).step_by(band) {
            for (index, step) in steps.iter().enumerate() {
                let slid = |block: usize| block.saturating_sub(slide * index).min(count);
                let blocks = slid(start)..slid(start + band);
                if blocks.is_empty() {
                    continue;
                }
                if blocks.start == 0 {
                    self.listen(0, self.stride.div_ceil(GROUP));
                }
                self.listen(blocks.start + self.stride, blocks.len() / GROUP);
                self.pulses[1..][blocks.clone()].fill(0);
                let listed = self.wake(blocks.clone(), step, awake);
                match step.link_lasts {
                    true => self.fire::<true>(blocks, &awake[..listed], step),
                    false => self.fire::<false>(blocks, &awake[..listed], step),
                }
            }
        }
    }

    /// Brings each block's pulses together with those to its left and right.
    #[inline(never)]
    fn listen(&mut self, start: usize, count: usize) {
        let [left, own, right] = [0, 1, 2].map(|offset| groups(&self.pulses, start + offset, count));
        let [even, odd] = self
            .heard
            .each_mut()
            .map(|rows| &mut black_box(&mut rows[self.stride + start..]).as_chunks_mut::<GROUP>().0[..count]);
        let [high, low, last, first] = black_box([0xf0f0, 0x0f0f, 0x8888, 0x4444].map(u16x8::splat));
        for group in 0..count {
            let [left, own, right]: [[u16x8; 2]; 3] =
                [cast(left[group]), cast(own[group]), cast(right[group])];
            let edges: [u16x8; 2] =
                [left[0] & last | right[0] << 2 & first, left[1] & last | right[1] << 2 & first];
            even[group] = cast::<[u16x8; 2], _>([
                own[0] << 4 & high | edges[0] & low,
                own[1] << 4 & high | edges[1] & low,
            ]);
            odd[group] = cast::<[u16x8; 2], _>([
                own[0] & high | edges[0] >> 4 & low,
                own[1] & high | edges[1] >> 4 & low,
            ]);
        }
    }

    /// Lists the blocks that this step can change, from the first of `blocks`, and returns their number.
    #[inline(never)]
    fn wake(&self, blocks: Range<usize>, step: &Step, awake: &mut Awake) -> usize {
        /// For each set of eight flags, the positions of those that are set.
        static POSITIONS: [[u16; 8]; 256] = {
            let (mut table, mut entry) = ([[0; 8]; 256], 0);
            while entry < 256 * 8 {
                let (flags, bit) = (entry / 8, entry % 8);
                if flags >> bit & 1 == 1 {
                    table[flags][(flags & ((1 << bit) - 1)).count_ones() as usize] = bit as u16;
                }
                entry += 1;
            }
            table
        };
        let (count, start, stride, [even, odd]) =
            (blocks.len() / GROUP, blocks.start, self.stride, &self.heard);
        let (above, below) = (groups(odd, start, count), groups(even, start + 2 * stride, count));
        let (even, odd) = (groups(even, start + stride, count), groups(odd, start + stride, count));
        let slack = groups(&self.slack, start, count);
        let [ready, deaf, zero, eight] = black_box([step.ready, step.deaf, 0, 8].map(i16x8::splat));
        let (mut first, mut listed) = (zero, 0u16);
        for group in 0..count {
            let reasons = |half: usize| {
                let load = |rows: &[[[u8; 2]; GROUP]]| cast::<_, [u16x8; 2]>(rows[group])[half];
                let heard: u16x8 = load(even) | load(odd) | load(above) >> 8 | load(below) << 8;
                let slack = cast::<_, [i16x8; 2]>(slack[group])[half];
                cast::<_, i16x8>(heard) & slack.simd_lt(deaf) | slack.simd_lt(ready)
            };
            let reasons = i8x16::from_i16x16_saturate(cast([reasons(0), reasons(1)]));
            for flags in (!reasons.simd_eq(cast::<_, i8x16>(zero)).to_bitmask() as u16).to_le_bytes() {
                let positions: [u16; 8] = cast(first + cast::<_, i16x8>(POSITIONS[usize::from(flags)]));
                awake[usize::from(listed)..][..8].copy_from_slice(&positions);
                (first, listed) = (first + eight, listed + flags.count_ones() as u16);
            }
        }
        listed.into()
    }

    #[inline(never)]
    fn fire<const LINK_LASTS: bool>(&mut self, blocks: Range<usize>, awake: &[u16], step: &Step) {
        let (count, start, stride, [even, odd]) = (blocks.len(), blocks.start, self.stride, &self.heard);
        let [above, even, odd, below] = [(odd, 0), (even, stride), (odd, stride), (even, 2 * stride)]
            .map(|(rows, offset)| &black_box(&rows[start + offset..])[..count]);
        let (pulses, slack) = (
            &mut black_box(&mut self.pulses[start + 1..])[..count],
            &mut black_box(&mut self.slack[start..])[..count],
        );
        let (blocks, counts) = (
            &mut black_box(&mut self.blocks[start..])[..count],
            &mut black_box(&mut self.counts[start..])[..count],
        );
        let factors = black_box(step.factors());
        for &index in black_box(awake) {
            let index = usize::from(index);
            let (even, odd) = (&even[index], &odd[index]);
            let heard = [above[index][1], even[0], odd[0], even[1], odd[1], below[index][0]];
            (pulses[index], slack[index]) =
                blocks[index].fire::<LINK_LASTS>(&mut counts[index], heard, step, factors);
        }
    }

    fn counts(&self) -> Plane<u16> {
        let (width, height) = self.size;
        let mut data = vec![0; width * height + 4 * self.stride];
        for y in 0..height {
            // Each row overwrites the spare end of the one before.
            let blocks = &self.counts[y / 4 * self.stride..][..self.stride];
            for (four, counts) in data[y * width..].as_chunks_mut().0.iter_mut().zip(blocks) {
                *four = bytemuck::cast_ref::<_, [[u16; 4]; 4]>(counts)[y % 4];
            }
        }
        data.truncate(width * height);
        Plane::new(width, height, data)
    }
}
