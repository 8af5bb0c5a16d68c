use pulselab::raster::codec::Format;
use pulselab::raster::{Picture, SampleType, display::Region};
use pulselab::{ErrorCode, block_on};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::*;

#[track_caller]
fn assert_refused(file: &[u8], code: ErrorCode, words: &str) {
    let error = list(file).expect_err("the file is refused from its header");
    assert!(
        error.code == code && error.message.starts_with("file: ") && error.message.contains(words),
        "{error:?}"
    );
}

#[test]
fn what_is_no_image_is_told_apart() {
    assert_refused(b"", ErrorCode::NotAnImage, "empty");
    for text in
        [&b"notes"[..], b"BMI of each mouse, by week", b"\0\0\0\x01Bud1", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"]
    {
        assert_refused(text, ErrorCode::NotAnImage, "not an image");
    }
    assert_refused(b"8BPS\0\x01", ErrorCode::Unsupported, "Photoshop");
}

#[test]
fn camera_raw_is_never_read_as_its_thumbnail() {
    let thumbnail = Ifd::of(&scene(3, SampleType::U8)).with(254, &[1]);
    let nikon = thumbnail.clone().with_child(330, Ifd::image((2, 2), 1, 16, 32803, &[0; 8])).file();
    let dng = thumbnail.with(50706, &[1]).file();
    let others: [&[u8]; 5] = [
        b"II*\0\x10\0\0\0CR\x02\0",
        b"\0\0\0\x18ftypcrx \0\0\0\x01",
        b"FUJIFILMCCD-RAW 0201",
        b"IIRO\x08",
        b"IIU\0\x18",
    ];
    for file in others.into_iter().chain([&nikon[..], &dng]) {
        assert_refused(file, ErrorCode::Unsupported, "export it as TIFF");
    }
}

#[test]
fn oversized_files_are_refused_from_their_headers() {
    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, 100_000, 100_000).write_header().unwrap());
    let mut jpeg = jpeg_of(&scene(3, SampleType::U8), |_| ());
    let frame = jpeg.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xF0);
    let tiff = Ifd::image((100_000, 100_000), 1, 8, 1, &[0]).file();
    let gif = b"GIF89a\xFF\xFF\xFF\xFF\0\0\0\x2C\0\0\0\0\x01\0\x01\0\x80\0\0\0\0\0\0\x02\x02\x44\x01\0\x3B";
    for file in [&png[..], &jpeg, &tiff, b"P5 100000 100000 255\n", gif] {
        assert_refused(file, ErrorCode::TooLarge, "too large");
    }
    assert_refused(
        &Ifd::image((8000, 8000), 4, 64, 2, &[0]).with(339, &[3]).file(),
        ErrorCode::TooLarge,
        "MiB",
    );
    assert_refused(&tiff_of(vec![Ifd::image((1, 1), 1, 8, 1, &[0]); 10_001]), ErrorCode::TooLarge, "pages");
}

#[test]
fn a_tiff_that_links_to_itself_ends() {
    let mut file = Ifd::of(&scene(1, SampleType::U8)).file();
    let end = file.len();
    file.copy_within(4..8, end - 4);
    assert_eq!(decode_one(&file), scene(1, SampleType::U8));
}

#[test]
fn a_jpeg_with_a_hole_is_not_painted_grey() {
    let file = jpeg_of(&draw(3, SampleType::U8, |x, y, _| (x * y * 31 % 256) as f32), |_| ());
    let holed = [&file[..file.len() / 2], &file[file.len() - 2..]].concat();
    assert_eq!(decode(&holed).unwrap_err().code, ErrorCode::Damaged);
}

#[test]
fn a_cut_file_is_refused_unless_its_pixels_are_whole() {
    for Sound { name, file, expected, tolerance } in sound_files() {
        for length in (0..file.len()).filter(|length| length % 7 == 0 || file.len() - length < 20) {
            match decode(&file[..length]) {
                Ok(pages) => {
                    assert_close(&pages[0], &expected, tolerance, &format!("{name}, cut to {length}"))
                }
                Err(error) => assert!(
                    matches!(error.code, ErrorCode::Damaged | ErrorCode::NotAnImage),
                    "{name}: {error}"
                ),
            }
        }
    }
}

#[test]
fn a_corrupt_file_gives_an_error_or_an_image() {
    let mut annotated = scene(3, SampleType::U8);
    annotated.metadata.icc = moxcms::ColorProfile::new_adobe_rgb().encode().unwrap();
    annotated.metadata.exif =
        Ifd::default().with_child(34665, Ifd::default().with_text(42036, "A lens")).file();
    let mut files: Vec<_> = sound_files().into_iter().map(|sound| sound.file).collect();
    files.extend([Format::Png, Format::Jpeg, Format::Tiff].map(|format| encode(&annotated, format).unwrap()));

    let rounds = std::env::var("CORRUPTION_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap());
    let mut random = Pcg32::seed_from_u64(3);
    for file in files {
        for round in 0..rounds {
            let mut corrupt = file.clone();
            for _ in 0..=round % 4 {
                // Headers and directories are at the two ends.
                let depth = random.random_range(0..file.len().min([100, 300, 3000][round % 3]));
                let at = if random.random() { depth } else { file.len() - 1 - depth };
                corrupt[at] =
                    [random.random(), random.random_range(0..20), 0, 255][random.random_range(0..4)];
            }
            let frames = list(&corrupt).unwrap_or_default();
            for frame in frames.iter().filter(|frame| frame.layout.width * frame.layout.height < 1 << 18) {
                if let Ok(raster) = block_on(frame.read()) {
                    assert_eq!(
                        values(&raster).len() * frame.layout.sample_type.bytes(),
                        raster.data.bytes().len()
                    );
                    Picture::from(raster).view(&Region::whole((1, 1))).unwrap();
                }
            }
        }
    }
}
