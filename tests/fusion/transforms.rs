use pulselab::raster::Plane;
use pulselab::transform::{DirectionalFilters, PyramidFilters, Transform, TransformKind, TransformSpec};

use crate::fingerprints::FINGERPRINTS;
use crate::scenes::{furthest, noise};

const KINDS: [TransformKind; 5] = [
    TransformKind::Nsct,
    TransformKind::Dwt,
    TransformKind::Atrous,
    TransformKind::Sidwt,
    TransformKind::Contourlet,
];
/// A few hundred roundings of 6e-8 each, on values up to 1.
const ROUNDING: f32 = 2e-5;

fn transform(kind: TransformKind, levels: &[u8]) -> Transform {
    TransformSpec {
        kind,
        levels: levels.to_vec(),
        pyramid: Default::default(),
        directional: Default::default(),
    }
    .build()
}

fn energy(plane: &Plane) -> f32 {
    plane.map(|value| value * value).mean() * plane.data.len() as f32
}

#[test]
fn the_nsct_equals_the_toolbox() {
    for case in FINGERPRINTS {
        let matches = |plane: &Plane, (norm, sample): (f32, f32), what: &str| {
            assert!(
                (energy(plane).sqrt() - norm).abs() < 0.005 + 1e-5 * norm,
                "norm of {what}, {:?}",
                case.levels
            );
            assert!((plane[(51, 40)] - sample).abs() < 0.002, "sample of {what}, {:?}", case.levels);
        };
        let (pyramid, directional) = (case.pyramid, case.directional);
        let nsct =
            TransformSpec { kind: TransformKind::Nsct, levels: case.levels.to_vec(), pyramid, directional }
                .build();
        let formula =
            |c: usize, r: usize| ((3 * r * r + 5 * c * c + 7 * r * c + 11 * r + 13 * c + 17) % 251) as f32;
        let mut subbands = nsct.forward(Plane::from_fn(case.size.0, case.size.1, formula));
        assert_eq!(subbands.len(), case.subbands.len());
        for (k, (subband, &expected)) in subbands.iter_mut().zip(case.subbands).enumerate() {
            matches(subband, expected, &format!("subband {k}"));
            let masked = |c, r| if (r + 2 * c + k) % 3 == 0 { 0.0 } else { subband[(c, r)] };
            *subband = Plane::from_fn(case.size.0, case.size.1, masked);
        }
        matches(&nsct.inverse(subbands, case.size), case.masked_inverse, "the masked inverse");
    }
}

#[test]
fn every_transform_inverts_at_any_size() {
    let maxflat = TransformSpec {
        kind: TransformKind::Nsct,
        levels: vec![1, 4],
        pyramid: PyramidFilters::Maxflat,
        directional: DirectionalFilters::Dmaxflat7,
    };
    let transforms = KINDS.map(|kind| transform(kind, &[0, 1, 2, 3, 4])).into_iter().chain([maxflat.build()]);
    for (index, transform) in transforms.enumerate() {
        for size in [(1, 1), (1, 9), (13, 1), (2, 3), (31, 17), (64, 48)] {
            let plane = noise(size.0, size.1, 1);
            let error = furthest(&transform.inverse(transform.forward(plane.clone()), size), &plane);
            assert!(error < ROUNDING, "transform {index} at {size:?} is off by {error}");
        }
    }
}

#[test]
fn the_parts_of_a_transform_add_up_to_the_image() {
    let plane = noise(37, 29, 2);
    for kind in KINDS {
        let transform = transform(kind, &kind.default_levels());
        let mut sum = plane.map(|_| 0.0);
        for part in (0..transform.subband_names().len()).step_by(3).map(|first| first..first + 3) {
            let share =
                transform.walk(plane.size(), vec![plane.clone()], part, &mut |_, mut planes| planes.pop());
            sum.zip_update(&share.unwrap(), |sum, share| sum + share);
        }
        assert!(furthest(&sum, &plane) < ROUNDING, "{kind:?}");
    }
}

#[test]
fn only_the_transforms_without_subsampling_are_shift_invariant() {
    let blob = noise(12, 12, 3);
    let placed = |corner| {
        let mut plane = Plane::filled(96, 96, 0.0);
        plane.paste(&blob, corner);
        plane
    };
    for kind in KINDS {
        let [here, moved] =
            [(40, 40), (43, 41)].map(|corner| transform(kind, &[2, 3]).forward(placed(corner)));
        if matches!(kind, TransformKind::Dwt | TransformKind::Contourlet) {
            assert!(
                here.iter().zip(&moved).any(|(a, b)| (energy(a) / energy(b) - 1.0).abs() > 0.05),
                "{kind:?}"
            );
            continue;
        }
        for (here, moved) in here.iter().zip(&moved) {
            assert!(furthest(&here.crop(0..93, 0..95), &moved.crop(3..96, 1..96)) < ROUNDING, "{kind:?}");
        }
    }
}

#[test]
fn the_subsampled_transforms_keep_no_spare_coefficients() {
    let count = |kind, levels: &[u8]| -> usize {
        transform(kind, levels).forward(noise(64, 64, 4)).iter().map(|plane| plane.data.len()).sum()
    };
    assert_eq!(count(TransformKind::Dwt, &[0, 0, 0]), 64 * 64);
    assert_eq!(count(TransformKind::Contourlet, &[1, 4]), 64 * 64 + 32 * 32 + 16 * 16);
}

#[test]
fn each_direction_has_a_subband_of_its_own() {
    for (kind, depth) in [(TransformKind::Nsct, 3), (TransformKind::Contourlet, 4)] {
        let wedges = 1 << (depth - 1);
        // Stripes whose frequency lies in the middle of each wedge.
        let slopes = (0..wedges).map(|wedge| (2 * wedge + 1 - wedges) as f32 / wedges as f32);
        let mut strongest: Vec<usize> = slopes
            .flat_map(|slope| [(1.0, slope), (slope, 1.0)])
            .map(|(u, v)| {
                let phase =
                    |x: usize, y: usize| std::f32::consts::TAU * 3.0 / 8.0 * (u * x as f32 + v * y as f32);
                let subbands =
                    transform(kind, &[depth]).forward(Plane::from_fn(64, 64, |x, y| phase(x, y).cos()));
                (1..subbands.len())
                    .max_by(|&a, &b| energy(&subbands[a]).total_cmp(&energy(&subbands[b])))
                    .unwrap()
            })
            .collect();
        strongest.sort_unstable();
        assert_eq!(strongest, (1..=1 << depth).collect::<Vec<_>>(), "{kind:?}");
    }
}
