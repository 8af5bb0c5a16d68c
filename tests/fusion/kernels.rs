//! Each tuned kernel beside a plain version, on seeded random planes.

use std::f64::consts::PI;

use pulselab::block_on;
use pulselab::fuse::activity::spatial_frequency;
use pulselab::fuse::{Fuser, FusionLayer};
use pulselab::metrics::fusion::FusionMeter;
use pulselab::pcnn::counts::{NetworkConstants, firing_counts};
use pulselab::raster::filter::{add_binomial_mapping, box_mean, broad_gaussian, convolve, gaussian};
use pulselab::raster::periodic::Periodic;
use pulselab::raster::resample::{enlarge, reduce};
use pulselab::raster::{Plane, Sample, mirror};
use rand::RngExt;
use serde_json::json;

use crate::scenes::*;

fn planes() -> impl Iterator<Item = Plane> {
    let mut random = random(5);
    let sizes = (0..12).map(move |_| (random.random_range(1..40), random.random_range(1..30)));
    sizes
        .chain([(1, 1), (1, 7), (7, 1), (16, 16)])
        .zip(0..)
        .map(|((width, height), seed)| noise(width, height, seed))
}

/// The sum of `term` over a square of offsets.
fn sum_over(offsets: std::ops::RangeInclusive<isize>, term: impl Fn(isize, isize) -> f64) -> f64 {
    offsets.clone().flat_map(|i| offsets.clone().map(move |j| (i, j))).map(|(i, j)| term(i, j)).sum()
}

fn plain(like: &Plane, value: impl Fn(isize, isize) -> f64) -> Plane {
    Plane::from_fn(like.width, like.height, |x, y| value(x as isize, y as isize) as f32)
}

fn reflected(plane: &Plane, x: isize, y: isize) -> f64 {
    plane[(mirror(x, plane.width), mirror(y, plane.height))].into()
}

fn or_zero<T: Copy + Into<f64>>(plane: &Plane<T>, x: isize, y: isize) -> f64 {
    let inside = (0..plane.width as isize).contains(&x) && (0..plane.height as isize).contains(&y);
    if inside { plane[(x as usize, y as usize)].into() } else { 0.0 }
}

/// Eq. 2 and 3, neuron by neuron.
fn plain_counts(stimulus: &Plane, constants: &NetworkConstants) -> Plane<u16> {
    let NetworkConstants {
        link_decay,
        link_strength,
        link_gain,
        corner_weight,
        threshold_decay,
        threshold_gain,
        steps,
    } = *constants;
    let zeros = stimulus.map(|_| 0.0f64);
    let (mut linking, mut threshold, mut pulses, mut counts) =
        (zeros.clone(), zeros.clone(), zeros, stimulus.map(|_| 0));
    for _ in 0..steps {
        pulses = Plane::from_fn(stimulus.width, stimulus.height, |x, y| {
            let weight =
                |i: isize, j: isize| [0.0, 1.0, f64::from(corner_weight)][(i.abs() + j.abs()) as usize];
            let input =
                sum_over(-1..=1, |i, j| weight(i, j) * or_zero(&pulses, x as isize + i, y as isize + j));
            let at = (x, y);
            linking[at] = f64::from(-link_decay).exp() * linking[at] + f64::from(link_gain) * input;
            threshold[at] =
                f64::from(-threshold_decay).exp() * threshold[at] + f64::from(threshold_gain) * pulses[at];
            let fires =
                f64::from(stimulus[at]) * (1.0 + f64::from(link_strength) * linking[at]) > threshold[at];
            counts[at] += u16::from(fires);
            f64::from(fires)
        });
    }
    counts
}

#[test]
fn sleeping_blocks_fire_as_the_plain_network_does() {
    let mut random = random(6);
    for (index, plane) in planes().enumerate() {
        // Mostly weak stimuli with a few zeros, as in a real subband.
        let stimulus = gaussian(&plane, 1.0)
            .zip_map(&plane, |smooth, own| if own < 0.05 { 0.0 } else { smooth.powi(4) });
        let custom = NetworkConstants {
            link_decay: random.random_range(0.0..2.0),
            link_strength: random.random_range(0.0..4.0),
            link_gain: random.random_range(0.0..2.0),
            corner_weight: random.random(),
            threshold_decay: random.random_range(0.0..1.5),
            threshold_gain: random.random_range(0.0..40.0),
            steps: random.random_range(1..300),
        };
        let never_recovering =
            NetworkConstants { threshold_decay: 0.0, link_decay: 0.0, steps: 30, ..custom };
        for constants in [NetworkConstants::REFERENCE, NetworkConstants::PRINTED, custom, never_recovering] {
            let (tuned, plain) = (firing_counts(&stimulus, &constants), plain_counts(&stimulus, &constants));
            assert_eq!(tuned, plain, "plane {index}, {constants:?}");
        }
    }
}

#[test]
fn constants_at_their_limits_and_strong_stimuli_fire_as_in_the_plain_network() {
    let usual = NetworkConstants::REFERENCE;
    let limits = [
        usual,
        NetworkConstants { steps: 1000, ..usual },
        NetworkConstants { link_decay: 10.0, threshold_decay: 10.0, threshold_gain: 1e4, ..usual },
        NetworkConstants {
            link_decay: 10.0,
            link_strength: 100.0,
            link_gain: 100.0,
            threshold_gain: 1e4,
            ..usual
        },
        NetworkConstants { link_decay: 0.0, threshold_decay: 10.0, threshold_gain: 1e4, ..usual },
        NetworkConstants { link_strength: 0.0, threshold_gain: 0.0, ..usual },
    ];
    for (constants, power) in limits.iter().flat_map(|constants| [(constants, 1), (constants, 9)]) {
        let stimulus = gaussian(&noise(26, 19, 11), 1.0).map(|value| value.powi(power));
        assert!(
            firing_counts(&stimulus, constants) == plain_counts(&stimulus, constants),
            "{constants:?}, {power}"
        );
    }
}

#[test]
fn a_network_of_several_bands_fires_as_the_plain_one_does() {
    let stimulus = gaussian(&noise(70, 2100, 7), 1.5).map(|value| value.powi(4));
    let constants = NetworkConstants { steps: 60, ..NetworkConstants::REFERENCE };
    let (tuned, plain) = (firing_counts(&stimulus, &constants), plain_counts(&stimulus, &constants));
    // Single precision tips a few of the nine million comparisons.
    assert!(tuned.data.iter().zip(&plain.data).filter(|(tuned, plain)| tuned != plain).count() < 10);
}

#[test]
fn spatial_frequency_follows_its_definition() {
    for plane in planes().map(|plane| plane.map(|value| value - 0.5)) {
        let z = |x, y| reflected(&plane, x, y).abs();
        let term = |x: isize, y: isize| match x < plane.width as isize - 1 && y < plane.height as isize - 1 {
            true => (z(x, y) - z(x - 1, y)).powi(2) + (z(x, y) - z(x, y - 1)).powi(2),
            false => 0.0,
        };
        for side in [3, 5, 9] {
            let expected =
                plain(&plane, |x, y| sum_over(-1..=side - 2, |i, j| term(x + i, y + j)).sqrt() / side as f64);
            assert!(furthest(&spatial_frequency(&plane, side as usize), &expected) < 1e-6);
        }
    }
}

#[test]
fn separable_filters_equal_their_sums() {
    let half_kernel = [0.4, 0.2, 0.0, -0.1, 0.15, 0.05];
    for plane in planes() {
        let weight = |k: isize| f64::from(half_kernel[k.unsigned_abs()]);
        let expected = plain(&plane, |x, y| {
            sum_over(-5..=5, |i, j| weight(i) * weight(j) * reflected(&plane, x + 3 * i, y + 3 * j))
        });
        assert!(furthest(&convolve(&plane, &half_kernel, 3), &expected) < 1e-6);
        for radius in [0, 2, 9] {
            let area = ((2 * radius + 1) * (2 * radius + 1)) as f64;
            let expected = plain(&plane, |x, y| {
                sum_over(-radius..=radius, |i, j| reflected(&plane, x + i, y + j)) / area
            });
            assert!(furthest(&box_mean(&plane, radius as usize), &expected) < 1e-6);
        }
    }
}

#[test]
fn periodic_sums_wrap_round() {
    let pairs = [
        (0.5, (1, -45), (0, 2)),
        (-0.25, (-33, 0), (4, 4)),
        (1.0, (0, 0), (-1, 1)),
        (0.125, (2, 9), (7, -3)),
    ];
    for plane in planes() {
        let at = |x: isize, y: isize, (down, right): (isize, isize)| {
            reflected(
                &plane,
                (x + right).rem_euclid(plane.width as isize),
                (y + down).rem_euclid(plane.height as isize),
            )
        };
        let expected = |sign: f64| {
            plain(&plane, |x, y| {
                pairs.iter().map(|&(w, a, b)| f64::from(w) * (at(x, y, a) + sign * at(x, y, b))).sum()
            })
        };
        let [mut sums, mut differences] = [(); 2].map(|()| plane.map(|_| 0.0));
        Periodic::<false>::new(plane.size(), pairs.into()).set(&plane).add_to(&mut sums, 1.0);
        Periodic::<true>::new(plane.size(), pairs.into()).set(&plane).add_to(&mut differences, 1.0);
        assert!(furthest(&sums, &expected(1.0)) < 1e-6);
        assert!(furthest(&differences, &expected(-1.0)) < 1e-6);
    }
}

#[test]
fn the_pyramids_step_equals_its_sum() {
    for (source, spacing) in planes().zip([1, 2, 16].into_iter().cycle()) {
        let mut target = source.map(f32::sqrt);
        let expected = plain(&source, |x, y| {
            let tap = |k: isize| (2 - k.abs()) as f64 / 4.0;
            let smooth = sum_over(-1..=1, |i, j| {
                tap(i) * tap(j) * reflected(&source, x + spacing * i, y + spacing * j)
            });
            reflected(&target, x, y) - 0.7 * (2.0 * smooth - reflected(&source, x, y))
        });
        add_binomial_mapping(&mut target, &source, spacing as usize, -0.7);
        assert!(furthest(&target, &expected) < 1e-6);
    }
}

#[test]
fn the_range_passes_over_nan() {
    for plane in planes().map(|plane| plane.map(|value| if value < 0.3 { f32::NAN } else { value - 0.6 })) {
        let fold = |start, pick| plane.data.iter().copied().fold(start, pick);
        let picks: [fn(f32, f32) -> f32; 2] = [f32::min, f32::max];
        assert_eq!(plane.range(), (fold(f32::INFINITY, picks[0]), fold(f32::NEG_INFINITY, picks[1])));
    }
}

#[test]
fn reducing_takes_block_means_and_enlarging_restores_a_ramp() {
    for (plane, factor) in planes().zip([2, 3, 4, 5].into_iter().cycle()) {
        let reduced = reduce(&plane, factor);
        let span = |block: usize, length: usize| block * factor..length.min((block + 1) * factor);
        let expected = Plane::from_fn(reduced.width, reduced.height, |x, y| {
            plane.crop(span(x, plane.width), span(y, plane.height)).mean()
        });
        assert!(furthest(&reduced, &expected) < 1e-6);
    }
    let ramp = Plane::from_fn(40, 24, |x, y| x as f32 + 2.0 * y as f32);
    assert!(
        furthest(&enlarge(&reduce(&ramp, 4), 4, (40, 24)).crop(2..38, 2..22), &ramp.crop(2..38, 2..22))
            < 1e-4
    );
    let scene = texture(120, 90, 1);
    assert!(rms(&broad_gaussian(&scene, 8.0), &gaussian(&scene, 8.0)) < 1.0);
}

#[test]
fn a_placed_frame_equals_plain_lanczos_resampling() {
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
    let frame = noise(30, 24, 9).map(|value| (100.0 + 50.0 * value).round());
    let mut fuser = block_on(Fuser::open(&sources(&greys(&[texture(20, 16, 1), frame.clone()])))).unwrap();
    let mut random = random(10);
    // Without shear, the axes are resampled one after the other.
    for shear in [0.0, 0.0, 0.0, -0.1, -0.2] {
        let (scale, shift) = (random.random_range(1.3..3.0), random.random_range(-9.0..0.0f64));
        let placement = json!({"frame": 1, "matrix": [scale, 0, shear * scale, scale, shift, shift / 2.0]});
        let fusion = block_on(fuser.run(&options(json!({"multimodal": {"placement": placement}})))).unwrap();
        let placed = block_on(fusion.layer(FusionLayer::Source { frame: 1 })).unwrap().luma();
        let expected = plain(&placed, |x, y| {
            let [u, v] = [x as f64 - shift, y as f64 - shift / 2.0].map(|at| (at + 0.5) / scale);
            let (u, v) = (u - shear * v - 0.5, v - 0.5);
            let weight = |at: f64, k: isize| {
                sinc(at - at.floor() - k as f64) * sinc((at - at.floor() - k as f64) / 3.0)
            };
            let at = |i: isize, j: isize| {
                reflected(
                    &frame,
                    (u.floor() as isize + i).clamp(0, 29),
                    (v.floor() as isize + j).clamp(0, 23),
                )
            };
            sum_over(-2..=3, |i, j| weight(u, i) * weight(v, j) * at(i, j))
                / sum_over(-2..=3, |i, j| weight(u, i) * weight(v, j))
        });
        // Half a level of rounding, and 1/256 of a pixel on each axis at a slope of up to 65.
        assert!(furthest(&placed, &expected) < 1.0);
    }
}

#[test]
fn samples_round_and_saturate() {
    for value in [-1e9, -32768.6, -0.4, 0.5, 1.5, 127.49, 254.6, 255.5, 65535.4, 1e9, f32::NAN] {
        assert_eq!(u8::from_f32(value), value.round_ties_even() as u8);
        assert_eq!(u16::from_f32(value), value.round_ties_even() as u16);
        assert!(value.is_nan() || i16::from_f32(value) == value.round_ties_even() as i16);
    }
}

#[test]
fn the_metrics_follow_their_definitions() {
    let edge = |plane: &Plane<u8>, x: isize, y: isize| {
        let smooth = |k: isize| (2 - k.abs()) as f64;
        let u = sum_over(-1..=1, |i, j| smooth(i) * j as f64 * or_zero(plane, x + i, y + j));
        let v = sum_over(-1..=1, |i, j| smooth(j) * -i as f64 * or_zero(plane, x + i, y + j));
        (u.hypot(v), (v / (u + f64::EPSILON)).atan())
    };
    for plane in planes().filter(|plane| plane.data.len() > 1) {
        let (source, fused) = (
            plane.map(|value| (value * 255.0) as u8),
            gaussian(&plane, 0.5).map(|value| (value * 255.0) as u8),
        );
        let (mut kept, mut total) = (0.0, 0.0);
        for (x, y) in (0..plane.width as isize).flat_map(|x| (0..plane.height as isize).map(move |y| (x, y)))
        {
            let ((own, angle), (other, other_angle)) = (edge(&source, x, y), edge(&fused, x, y));
            let strength = own.min(other) / (own.max(other) + f64::EPSILON);
            let agreement = 1.0 - (angle - other_angle).abs() / std::f64::consts::FRAC_PI_2;
            kept += own * 0.9994 / (1.0 + (-15.0 * (strength - 0.5)).exp()) * 0.9879
                / (1.0 + (-22.0 * (agreement - 0.8)).exp());
            total += own;
        }
        let mut meter = FusionMeter::new(fused);
        meter.add_source(&source);
        assert!((meter.metrics().qabf - kept / total).abs() < 1e-5);
    }

    // Four equally common levels carry two bits, of which one survives when they are paired off.
    let levels = Plane::from_fn(8, 8, |x, _| (x % 4) as u8);
    let mut meter = FusionMeter::new(levels.clone());
    meter.add_source(&levels);
    meter.add_source(&levels.map(|level| level / 2));
    assert!((meter.metrics().mi - 3.0).abs() < 1e-12);
}
