//! Particle swarm optimisation, with a global best.

use std::array::from_fn;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Generation, Optimizer, Point, Search};
use crate::Result;
use crate::error::check_range;

/// The settings of the particle swarm. The defaults are the usual constriction constants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Swarm {
    /// From 2 to 500.
    pub population: usize,
    /// From 0 to 500.
    pub generations: usize,
    /// The share of its velocity that a particle keeps, from 0 to 1.
    pub inertia: f64,
    /// The pull towards a particle's own best and towards the swarm's, from 0 to 4.
    pub attraction: f64,
}

impl Default for Swarm {
    fn default() -> Self {
        Self { population: 30, generations: 30, inertia: 0.7298, attraction: 1.49618 }
    }
}

struct Particle<const N: usize> {
    now: Point<N>,
    best: Point<N>,
    velocity: [f64; N],
}

impl Swarm {
    pub fn validate(&self) -> Result<()> {
        check_range("swarm.population", self.population, 2..=500)?;
        check_range("swarm.generations", self.generations, 0..=500)?;
        check_range("swarm.inertia", self.inertia, 0.0..=1.0)?;
        check_range("swarm.attraction", self.attraction, 0.0..=4.0)
    }

    fn fly<const N: usize>(&self, particle: &mut Particle<N>, leader: Point<N>, search: &mut Search<N>) {
        let position = from_fn(|axis| {
            let here = particle.now.position[axis];
            let pull: f64 = [particle.best, leader]
                .iter()
                .map(|to| search.random.random::<f64>() * (to.position[axis] - here))
                .sum();
            let there =
                (here + self.inertia * particle.velocity[axis] + self.attraction * pull).clamp(0.0, 1.0);
            particle.velocity[axis] = there - here;
            there
        });
        particle.now = search.evaluate(position);
        if particle.now.value > particle.best.value {
            particle.best = particle.now;
        }
    }
}

impl Optimizer for Swarm {
    fn generations(&self) -> usize {
        self.generations
    }

    fn maximize<const N: usize>(&self, mut search: Search<N>) -> impl Iterator<Item = Generation<N>> {
        let mut particles = Vec::new();
        (0..=self.generations).map_while(move |_| {
            match search.best {
                _ if search.reached_goal() => return None,
                Some(leader) => particles.iter_mut().for_each(|one| self.fly(one, leader, &mut search)),
                None => particles.extend((0..self.population).map(|index| {
                    let random = from_fn(|_| search.random.random());
                    let now = search.evaluate(search.starts.get(index).copied().unwrap_or(random));
                    let velocity = now.position.map(|here| (search.random.random::<f64>() - here) / 2.0);
                    Particle { now, best: now, velocity }
                })),
            }
            Some(search.generation(particles.iter().map(|particle| particle.now).collect()))
        })
    }
}
