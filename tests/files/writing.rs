use std::io::Cursor;

use moxcms::ColorProfile;
use pulselab::ErrorCode;
use pulselab::raster::codec::{self, EncodeOptions, Format};
use pulselab::raster::{Metadata, PixelSize, Raster, SampleType};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::support::*;

const FORMATS: [Format; 3] = [Format::Png, Format::Tiff, Format::Jpeg];

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn tiff_holds_every_raster_and_png_the_unsigned_ones() {
    use SampleType::*;
    for sample_type in [U8, U16, I16, U32, I32, F32] {
        for channels in 1..=4 {
            let raster =
                draw(channels, sample_type, |x, y, channel| (x * 900 + channel) as f32 - y as f32 * 70.5);
            assert_eq!(decode_one(&encode(&raster, Format::Tiff).unwrap()), raster);
            if matches!(sample_type, U8 | U16) {
                assert_eq!(decode_one(&encode(&raster, Format::Png).unwrap()), raster);
            }
        }
    }
}

#[test]
fn metadata_survives_every_format() {
    let camera = Ifd::default().with_text(42036, "A lens").with_text(37500, "Maker's notes");
    let main = Ifd::default().with_text(271, "A camera").with(274, &[6]).with_child(34665, camera);
    let metadata = Metadata {
        icc: ColorProfile::new_adobe_rgb().encode().unwrap(),
        exif: tiff_of(vec![main, Ifd::image((3, 3), 1, 8, 1, b"thumbnail")]),
        pixel_size: Some(PixelSize { x: 0.1, y: 1.0 / 3.0, z: Some(7.0), unit: "µm".into() }),
        recipe: Some(format!(r#"{{"name":"细胞","strokes":[{}0]}}"#, "123,".repeat(50_000))),
    };
    let raster = Raster { metadata, ..scene(3, SampleType::U8) };
    for format in FORMATS {
        let file = encode(&raster, format).unwrap();
        assert!(!contains(&file, "thumbnail") && !contains(&file, "Maker's notes"), "{format:?}");
        let decoded = decode_one(&file);
        assert_close(&decoded, &raster, 6.0, "the pixels");
        assert!(contains(&decoded.metadata.exif, "A camera") && contains(&decoded.metadata.exif, "A lens"));
        assert!(
            Metadata { exif: raster.metadata.exif.clone(), ..decoded.metadata } == raster.metadata,
            "{format:?}"
        );
    }
}

#[test]
fn a_profile_for_other_colours_is_left_out() {
    let mut mask = scene(1, SampleType::U8);
    mask.metadata.icc = ColorProfile::new_adobe_rgb().encode().unwrap();
    for format in FORMATS {
        let file = encode(&mask, format).unwrap();
        assert!(!contains(&file, "acsp") && !contains(&file, "iCCP"));
    }
}

#[test]
fn a_stack_tells_imagej_its_scale() {
    let mut page = scene(1, SampleType::U16);
    page.metadata.pixel_size = Some(PixelSize { x: 0.25, y: 0.5, z: Some(2.5), unit: "µm".into() });
    let pages = vec![page; 3];
    let file = codec::encode(&pages, &EncodeOptions { format: Format::Tiff, quality: None }).unwrap();
    assert_eq!(decode(&file).unwrap(), pages);

    let mut decoder = Decoder::new(Cursor::new(file)).unwrap();
    let description = decoder.get_tag_ascii_string(Tag::ImageDescription).unwrap();
    assert!(
        description.starts_with("ImageJ=")
            && description.ends_with("images=3\nslices=3\nunit=micron\nspacing=2.5\n")
    );
    let resolution = decoder.get_tag_u32_vec(Tag::XResolution).unwrap();
    assert_eq!(resolution[0], 4 * resolution[1]);
    let as_png = codec::encode(&pages, &EncodeOptions { format: Format::Png, quality: None });
    assert_eq!(as_png.unwrap_err().code, ErrorCode::BadOption);
}

#[test]
fn data_that_a_format_cannot_hold_stays_visible_or_is_refused() {
    let ends = |raster: &Raster, format| {
        let values = values(&decode_one(&encode(raster, format).unwrap()));
        [values[0], values[values.len() - 1]]
    };
    let ramp = |sample_type, start: f32, step: f32| draw(1, sample_type, |x, _, _| start + step * x as f32);
    let [black, white] = ends(&ramp(SampleType::U16, 0.0, 100.0), Format::Jpeg);
    assert!(black < 4.0 && white > 251.0);
    assert_eq!(ends(&ramp(SampleType::I16, -1000.0, 50.0), Format::Png), [0.0, 65535.0]);
    assert_eq!(ends(&ramp(SampleType::F32, 20.0, 0.5), Format::Png), [0.0, 65535.0]);
    assert_eq!(ends(&ramp(SampleType::U32, 1.0, 1000.0), Format::Png), [1.0, 36001.0]);
    assert!(encode(&ramp(SampleType::U32, 1.0, 2000.0), Format::Png).unwrap_err().message.contains("TIFF"));
    assert_eq!(ends(&draw(2, SampleType::U8, |_, _, _| 0.0), Format::Jpeg), [255.0, 255.0]);
}
