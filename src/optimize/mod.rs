//! Seeded searches for the maximum of any function on the unit cube. They know nothing of images.

pub mod benchmark;
mod immune;
mod swarm;

pub use immune::Immune;
use rand::SeedableRng;
use rand_pcg::Pcg32;
pub use swarm::Swarm;

/// A place in the unit cube, and the function's value there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point<const N: usize> {
    pub position: [f64; N],
    pub value: f64,
}

pub fn best_first<const N: usize>(points: &mut [Point<N>]) {
    points.sort_by(|a, b| b.value.total_cmp(&a.value));
}

/// The state of a search after one generation. The first holds the starting population.
#[derive(Clone, Debug, PartialEq)]
pub struct Generation<const N: usize> {
    pub population: Vec<Point<N>>,
    /// The best point of this or any earlier generation.
    pub best: Point<N>,
    /// How often the function has been called so far.
    pub evaluations: usize,
}

impl<const N: usize> Generation<N> {
    pub fn mean(&self) -> f64 {
        self.population.iter().map(|point| point.value).sum::<f64>() / self.population.len() as f64
    }
}

/// A function to maximise, with where to start and when to stop.
pub struct Search<'a, const N: usize> {
    /// Members of the first population. The rest are random.
    pub starts: Vec<[f64; N]>,
    /// The search ends with the first generation that passes this value.
    pub goal: f64,
    objective: &'a mut dyn FnMut([f64; N]) -> f64,
    random: Pcg32,
    best: Option<Point<N>>,
    evaluations: usize,
}

impl<'a, const N: usize> Search<'a, N> {
    pub fn new(objective: &'a mut dyn FnMut([f64; N]) -> f64, seed: u32) -> Self {
        let random = Pcg32::seed_from_u64(seed.into());
        Self { starts: Vec::new(), goal: f64::INFINITY, objective, random, best: None, evaluations: 0 }
    }

    fn evaluate(&mut self, position: [f64; N]) -> Point<N> {
        let point = Point { position, value: (self.objective)(position) };
        self.evaluations += 1;
        if self.best.is_none_or(|best| point.value > best.value) {
            self.best = Some(point);
        }
        point
    }

    fn generation(&self, population: Vec<Point<N>>) -> Generation<N> {
        let best = self.best.expect("a population is never empty");
        Generation { population, best, evaluations: self.evaluations }
    }

    fn reached_goal(&self) -> bool {
        self.best.is_some_and(|best| best.value > self.goal)
    }
}

/// A population search.
pub trait Optimizer {
    /// The most generations that follow the first.
    fn generations(&self) -> usize;

    /// Yields each generation as it is computed.
    fn maximize<const N: usize>(&self, search: Search<N>) -> impl Iterator<Item = Generation<N>>;
}
