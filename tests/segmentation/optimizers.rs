//! The immune algorithm and the swarm.

use pulselab::optimize::benchmark::{OptimizerName, TestFunction, TrialOptions, run_trial};
use pulselab::optimize::{Immune, Optimizer, Search};

use crate::support::assert_near;

#[test]
fn the_immune_algorithm_finds_the_maximum_of_equation_16() {
    for (function, optimum) in [(TestFunction::Printed, 3.30989), (TestFunction::Usual, 4.25389)] {
        for (seed, gradient) in (0..10).zip([true, false].repeat(5)) {
            let immune = Immune { gradient, ..Immune::default() };
            let trial =
                run_trial(&TrialOptions { function, seed, immune, ..TrialOptions::default() }).unwrap();
            assert_near(trial.optimum, optimum, 1e-5);
            assert_near(trial.best.2, optimum, 0.01);
            assert!(trial.found_optimum && trial.peaks == 64 && trial.peaks_found > 1);
            assert!(trial.generations.is_sorted_by_key(|generation| generation.best));
        }
    }
}

#[test]
fn the_swarm_finds_it_from_most_seeds() {
    let finds = |&seed: &u32| {
        run_trial(&TrialOptions { optimizer: OptimizerName::Pso, seed, ..TrialOptions::default() })
            .unwrap()
            .found_optimum
    };
    assert!((0..20).filter(finds).count() >= 12);
}

#[test]
fn a_seed_repeats_a_run() {
    let run = |seed| run_trial(&TrialOptions { seed, ..TrialOptions::default() }).unwrap().generations;
    assert_eq!(run(3), run(3));
    assert_ne!(run(3), run(4));
}

#[test]
fn on_a_stall_the_gradient_step_climbs() {
    let best = |gradient| {
        let still = Immune {
            population: 2,
            clones: 0,
            crossover: 0.0,
            mutation: 0.0,
            memory: 0.0,
            replaced: 0.0,
            ..Immune::default()
        };
        let mut bowl = |position: [f64; 3]| -position.iter().map(|gene| (gene - 0.6).powi(2)).sum::<f64>();
        let mut search = Search::new(&mut bowl, 1);
        search.starts = vec![[0.2; 3]; 2];
        Immune { gradient, generations: 100, ..still }.maximize(search).last().unwrap().best.value
    };
    assert_near(best(false), -0.48, 0.001);
    assert_near(best(true), 0.0, 0.001);
}

#[test]
fn on_a_stall_the_crowded_are_replaced_and_the_memory_is_kept() {
    let immune = Immune {
        population: 20,
        generations: 2,
        clones: 0,
        mutation: 0.0,
        gradient: false,
        ..Immune::default()
    };
    let mut flat = |_: [f64; 2]| 1.0;
    let mut search = Search::new(&mut flat, 1);
    search.starts = vec![[0.0; 2]; 20];
    let last = immune.maximize(search).last().unwrap().population;
    let replaced: Vec<usize> = (0..20).filter(|&index| last[index].position != [0.0; 2]).collect();
    assert_eq!(replaced, [16, 17, 18, 19]);
}
