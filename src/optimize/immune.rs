//! The immune algorithm of Li et al. (2013), section III.

use std::array::from_fn;

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Generation, Optimizer, Point, Search, best_first};
use crate::Result;
use crate::error::check_range;

const BITS: usize = 11;
const LARGEST_CODE: u16 = (1 << BITS) - 1;
/// A mean affinity that moved by less than this share over two generations has stalled.
const STALL: f64 = 0.001;
const DIFFERENCE_STEP: f64 = 1.0 / 64.0;
const GRADIENT_MOVES: [f64; 3] = [1.0 / 8.0, 1.0 / 32.0, 1.0 / 128.0];

/// The settings of the immune algorithm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Immune {
    /// N, from 2 to 500.
    pub population: usize,
    /// From 0 to 500.
    pub generations: usize,
    /// Clones of each antibody in each generation, from 0 to 100.
    pub clones: usize,
    /// The share of the population that is kept as memory, from 0 to 1.
    pub memory: f64,
    /// P_c, from 0 to 1.
    pub crossover: f64,
    /// P_b, from 0 to 1.
    pub mutation: f64,
    /// θ of eq. 12, from 0 to 1.
    pub similarity: f64,
    /// d₁ and d₂, each as a share of the population, from 0 to 0.5.
    pub replaced: f64,
    /// Whether some antibodies climb the gradient on a stall.
    pub gradient: bool,
}

impl Default for Immune {
    fn default() -> Self {
        Self {
            population: 50,
            generations: 10,
            clones: 20,
            memory: 0.15,
            crossover: 0.7,
            mutation: 0.1,
            similarity: 0.9,
            replaced: 0.1,
            gradient: true,
        }
    }
}

type Code<const N: usize> = [u16; N];

fn encode<const N: usize>(position: [f64; N]) -> Code<N> {
    position.map(|gene| (gene.clamp(0.0, 1.0) * f64::from(LARGEST_CODE)).round() as u16)
}

fn length(vector: impl IntoIterator<Item = f64>) -> f64 {
    vector.into_iter().map(|part| part * part).sum::<f64>().sqrt()
}

impl<const N: usize> Search<'_, N> {
    fn antibody(&mut self, code: Code<N>) -> Point<N> {
        self.evaluate(code.map(|gene| f64::from(gene) / f64::from(LARGEST_CODE)))
    }

    fn random_antibody(&mut self) -> Point<N> {
        let code = from_fn(|_| self.random.random_range(0..=LARGEST_CODE));
        self.antibody(code)
    }

    /// Flips `expected` bits on average, and at least one.
    fn mutate(&mut self, code: Code<N>, expected: f64) -> Code<N> {
        let bits = (N * BITS) as u32;
        let mut mutant = code;
        let mut flip = |bit: u32| mutant[bit as usize / BITS] ^= 1 << (bit as usize % BITS);
        if (0..bits).filter(|_| self.random.random_bool(expected / f64::from(bits))).map(&mut flip).count()
            == 0
        {
            flip(self.random.random_range(0..bits));
        }
        mutant
    }

    /// Eq. 14 by central differences, then the best of a few moves uphill.
    fn climb(&mut self, start: Point<N>) -> Point<N> {
        let gradient: [f64; N] = from_fn(|axis| {
            let [ahead, behind] = [DIFFERENCE_STEP, -DIFFERENCE_STEP].map(|step| {
                let mut position = start.position;
                position[axis] += step;
                self.antibody(encode(position))
            });
            (ahead.value - behind.value) / (ahead.position[axis] - behind.position[axis])
        });
        let slope = length(gradient);
        if !slope.is_normal() {
            return start;
        }
        GRADIENT_MOVES.iter().fold(start, |best, step| {
            let moved = self.antibody(encode(from_fn(|k| start.position[k] + step * gradient[k] / slope)));
            if moved.value > best.value { moved } else { best }
        })
    }
}

impl Immune {
    pub fn validate(&self) -> Result<()> {
        check_range("immune.population", self.population, 2..=500)?;
        check_range("immune.generations", self.generations, 0..=500)?;
        check_range("immune.clones", self.clones, 0..=100)?;
        check_range("immune.memory", self.memory, 0.0..=1.0)?;
        check_range("immune.crossover", self.crossover, 0.0..=1.0)?;
        check_range("immune.mutation", self.mutation, 0.0..=1.0)?;
        check_range("immune.similarity", self.similarity, 0.0..=1.0)?;
        check_range("immune.replaced", self.replaced, 0.0..=0.5)
    }

    fn count(&self, share: f64) -> usize {
        (share * self.population as f64).round() as usize
    }

    /// Crossover, mutation, clonal variation and selection. `boost` multiplies P_c and P_b.
    fn evolve<const N: usize>(&self, antibodies: &mut Vec<Point<N>>, boost: f64, search: &mut Search<N>) {
        best_first(antibodies);
        let memory = antibodies[..self.count(self.memory)].to_vec();
        antibodies.shuffle(&mut search.random);
        let mut codes: Vec<Code<N>> = antibodies.iter().map(|antibody| encode(antibody.position)).collect();
        for [first, second] in codes.as_chunks_mut().0 {
            if search.random.random_bool((boost * self.crossover).min(1.0)) {
                let swapped = first.iter_mut().zip(second).filter(|_| search.random.random());
                swapped.for_each(|(a, b)| std::mem::swap(a, b));
            }
        }
        for (antibody, mut code) in antibodies.iter_mut().zip(codes) {
            if search.random.random_bool((boost * self.mutation).min(1.0)) {
                code = search.mutate(code, 1.0);
            }
            if code != encode(antibody.position) {
                *antibody = search.antibody(code);
            }
            for _ in 0..self.clones {
                let mutant = search.mutate(code, 2.0);
                let clone = search.antibody(mutant);
                if clone.value > antibody.value {
                    *antibody = clone;
                }
            }
        }
        antibodies.extend(memory);
        best_first(antibodies);
        antibodies.truncate(self.population);
    }

    /// Eq. 11 to 13: the share of the population that is similar to an antibody.
    fn density<const N: usize>(&self, antibody: &Point<N>, all: &[Point<N>]) -> f64 {
        let distance = |other: &Point<N>| length((0..N).map(|k| antibody.position[k] - other.position[k]));
        all.iter().filter(|other| 1.0 - distance(other) >= self.similarity).count() as f64 / all.len() as f64
    }

    /// On a stall: the gradient step, then new antibodies for the weak and the crowded.
    fn revive<const N: usize>(&self, antibodies: &mut [Point<N>], search: &mut Search<N>) {
        if self.gradient {
            antibodies.shuffle(&mut search.random);
            for antibody in &mut antibodies[..self.population.div_ceil(10)] {
                *antibody = search.climb(*antibody);
            }
            best_first(antibodies);
        }
        let densities: Vec<f64> = antibodies.iter().map(|one| self.density(one, antibodies)).collect();
        let mut outside_memory: Vec<usize> = (self.count(self.memory)..self.population).rev().collect();
        let replaced = self.count(self.replaced).min(outside_memory.len());
        outside_memory[replaced..].sort_by(|&a, &b| densities[b].total_cmp(&densities[a]));
        for &index in outside_memory.iter().take(2 * replaced) {
            antibodies[index] = search.random_antibody();
        }
    }
}

impl Optimizer for Immune {
    fn generations(&self) -> usize {
        self.generations
    }

    fn maximize<const N: usize>(&self, mut search: Search<N>) -> impl Iterator<Item = Generation<N>> {
        let (mut antibodies, mut means, mut boost) = (Vec::new(), Vec::<f64>::new(), 1.0);
        (0..=self.generations).map_while(move |number| {
            if search.reached_goal() {
                return None;
            }
            if number == 0 {
                antibodies.extend((0..self.population).map(|index| match search.starts.get(index) {
                    Some(&start) => search.antibody(encode(start)),
                    None => search.random_antibody(),
                }));
            } else {
                self.evolve(&mut antibodies, boost, &mut search);
            }
            means.push(search.generation(antibodies.clone()).mean());
            boost = 1.0;
            if let [.., before, _, now] = means[..]
                && (now - before).abs() <= STALL * before.abs()
            {
                boost += (-(now - before).abs()).exp();
                self.revive(&mut antibodies, &mut search);
            }
            Some(search.generation(antibodies.clone()))
        })
    }
}
