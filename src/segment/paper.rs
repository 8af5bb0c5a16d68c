//! The method of Li et al.: the network of highest entropy, and the same network set by hand.

use super::SegmentOptions;
use super::firing::Firing;
use super::plan::{Plan, best, tune};
use super::slices::{Slices, Tones, reduce_to};
use crate::Result;
use crate::metrics::segmentation::{Class, entropy};
use crate::optimize::{Optimizer, Search};
use crate::pcnn::pulses::Network;
use crate::raster::Plane;

const SEARCH_SIDE: usize = 256;
/// The last population is ranked again on a copy of this side, as reducing changes the entropy.
const REFINING_SIDE: usize = 1024;

/// The iteration of highest entropy, and that entropy.
fn best_iteration(network: &Network, stimulus: &Plane) -> (u8, f64) {
    let mut entropies = Vec::new();
    network.run(stimulus, |pulses| {
        let fired: u32 = pulses.data.iter().map(|&pulse| u32::from(pulse)).sum();
        entropies.push(entropy(f64::from(fired) / pulses.data.len() as f64));
    });
    best((1..).zip(entropies)).expect("at least one iteration")
}

/// Records every iteration. With `complement`, the neurons that do not fire are the object.
fn record(network: &Network, stimulus: &Plane, complement: bool) -> Firing {
    let (mut bits, mut iteration) = (Vec::new(), 0);
    network.run(stimulus, |pulses| {
        if iteration % 8 == 0 {
            bits.push(Plane::filled(stimulus.width, stimulus.height, 0));
        }
        bits[iteration / 8]
            .zip_update(pulses, |byte, pulse| byte | (pulse ^ u8::from(complement)) << (iteration % 8));
        iteration += 1;
    });
    Firing::Repeated(bits)
}

fn plan(network: Network, tones: Tones, bright: bool, level: u8, complement: bool) -> Plan {
    let parameters = [("vL", network.v_l), ("beta", network.beta), ("aE", network.a_e), ("vE", network.v_e)];
    let plan = Plan::new(bright, &parameters, move |_, grey| {
        record(&network, &tones.apply(&grey.plane), complement)
    });
    Plan { levels: network.iterations, level, bytes_per_pixel: network.iterations.div_ceil(8).into(), ..plan }
}

async fn stimulus(slices: &mut Slices, bright: bool) -> Result<(Tones, Plane)> {
    let tones = Tones::new(slices.range, bright);
    Ok((tones, tones.apply(&slices.grey(slices.by_contrast[0]).await?.plane)))
}

pub async fn hand_set(slices: &mut Slices, bright: bool, network: Network) -> Result<Plan> {
    let (tones, stimulus) = stimulus(slices, bright).await?;
    Ok(plan(network, tones, bright, best_iteration(&network, &stimulus).0, false))
}

pub async fn tuned(
    slices: &mut Slices,
    bright: bool,
    options: &SegmentOptions,
    optimizer: &impl Optimizer,
) -> Result<Plan> {
    let (tones, stimulus) = stimulus(slices, bright).await?;
    if slices.range.0 == slices.range.1 {
        return Ok(plan(options.network, tones, bright, 1, false));
    }
    let network = |[v_l, beta, a_e, v_e]: [f64; 4]| Network { v_l, beta, a_e, v_e, ..options.network };
    let small = reduce_to(&stimulus, SEARCH_SIDE);
    let mut objective = |genes| best_iteration(&network(genes), &small).1;
    let mut search = Search::new(&mut objective, options.seed);
    search.goal = options.target_entropy;
    let (mut last, affinity) = tune(optimizer, search);

    let larger = reduce_to(&stimulus, REFINING_SIDE);
    last.population.sort_by(|a, b| b.value.total_cmp(&a.value));
    let mut finalists = Vec::new();
    for point in std::iter::once(last.best).chain(last.population) {
        let (level, entropy) = best_iteration(&network(point.position), &larger);
        finalists.push(((network(point.position), level), entropy));
        if entropy > options.target_entropy {
            break;
        }
    }
    let ((network, level), _) = best(finalists).expect("there is a best point");

    // Entropy does not say which half is the object, and a late iteration may hold the darker one.
    let mut classes = [Class::default(); 2];
    for (&value, &fired) in small.data.iter().zip(&record(&network, &small, false).mask(level).data) {
        classes[usize::from(fired)].add(value.into(), 1.0);
    }
    let complement = classes[1].count > 0.0 && classes[1].mean() < classes[0].mean();
    Ok(Plan { affinity, ..plan(network, tones, bright, level, complement) })
}
