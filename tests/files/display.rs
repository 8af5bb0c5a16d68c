use moxcms::ColorProfile;
use pulselab::raster::display::{Display, Region};
use pulselab::raster::{Raster, SampleType, Window};

use crate::support::*;

fn shown(raster: &Raster, step: usize) -> Vec<[u8; 4]> {
    let region = Region { step, ..Region::whole((WIDTH, HEIGHT)) };
    Display::of(raster).draw(raster, &region).unwrap().data.bytes().as_chunks().0.into()
}

#[test]
fn photographs_keep_their_range_and_measurements_are_stretched() {
    let window = |sample_type, start: f32, step: f32| {
        let Window { low, high } = Window::of(&draw(1, sample_type, |x, _, _| start + step * x as f32));
        (low, high)
    };
    assert_eq!(window(SampleType::U8, 10.0, 1.0), (0.0, 255.0));
    assert_eq!(window(SampleType::U16, 2000.0, 1500.0), (0.0, 65535.0));
    assert_eq!(window(SampleType::F32, 0.1, 0.02), (0.0, 1.0));
    assert_eq!(window(SampleType::U16, 100.0, 100.0), (100.0, 3700.0));
    assert_eq!(window(SampleType::U16, 29000.0, 10.0), (29000.0, 29360.0));
    assert_eq!(window(SampleType::I16, -1000.0, 50.0), (-1000.0, 800.0));
    assert_eq!(window(SampleType::F32, -8.0, 0.0), (-12.0, -4.0));
}

#[test]
fn nan_and_transparent_pixels_are_clear_and_sway_nothing() {
    let raster = draw(2, SampleType::F32, |x, _, channel| match (x, channel) {
        (0, 0) => f32::NAN,
        (1, _) => [1e9, 0.0][channel],
        (_, 0) => x as f32,
        _ => 1.0,
    });
    let pixels = shown(&raster, 1);
    assert_eq!([pixels[0][3], pixels[1][3]], [0, 0]);
    assert_eq!([pixels[2], pixels[WIDTH - 1]], [[0, 0, 0, 255], [255; 4]]);
    assert!(shown(&draw(1, SampleType::F32, |_, _, _| f32::NAN), 3).iter().all(|pixel| pixel[3] == 0));
}

#[test]
fn eight_bit_pixels_are_drawn_as_they_are() {
    let raster = scene(4, SampleType::U8);
    assert_eq!(shown(&raster, 1).as_flattened(), raster.data.bytes());
}

#[test]
fn a_reduced_view_averages() {
    let checkers = draw(3, SampleType::U8, |x, y, _| ((x + y) % 2 * 200) as f32);
    assert_eq!(shown(&checkers, 2)[..WIDTH / 2], [[100, 100, 100, 255]; WIDTH / 2]);
    assert_eq!(shown(&checkers, 1000).len(), 1);
}

#[test]
fn each_block_is_the_mean_of_four_pixels_by_their_opacity() {
    for (channels, step) in (1..=4).flat_map(|channels| [1, 2, 5].map(|step| (channels, step))) {
        let raster = draw(channels, SampleType::U8, |x, y, channel| {
            ((x * 89 + y * y * 31 + channel * 57) % 255 + 1) as f32
        });
        for (index, pixel) in shown(&raster, step).into_iter().enumerate() {
            let (x, y) = (index % WIDTH.div_ceil(step) * step, index / WIDTH.div_ceil(step) * step);
            let (right, below) = (x + step.min(WIDTH - x) / 2, (y + step / 2).min(HEIGHT - 1));
            let four =
                [(x, y), (right, y), (x, below), (right, below)].map(|(x, y)| raster.pixel(x, y).unwrap());
            let alpha = |samples: &Vec<f32>| if channels % 2 == 0 { samples[channels - 1] } else { 255.0 };
            let total: f32 = four.iter().map(alpha).sum();
            let mean = |colour| {
                four.iter()
                    .map(|samples| samples[if channels < 3 { 0 } else { colour }] * alpha(samples) / total)
                    .sum()
            };
            for (drawn, expected) in pixel.into_iter().zip([mean(0), mean(1), mean(2), total / 4.0]) {
                assert!(
                    (f32::from(drawn) - expected).abs() < 0.501,
                    "{channels} channels, step {step}, at ({x}, {y})"
                );
            }
        }
    }
}

#[test]
fn the_profile_is_honoured() {
    // sRGB's red has these values in Display P3.
    let mut raster = draw(3, SampleType::U8, |_, _, channel| [234.0, 51.0, 35.0][channel]);
    raster.metadata.icc = ColorProfile::new_display_p3().encode().unwrap();
    let [red, green, blue, _] = shown(&raster, 1)[0];
    assert!(red > 252 && green < 8 && blue < 8, "{red} {green} {blue}");

    let mut linear = draw(1, SampleType::U8, |_, _, _| 55.0);
    linear.metadata.icc = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    assert!(shown(&linear, 1)[0][1].abs_diff(128) <= 1);
    linear.metadata.icc.truncate(40);
    assert_eq!(shown(&linear, 1)[0], [55, 55, 55, 255]);
}
