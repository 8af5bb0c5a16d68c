use pulselab::ErrorCode;
use pulselab::raster::{PixelSize, SampleType};

use crate::support::*;

fn read(image: Ifd) -> Vec<f32> {
    values(&decode_one(&image.file()))
}

/// One-pixel pages whose values count from 0.
fn counting(count: u8, description: &str) -> Vec<u8> {
    let page =
        |value| Ifd::image((1, 1), 1, 8, 1, &[value]).with_text(270, description).with_resolution(40, 13, 1);
    tiff_of((0..count).map(page).collect())
}

fn pages(file: &[u8]) -> Vec<Vec<f32>> {
    decode(file).unwrap().iter().map(values).collect()
}

fn size(x: f64, z: Option<f64>, unit: &str) -> Option<PixelSize> {
    Some(PixelSize { x, y: x, z, unit: unit.into() })
}

#[test]
fn colour_models_become_grey_or_rgb() {
    assert_eq!(read(Ifd::image((2, 1), 1, 8, 0, &[0, 55])), [255.0, 200.0]);
    assert_eq!(read(Ifd::image((3, 2), 1, 1, 0, &[0x80, 0x40])), [0.0, 255.0, 255.0, 255.0, 0.0, 255.0]);
    assert_eq!(read(Ifd::image((2, 1), 1, 1, 1, &[1]).with(266, &[2])), [255.0, 0.0]);
    let palette = [0, 1, 0, 2, 0, 3].map(|value| value * 257);
    assert_eq!(
        read(Ifd::image((2, 1), 1, 1, 3, &[0x80]).with(320, &palette)),
        [1.0, 2.0, 3.0, 0.0, 0.0, 0.0]
    );
    assert_eq!(
        read(Ifd::image((1, 1), 4, 8, 2, &[10, 20, 30, 51]).with(338, &[1])),
        [50.0, 100.0, 150.0, 51.0]
    );
    assert_eq!(read(Ifd::image((1, 1), 4, 8, 2, &[10, 20, 30, 0]).with(338, &[0])), [10.0, 20.0, 30.0]);
}

#[test]
fn unusual_depths_keep_their_units() {
    assert_eq!(read(Ifd::image((2, 1), 1, 12, 1, &[0xFF, 0xF0, 0x01])), [4095.0, 1.0]);
    assert_eq!(read(Ifd::image((1, 1), 1, 8, 1, &[0xFE]).with(339, &[2])), [-2.0]);
    assert_eq!(read(Ifd::image((1, 1), 1, 64, 1, &(-1.5_f64).to_le_bytes()).with(339, &[3])), [-1.5]);
    assert_eq!(read(Ifd::image((1, 1), 1, 64, 1, &70_000_i64.to_le_bytes()).with(339, &[2])), [70_000.0]);
}

#[test]
fn planes_of_padded_tiles_are_interleaved() {
    let tiles: Vec<u8> =
        (0..3).flat_map(|plane| (0..16 * 16).map(move |at| (plane * 50 + at / 16) as u8)).collect();
    let image =
        Ifd::image((1, 2), 3, 8, 2, &tiles).without(279).with(284, &[2]).with(322, &[16]).with(323, &[16]);
    assert_eq!(
        read(image.with(324, &[8, 264, 520]).with(325, &[256; 3])),
        [0.0, 50.0, 100.0, 1.0, 51.0, 101.0]
    );
}

#[test]
fn thumbnails_are_not_pages() {
    let (page, small) = (Ifd::of(&scene(1, SampleType::U8)), Ifd::image((3, 2), 1, 8, 1, &[0; 6]));
    let marked = page.clone().with(254, &[1]);
    for file in [
        tiff_of(vec![marked.clone(), page.clone()]),
        tiff_of(vec![page.clone(), small.clone()]),
        small.with(254, &[1]).with_child(330, page).file(),
    ] {
        assert_eq!(decode_one(&file), scene(1, SampleType::U8));
    }
}

#[test]
fn an_imagej_stack_may_have_one_directory() {
    let stack = |count| {
        let description = format!("ImageJ=1.54f\nimages={count}\n");
        Ifd::image((1, 1), 1, 8, 1, &[7, 8, 9]).with(279, &[1]).with_text(270, &description).file()
    };
    assert_eq!(pages(&stack(3)), [[7.0], [8.0], [9.0]]);
    assert_eq!(list(&stack(3000)).unwrap_err().code, ErrorCode::Damaged);
    assert_eq!(list(&stack(30_000)).unwrap_err().code, ErrorCode::TooLarge);
}

#[test]
fn the_channels_of_a_hyperstack_are_colours() {
    let file = counting(4, "ImageJ=1.54f\nimages=4\nchannels=2\nslices=2\nunit=micron\nspacing=1.5\n");
    assert_eq!(pages(&file), [[0.0, 1.0, 0.0], [2.0, 3.0, 0.0]]);
    assert_eq!(decode(&file).unwrap()[1].metadata.pixel_size, size(0.325, Some(1.5), "µm"));
    let error = list(&counting(4, "ImageJ=1.54f\nimages=4\nchannels=4\n")).unwrap_err();
    assert!(error.message.contains("4 channels"), "{error}");
}

#[test]
fn ome_gives_the_order_and_the_scale() {
    let pixels = r#"<OME><Image><Pixels DimensionOrder="XYZCT" PhysicalSizeX="0.2" PhysicalSizeZ="500"
        PhysicalSizeZUnit="nm" SizeC="3" SizeT="1" SizeZ="2">"#;
    let file = counting(6, pixels);
    assert_eq!(pages(&file), [[0.0, 2.0, 4.0], [1.0, 3.0, 5.0]]);
    assert_eq!(list(&file).unwrap()[0].pixel_size, size(0.2, Some(0.5), "µm"));
}

#[test]
fn only_a_measured_resolution_is_a_pixel_size() {
    let image = Ifd::image((1, 1), 1, 8, 1, &[0]);
    let size_of = |image: Ifd| list(&image.file()).unwrap().remove(0).pixel_size;
    for dpi in [72, 96, 300] {
        assert_eq!(size_of(image.clone().with_resolution(dpi, 1, 2)), None);
    }
    assert_eq!(size_of(image.clone().with_resolution(20_000, 1, 3)), size(0.5, None, "µm"));
    let scan = image.with_resolution(1270, 1, 2);
    assert_eq!(size_of(scan.clone()), size(0.02, None, "mm"));
    assert_eq!(size_of(scan.with_child(34665, Ifd::default().with(33434, &[1]))), None);
}
