use png::{BitDepth, ColorType};
use pulselab::raster::{Raster, SampleType};

use crate::support::*;

#[test]
fn every_format_gives_the_scene() {
    for Sound { name, file, expected, tolerance } in sound_files() {
        assert_close(&decode_one(&file), &expected, tolerance, name);
    }
}

#[test]
fn data_after_the_end_is_ignored() {
    for Sound { name, file, expected, tolerance } in sound_files() {
        assert_close(&decode_one(&[&file[..], b"an appended video"].concat()), &expected, tolerance, name);
    }
}

#[test]
fn a_jpeg_may_lack_its_last_marker() {
    let file = jpeg_of(&scene(3, SampleType::U8), |_| ());
    assert_eq!(decode_one(&file[..file.len() - 2]), decode_one(&file));
}

#[test]
fn a_jpeg_may_end_in_grey() {
    let grey = draw(3, SampleType::U8, |_, _, _| 128.0);
    assert_close(&decode_one(&jpeg_of(&grey, |_| ())), &grey, 0.0, "grey");
}

#[test]
fn shallow_and_palette_pngs_are_expanded() {
    let bilevel = png_of(png_info((3, 1), ColorType::Grayscale, BitDepth::One), &[0b1010_0000]);
    assert_eq!(values(&decode_one(&bilevel)), [255.0, 0.0, 255.0]);
    let mut info = png_info((2, 1), ColorType::Indexed, BitDepth::Four);
    (info.palette, info.trns) = (Some(vec![1, 2, 3, 4, 5, 6].into()), Some(vec![9].into()));
    assert_eq!(values(&decode_one(&png_of(info, &[0x10]))), [4.0, 5.0, 6.0, 255.0, 1.0, 2.0, 3.0, 9.0]);
}

#[test]
fn each_frame_of_a_gif_is_a_page() {
    let mut file = Vec::new();
    let mut encoder = gif::Encoder::new(&mut file, 1, 1, &[10, 10, 10, 20, 20, 20]).unwrap();
    for index in [1, 0, 1] {
        encoder.write_frame(&gif::Frame::from_indexed_pixels(1, 1, [index], None)).unwrap();
    }
    drop(encoder);
    assert_eq!(
        decode(&file).unwrap().iter().map(|page| values(page)[0]).collect::<Vec<_>>(),
        [20.0, 10.0, 20.0]
    );
}

#[test]
fn every_orientation_is_applied_once() {
    // How 1 2 3 above 4 5 6 is stored under each orientation.
    let stored: [[u8; 6]; 8] = [
        [1, 2, 3, 4, 5, 6],
        [3, 2, 1, 6, 5, 4],
        [6, 5, 4, 3, 2, 1],
        [4, 5, 6, 1, 2, 3],
        [1, 4, 2, 5, 3, 6],
        [3, 6, 2, 5, 1, 4],
        [6, 3, 5, 2, 4, 1],
        [4, 1, 5, 2, 6, 3],
    ];
    let grey = |(width, height), samples: [u8; 6]| {
        let data = samples.map(|sample| sample * 40).to_vec().into();
        Raster { width, height, channels: 1, data, metadata: Default::default() }
    };
    let upright = grey((3, 2), stored[0]);
    for (orientation, samples) in (1..).zip(stored) {
        let raster = grey(if orientation < 5 { (3, 2) } else { (2, 3) }, samples);
        let exif = Ifd::default().with(274, &[orientation]).with_text(271, "A camera").file();
        let mut info = png_info(raster.layout().size(), ColorType::Grayscale, BitDepth::Eight);
        info.exif_metadata = Some(exif.clone().into());
        let files = [
            png_of(info, raster.data.bytes()),
            jpeg_of(&raster, |encoder| encoder.add_exif_metadata(&exif).unwrap()),
            Ifd::of(&raster).with(274, &[orientation]).with_text(271, "A camera").file(),
        ];
        for file in files {
            let decoded = decode_one(&file);
            assert_close(&decoded, &upright, 10.0, &format!("orientation {orientation}"));
            assert_eq!(decode_one(&encode(&decoded, pulselab::raster::codec::Format::Png).unwrap()), decoded);
        }
    }
}
