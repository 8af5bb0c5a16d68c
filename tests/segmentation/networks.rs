//! The tuned networks against plain versions of their equations.

use std::collections::VecDeque;

use pulselab::pcnn::linking::{WAVES, advances, link, quick_log2};
use pulselab::pcnn::pulses::{Network, NeuronModel};
use pulselab::pcnn::waves::spread;
use pulselab::raster::Plane;
use rand::RngExt;

use crate::support::random;

const AROUND: [(isize, isize); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Eq. 1 to 5. Without memory and with V_F = 0, they are eq. 6 to 10.
fn plain_pulses(network: &Network, stimulus: &Plane) -> Vec<Plane<u8>> {
    let (width, height) = stimulus.size();
    let full = f64::from(network.model == NeuronModel::Full);
    let mut states = Plane::filled(width, height, (0.0, 0.0, 1.0));
    let mut history = vec![Plane::filled(width, height, 0)];
    for n in 0..network.iterations.into() {
        let pulses = Plane::from_fn(width, height, |x, y| {
            let weighted = AROUND.iter().map(|&(dx, dy)| {
                let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                if x < width && y < height {
                    f64::from(history[n][(x, y)]) / (dx.abs() + dy.abs()) as f64
                } else {
                    0.0
                }
            });
            let input: f64 = weighted.sum();
            let (f, l, e) = &mut states[(x, y)];
            *f = full * ((-network.a_f).exp() * *f + network.v_f * input) + f64::from(stimulus[(x, y)]);
            *l = full * (-network.a_l).exp() * *l + network.v_l * input;
            let fires = *f * (1.0 + network.beta * *l) > *e;
            *e = (-network.a_e).exp() * *e + network.v_e * f64::from(fires);
            u8::from(fires)
        });
        history.push(pulses);
    }
    history.split_off(1)
}

#[test]
fn both_models_follow_their_equations() {
    let mut random = random(1);
    for model in [NeuronModel::Simplified, NeuronModel::Full].repeat(20) {
        let stimulus =
            Plane::from_fn(random.random_range(1..24), random.random_range(1..9), |_, _| random.random());
        let [v_l, beta, a_e, v_e] = random.random::<[f64; 4]>();
        let network = Network { model, v_l, beta, a_e, v_e: 30.0 * v_e, ..Network::default() };
        let mut history = Vec::new();
        network.run(&stimulus, |pulses| history.push(pulses.clone()));
        assert_eq!(history, plain_pulses(&network, &stimulus), "{network:?}");
    }
}

/// Tries every step in turn, counting the neighbours that fired by then in the wave before.
fn plain_link(alone: &Plane<u8>, beta: f32) -> Plane<u8> {
    let ((width, height), advances) = (alone.size(), advances(beta));
    (0..WAVES).fold(alone.clone(), |before, _| {
        Plane::from_fn(width, height, |x, y| {
            let neighbours = AROUND.map(|(dx, dy)| {
                before[(
                    x.saturating_add_signed(dx).min(width - 1),
                    y.saturating_add_signed(dy).min(height - 1),
                )]
            });
            let fires = |&step: &u8| {
                let fired = neighbours.iter().filter(|&&other| other <= step).count();
                step >= alone[(x, y)].saturating_sub(if fired == 0 { 0 } else { advances[fired - 1] })
            };
            (0..=u8::MAX).find(fires).unwrap()
        })
    })
}

#[test]
fn fast_linking_matches_the_plain_network() {
    let mut random = random(2);
    for spread in [20, 255].repeat(20) {
        let alone = Plane::from_fn(random.random_range(1..40), random.random_range(1..9), |_, _| {
            random.random_range(0..=spread)
        });
        let beta = random.random_range(0.0..2.0);
        assert_eq!(link(&alone, beta), plain_link(&alone, beta));
    }
}

#[test]
fn the_quick_logarithm_is_close() {
    for value in (-2000..2000).map(|k| 1.01f32.powi(k)) {
        assert!((quick_log2(value) - value.log2()).abs() < 0.008, "{value}");
    }
    assert!(quick_log2(0.0) < -100.0 && quick_log2(-1.0) < -100.0);
}

#[test]
fn waves_meet_on_the_highest_resistance() {
    let mut marks = Plane::new(8, 1, vec![1, 0, 0, 0, 0, 0, 0, 2]);
    spread(&mut marks, &Plane::new(8, 1, vec![0, 1, 9, 3, 5, 1, 4, 0]));
    assert_eq!(marks.data, [1, 1, 1, 2, 2, 2, 2, 2]);
}

fn plain_spread(marks: &mut Plane<u8>, resistance: &Plane<u8>) {
    let (width, height) = marks.size();
    let mut fronts = vec![VecDeque::new(); 256];
    for pixel in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).filter(|&pixel| marks[pixel] != 0)
    {
        fronts[usize::from(resistance[pixel])].push_back(pixel);
    }
    for step in 0..256 {
        while let Some((x, y)) = fronts[step].pop_front() {
            for row in y.saturating_sub(1)..height.min(y + 2) {
                for column in x.saturating_sub(1)..width.min(x + 2) {
                    if marks[(column, row)] == 0 {
                        marks[(column, row)] = marks[(x, y)];
                        fronts[step.max(resistance[(column, row)].into())].push_back((column, row));
                    }
                }
            }
        }
    }
}

#[test]
fn waves_spread_as_the_plain_flood_does() {
    for seed in 0..60 {
        let mut random = random(seed);
        let (width, height) = (random.random_range(1..60), random.random_range(1..60));
        let (rarity, steepest) = (random.random_range(3..200), random.random_range(0..=255));
        let resistance = Plane::from_fn(width, height, |_, _| random.random_range(0..=steepest));
        let mut marks =
            Plane::from_fn(width, height, |_, _| 2u8.saturating_sub(random.random_range(0..rarity)));
        let mut expected = marks.clone();
        spread(&mut marks, &resistance);
        plain_spread(&mut expected, &resistance);
        assert_eq!(marks.data, expected.data, "seed {seed}");
    }
}
