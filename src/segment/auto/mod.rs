//! The preset `auto`: a single-pulse network on a flattened stimulus, tuned by the immune algorithm.

mod affinity;
mod corrections;
mod frame;
mod ground;
mod lighting;
mod memo;
mod polarity;
mod stimulus;
mod survey;

use affinity::{Perception, Sample};
pub use memo::Memo;
use stimulus::{BACKGROUNDS, Genes, Scene};
use survey::{Octave, Survey};

use super::firing::{Firing, NEVER};
use super::kernels::quantile;
use super::plan::{Plan, tune};
use super::slices::{Grey, Slices, Tones};
use super::strokes::{Mark, impose};
use super::{AutoOptions, SegmentOptions};
use crate::Result;
use crate::error::check_range;
use crate::optimize::{Immune, Search};
use crate::pcnn::linking::{STEPS_PER_OCTAVE, quick_log2, step_of};
use crate::raster::Plane;
use crate::raster::resample::enlarge;

/// The threshold falls through seven octaves.
const LEVELS: u8 = 112;
/// A stack is tuned on up to so many slices, with up to so many pixels in all.
const MOST_SLICES: usize = 4;
const MOST_PIXELS: usize = 32 << 20;

/// The search starts from these, which suit small, medium and large objects. Untuned, it takes the first.
const STARTS: [[f64; 5]; 6] = [
    [0.7, 0.5, 0.5, 0.5, 0.5],
    [0.7, 0.8, 0.0, 0.8, 0.7],
    [0.7, 0.8, 0.2, 0.2, 0.8],
    [0.7, 0.0, 0.65, 0.0, 0.2],
    [0.7, 0.0, 1.0, 0.0, 0.5],
    [0.7, 0.3, 0.7, 1.0, 0.5],
];

fn genes(position: [f64; 5], options: AutoOptions) -> Genes {
    let [smoothing, sharpening, background, gain, linking] = position.map(|gene| gene as f32);
    let linking = if options.linking { 1.5 * linking } else { 0.0 };
    if !options.stimulus {
        return Genes { smoothing: 0.0, sharpening: 0.0, background: None, gain: 0.0, linking };
    }
    let background = Some((background * (BACKGROUNDS - 1) as f32).round() as usize);
    Genes { smoothing: 0.3 + 0.7 * smoothing, sharpening: 3.0 * sharpening, background, gain, linking }
}

const PARAMETERS: [&str; 5] = ["smoothing", "sharpening", "backgroundRadius", "localGain", "beta"];

/// The genes that a summary's parameters stand for.
fn given_genes(values: [f64; 5], scene: &Scene, scale: usize) -> Result<Genes> {
    for ((name, value), most) in PARAMETERS.into_iter().zip(values).zip([1.0, 10.0, 1e6, 1.0, 10.0]) {
        check_range(name, value, 0.0..=most)?;
    }
    let [smoothing, sharpening, radius, gain, linking] = values.map(|value| value as f32);
    let background = (radius > 0.0).then(|| scene.nearest_background(radius / scale as f32));
    Ok(Genes { smoothing, sharpening, background, gain, linking })
}

/// The paper's optimiser, on a budget of about 18 runs of the network.
fn search(sample: &Sample, options: &SegmentOptions) -> (Genes, Vec<(f64, f64)>) {
    // Between masks that are about as good, a wider background is less likely to hollow an object,
    // and a higher gain to miss a faint one.
    let mut objective = |position: [f64; 5]| {
        sample.profile(&genes(position, options.auto)).merit() + 0.05 * position[2] + 0.15 * position[3]
    };
    let mut search = Search::new(&mut objective, options.seed);
    search.starts = STARTS.to_vec();
    let immune = Immune {
        population: STARTS.len(),
        generations: 1,
        clones: 1,
        memory: 0.34,
        replaced: 0.0,
        gradient: false,
        ..Immune::default()
    };
    let (last, affinity) = tune(&immune, search);
    (genes(last.best.position, options.auto), affinity)
}

/// The slice of highest contrast, those with strokes, and some from the upper half by contrast.
fn slices_to_tune_on(slices: &Slices, marks: &[Vec<Mark>]) -> Vec<usize> {
    let marked = (0..slices.len()).filter(|&slice| !marks[slice].is_empty());
    let typical = [slices.len() / 4, slices.len() / 2].map(|rank| slices.by_contrast[rank]);
    let mut chosen = vec![slices.by_contrast[0]];
    for (slice, is_marked) in marked.map(|slice| (slice, true)).chain(typical.map(|slice| (slice, false))) {
        let fits = (chosen.len() + 1) * slices.largest() <= MOST_PIXELS || (is_marked && chosen.len() == 1);
        if fits && chosen.len() < MOST_SLICES && !chosen.contains(&slice) {
            chosen.push(slice);
        }
    }
    chosen
}

/// The marks that tuning can satisfy. A background stroke on what looks just like an object is left
/// to the corrections, since only genes that spoil every object would keep it out.
fn instructive(scene: &Scene, mut marks: Vec<Mark>) -> Vec<Mark> {
    const MIDDLING: Option<usize> = Some(BACKGROUNDS - 2);
    if marks.is_empty() {
        return marks;
    }
    let height = |mark: &Mark| scene.height_at((mark.x, mark.y), MIDDLING);
    let mut objects: Vec<f32> = marks.iter().filter(|mark| mark.object).map(height).collect();
    let limit = if objects.is_empty() {
        1.5 * scene.edges(MIDDLING).height
    } else {
        0.9 * quantile(&mut objects, 0.5)
    };
    marks.retain(|mark| mark.object || height(mark) < limit);
    marks
}

/// Interpolates the stimulus that the steps stand for, which keeps outlines smooth and in place.
fn enlarge_order(order: Plane<u8>, scale: usize, size: (usize, usize)) -> Plane<u8> {
    if scale == 1 {
        return order;
    }
    let thresholds: [f32; 256] = std::array::from_fn(|step| (-(step as f32) / STEPS_PER_OCTAVE).exp2());
    enlarge(&order.map(|step| thresholds[usize::from(step)]), scale, size)
        .map(|value| step_of(quick_log2(value)))
}

pub async fn plan(
    slices: &mut Slices,
    memo: &mut Memo,
    bright: bool,
    marks: Vec<Vec<Mark>>,
    options: &SegmentOptions,
) -> Result<Plan> {
    let Survey { scale, noise, has_objects, is_binary } = memo.survey(slices).await?;
    let (calibration, scenes) = memo.scenes(slices, bright, &slices_to_tune_on(slices, &marks)).await?;
    let reduced = move |marks: &[Mark]| marks.iter().map(|mark| mark.reduced(scale)).collect::<Vec<_>>();
    let (tuned_on, their_marks): (Vec<&Scene>, Vec<_>) =
        scenes.iter().map(|(slice, scene)| (&**scene, instructive(scene, reduced(&marks[*slice])))).unzip();
    let sample = Sample::new(
        &tuned_on,
        &their_marks,
        Perception::new(tuned_on[0], calibration.ceiling, bright),
        noise,
    );

    let expects_objects = has_objects || marks.iter().flatten().any(|mark| mark.object);
    let given = options.given(PARAMETERS)?;
    let (genes, affinity) = match given {
        Some(values) => (given_genes(values, tuned_on[0], scale)?, Vec::new()),
        None if is_binary => {
            (genes(STARTS[0], AutoOptions { stimulus: false, linking: false, search: false }), Vec::new())
        }
        None if options.auto.search && expects_objects => search(&sample, options),
        None => (genes(STARTS[0], options.auto), Vec::new()),
    };
    // A level that comes with another image's parameters must not make objects of noise.
    let is_blank = given.is_some() && !expects_objects;
    let level = if expects_objects { sample.profile(&genes).level() } else { 1 };
    let edges = sample.edges(&genes);

    let radius = genes.background.map_or(0.0, |background| tuned_on[0].radius(background) * scale as f32);
    let values = [genes.smoothing, genes.sharpening, radius, genes.gain, genes.linking].map(f64::from);
    let tones = Tones::new(slices.range, bright);
    let fire = move |slice: usize, grey: &Grey| {
        let fresh;
        let scene = match scenes.iter().find(|(kept, _)| *kept == slice) {
            Some((_, scene)) => &**scene,
            None => {
                fresh = Scene::new(Octave::new(&grey.plane, tones, scale), calibration);
                &fresh
            }
        };
        let mut order = scene.fire(&genes, edges);
        // The first level is kept empty, as the mask of an image without objects.
        order.update(|step| step.max(2));

        corrections::hold_back_false_objects(&mut order, level, scene, genes.background, noise);
        corrections::strike_out(&mut order, level, &reduced(&marks[slice]));
        corrections::bring_in(&mut order, level, &reduced(&marks[slice]));
        let mut order = enlarge_order(order, scale, grey.plane.size());
        order.update(|step| if step > LEVELS || is_blank { NEVER } else { step });
        let field = frame::interior(&grey.plane, tones);
        frame::cover(&mut order, field, |_| NEVER);
        impose(&mut order, &marks[slice]);
        Firing::Once { order, field }
    };
    let plan = Plan::new(bright, PARAMETERS, values, fire);
    Ok(Plan { levels: LEVELS, level, affinity, ..plan })
}
