//! The method of Li et al.: the network of highest entropy, and the same network set by hand.

use super::firing::Firing;
use super::plan::{Plan, best, tune};
use super::slices::{Slices, Tones, reduce_to};
use super::{SegmentOptions, SegmentPreset};
use crate::Result;
use crate::metrics::segmentation::{Class, entropy};
use crate::optimize::{Optimizer, Search, best_first};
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

/// A network, the iteration that is its mask, and the history of the search that found it.
struct Choice {
    network: Network,
    level: u8,
    /// Whether the neurons that do not fire are the object.
    complement: bool,
    affinity: Vec<(f64, f64)>,
}

impl Choice {
    fn untuned(network: Network, complement: bool, stimulus: &Plane) -> Self {
        Self { network, level: best_iteration(&network, stimulus).0, complement, affinity: Vec::new() }
    }

    fn tuned(optimizer: &impl Optimizer, stimulus: &Plane, options: &SegmentOptions) -> Self {
        let network = |[v_l, beta, a_e, v_e]: [f64; 4]| Network { v_l, beta, a_e, v_e, ..options.network };
        let small = reduce_to(stimulus, SEARCH_SIDE);
        let mut objective = |genes| best_iteration(&network(genes), &small).1;
        let mut search = Search::new(&mut objective, options.seed);
        search.goal = options.target_entropy;
        let (mut last, affinity) = tune(optimizer, search);

        best_first(&mut last.population);
        let mut finalists = Vec::new();
        for point in std::iter::once(last.best).chain(last.population) {
            let (level, entropy) = best_iteration(&network(point.position), stimulus);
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
        Self { network, level, complement, affinity }
    }
}

pub async fn plan(slices: &mut Slices, bright: bool, options: &SegmentOptions) -> Result<Plan> {
    const NAMES: [&str; 5] = ["vL", "beta", "aE", "vE", "complement"];
    let tones = Tones::new(slices.range, bright);
    let stimulus = tones.apply(&reduce_to(&slices.grey(slices.by_contrast[0]).await?.plane, REFINING_SIDE));
    let Choice { network, level, complement, affinity } = match (options.given(NAMES)?, options.preset) {
        (Some([v_l, beta, a_e, v_e, complement]), _) => {
            let network = Network { v_l, beta, a_e, v_e, ..options.network };
            network.validate()?;
            Choice::untuned(network, complement != 0.0, &stimulus)
        }
        // No network parts a constant image, so a search would only run to its last generation.
        _ if slices.range.0 == slices.range.1 => Choice::untuned(options.network, false, &stimulus),
        (_, SegmentPreset::Paper) => Choice::tuned(&options.immune, &stimulus, options),
        (_, SegmentPreset::PsoPcnn) => Choice::tuned(&options.swarm, &stimulus, options),
        _ => Choice::untuned(options.network, false, &stimulus),
    };
    let values = [network.v_l, network.beta, network.a_e, network.v_e, complement.into()];
    let plan = Plan::new(bright, NAMES, values, move |_, grey| {
        record(&network, &tones.apply(&grey.plane), complement)
    });
    let bytes_per_pixel = network.iterations.div_ceil(8).into();
    Ok(Plan { levels: network.iterations, level, bytes_per_pixel, affinity, ..plan })
}
