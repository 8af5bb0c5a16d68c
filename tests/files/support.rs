//! Images, and files of them that are written without the crate's own encoders.

use std::io::Cursor;

use image::{ExtendedColorType, ImageFormat};
use pulselab::raster::codec::{self, EncodeOptions, Format};
use pulselab::raster::{Frame, Layout, Raster, SampleType, Source, frames};
use pulselab::{Result, block_on};
use tiff::encoder::{Compression, Predictor, TiffEncoder, colortype};

pub const WIDTH: usize = 37;
pub const HEIGHT: usize = 23;

/// A raster whose samples are `value(x, y, channel)`.
pub fn draw(channels: usize, sample_type: SampleType, value: impl Fn(usize, usize, usize) -> f32) -> Raster {
    let mut raster = Raster::zeros(Layout { width: WIDTH, height: HEIGHT, channels, sample_type });
    let sample = |index: usize| value(index / channels % WIDTH, index / channels / WIDTH, index % channels);
    raster.write(0, 0, &(0..WIDTH * HEIGHT * channels).map(sample).collect::<Vec<_>>());
    raster
}

/// Smooth, so that it survives JPEG, and different under every turn and flip.
pub fn scene(channels: usize, sample_type: SampleType) -> Raster {
    draw(channels, sample_type, |x, y, channel| (10 + 4 * x + 2 * y + 12 * channel) as f32)
}

pub fn values(raster: &Raster) -> Vec<f32> {
    let mut values = vec![0.0; raster.width * raster.height * raster.channels];
    raster.read(0, 0, &mut values);
    values
}

pub fn list(file: &[u8]) -> Result<Vec<Frame>> {
    block_on(frames(&[Source::from_file("file", file.to_vec())]))
}

pub fn decode(file: &[u8]) -> Result<Vec<Raster>> {
    list(file)?.iter().map(|frame| block_on(frame.read())).collect()
}

#[track_caller]
pub fn decode_one(file: &[u8]) -> Raster {
    let [page] = decode(file).unwrap().try_into().expect("one page");
    page
}

pub fn encode(raster: &Raster, format: Format) -> Result<Vec<u8>> {
    codec::encode(std::slice::from_ref(raster), &EncodeOptions { format, quality: None })
}

#[track_caller]
pub fn assert_close(actual: &Raster, expected: &Raster, tolerance: f32, name: &str) {
    assert_eq!(actual.layout(), expected.layout(), "{name}");
    let error = values(actual).iter().zip(values(expected)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(error <= tolerance, "{name} is off by {error}");
}

/// A TIFF directory whose values are all 32-bit numbers or text.
#[derive(Clone, Default)]
pub struct Ifd {
    tags: Vec<(u16, u16, Vec<u8>)>,
    pixels: Vec<u8>,
    child: Option<(u16, Box<Ifd>)>,
}

impl Ifd {
    /// An uncompressed image in one strip.
    pub fn image(
        size: (usize, usize),
        samples: usize,
        bits: usize,
        photometric: usize,
        pixels: &[u8],
    ) -> Self {
        let tags = [
            (256, size.0),
            (257, size.1),
            (258, bits),
            (262, photometric),
            (277, samples),
            (279, pixels.len()),
        ];
        let image = Self { pixels: pixels.into(), ..Self::default() };
        tags.into_iter().fold(image, |image, (tag, value)| image.with(tag, &[value as u32]))
    }

    pub fn of(raster: &Raster) -> Self {
        let (layout, photometric) = (raster.layout(), if raster.channels < 3 { 1 } else { 2 });
        Self::image(
            layout.size(),
            raster.channels,
            8 * layout.sample_type.bytes(),
            photometric,
            raster.data.bytes(),
        )
    }

    pub fn without(mut self, tag: u16) -> Self {
        self.tags.retain(|entry| entry.0 != tag);
        self
    }

    fn set(mut self, tag: u16, kind: u16, bytes: &[u8]) -> Self {
        self = self.without(tag);
        self.tags.push((tag, kind, bytes.into()));
        self
    }

    pub fn with(self, tag: u16, values: &[u32]) -> Self {
        self.set(tag, 4, bytemuck::cast_slice(values))
    }

    pub fn with_text(self, tag: u16, text: &str) -> Self {
        self.set(tag, 2, &[text.as_bytes(), &[0]].concat())
    }

    pub fn with_resolution(self, numerator: u32, denominator: u32, unit: u32) -> Self {
        let ratio = [numerator, denominator].map(u32::to_le_bytes).concat();
        self.set(282, 5, &ratio).set(283, 5, &ratio).with(296, &[unit])
    }

    pub fn with_child(self, tag: u16, child: Ifd) -> Self {
        Self { child: Some((tag, Box::new(child))), ..self }
    }

    fn append(mut self, file: &mut Vec<u8>, next: u32) -> u32 {
        if let Some((tag, child)) = self.child.take() {
            self = self.with(tag, &[child.append(file, 0)]);
        }
        let start = file.len() as u32;
        file.extend(&self.pixels);
        if !self.pixels.is_empty() && !self.tags.iter().any(|entry| entry.0 == 324) {
            self = self.with(273, &[start]);
        }
        self.tags.sort();
        let mut table = (self.tags.len() as u16).to_le_bytes().to_vec();
        for (tag, kind, mut bytes) in self.tags {
            let count = bytes.len() / [1, 1, 1, 2, 4, 8][usize::from(kind)];
            table.extend(
                [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes()].concat(),
            );
            if bytes.len() > 4 {
                let at = file.len() as u32;
                file.extend(std::mem::replace(&mut bytes, at.to_le_bytes().into()));
            }
            bytes.resize(4, 0);
            table.extend(bytes);
        }
        let at = file.len() as u32;
        file.extend([&table[..], &next.to_le_bytes()].concat());
        at
    }

    pub fn file(self) -> Vec<u8> {
        tiff_of(vec![self])
    }
}

/// The last page's samples come first in the file, at offset 8.
pub fn tiff_of(pages: Vec<Ifd>) -> Vec<u8> {
    let mut file = b"II*\0\0\0\0\0".to_vec();
    let first = pages.into_iter().rfold(0, |next, page| page.append(&mut file, next));
    file[4..8].copy_from_slice(&first.to_le_bytes());
    file
}

pub fn jpeg_of(raster: &Raster, adjust: impl FnOnce(&mut jpeg_encoder::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    use jpeg_encoder::ColorType::{Cmyk, CmykAsYcck, Luma, Rgb};
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 95);
    adjust(&mut encoder);
    let colour = if encoder.progressive_scans().is_some() { CmykAsYcck } else { Cmyk };
    let colour = [Luma, Luma, Rgb, colour][raster.channels - 1];
    encoder.encode(raster.data.bytes(), raster.width as u16, raster.height as u16, colour).unwrap();
    file
}

pub fn png_of(info: png::Info, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    png::Encoder::with_info(&mut file, info)
        .unwrap()
        .write_header()
        .unwrap()
        .write_image_data(samples)
        .unwrap();
    file
}

pub fn png_info(size: (usize, usize), colour: png::ColorType, depth: png::BitDepth) -> png::Info<'static> {
    let mut info = png::Info::with_size(size.0 as u32, size.1 as u32);
    (info.color_type, info.bit_depth) = (colour, depth);
    info
}

pub struct Sound {
    pub name: &'static str,
    pub file: Vec<u8>,
    pub expected: Raster,
    pub tolerance: f32,
}

/// The scene in every format.
pub fn sound_files() -> Vec<Sound> {
    let (rgb, deep) = (scene(3, SampleType::U8), scene(1, SampleType::U16));
    let (width, height) = (WIDTH as u32, HEIGHT as u32);
    let by_image_crate = |format, raster: &Raster, colour| {
        let mut file = Cursor::new(Vec::new());
        image::write_buffer_with_format(&mut file, raster.data.bytes(), width, height, colour, format)
            .unwrap();
        file.into_inner()
    };
    let compressed = |compression, predictor| {
        let mut file = Cursor::new(Vec::new());
        let mut encoder =
            TiffEncoder::new_big(&mut file).unwrap().with_compression(compression).with_predictor(predictor);
        encoder.write_image::<colortype::RGB8>(width, height, rgb.data.bytes()).unwrap();
        file.into_inner()
    };
    let big_endian: Vec<u8> = values(&deep).iter().flat_map(|&value| (value as u16).to_be_bytes()).collect();
    let stripes = draw(
        4,
        SampleType::U8,
        |x, _, channel| if channel == 3 { 255.0 } else { (x * (channel + 1)) as f32 },
    );
    let inks = draw(
        4,
        SampleType::U8,
        |x, y, ink| if ink == 3 { 0.0 } else { (245 - 4 * x - 2 * y - 12 * ink) as f32 },
    );
    let jpeg_strip = Ifd::image((WIDTH, HEIGHT), 3, 8, 6, &jpeg_of(&rgb, |_| ())).with(259, &[7]);
    let stray_bytes = [&jpeg_of(&rgb, |_| ())[..20], &[0, 0, 7], &jpeg_of(&rgb, |_| ())[20..]].concat();

    let sound = |name, file, expected: &Raster, tolerance| Sound {
        name,
        file,
        expected: expected.clone(),
        tolerance,
    };
    let (size, grey) = ((WIDTH, HEIGHT), png::ColorType::Grayscale);
    vec![
        sound(
            "PNG",
            png_of(png_info(size, png::ColorType::Rgb, png::BitDepth::Eight), rgb.data.bytes()),
            &rgb,
            0.0,
        ),
        sound("16-bit PNG", png_of(png_info(size, grey, png::BitDepth::Sixteen), &big_endian), &deep, 0.0),
        sound("JPEG", jpeg_of(&rgb, |_| ()), &rgb, 6.0),
        sound("JPEG with stray bytes", stray_bytes, &rgb, 6.0),
        sound("progressive JPEG", jpeg_of(&rgb, |encoder| encoder.set_progressive(true)), &rgb, 6.0),
        sound("CMYK JPEG", jpeg_of(&inks, |_| ()), &rgb, 6.0),
        sound("YCCK JPEG", jpeg_of(&inks, |encoder| encoder.set_progressive(true)), &rgb, 8.0),
        sound("TIFF", Ifd::of(&deep).file(), &deep, 0.0),
        sound("CMYK TIFF", Ifd::of(&inks).with(262, &[5]).file(), &rgb, 0.0),
        sound("LZW BigTIFF", compressed(Compression::Lzw, Predictor::Horizontal), &rgb, 0.0),
        sound(
            "Deflate BigTIFF",
            compressed(Compression::Deflate(Default::default()), Predictor::None),
            &rgb,
            0.0,
        ),
        sound("PackBits BigTIFF", compressed(Compression::Packbits, Predictor::None), &rgb, 0.0),
        sound("JPEG TIFF", jpeg_strip.file(), &rgb, 6.0),
        sound("BMP", by_image_crate(ImageFormat::Bmp, &rgb, ExtendedColorType::Rgb8), &rgb, 0.0),
        sound("WebP", by_image_crate(ImageFormat::WebP, &rgb, ExtendedColorType::Rgb8), &rgb, 0.0),
        sound("GIF", by_image_crate(ImageFormat::Gif, &stripes, ExtendedColorType::Rgba8), &stripes, 0.0),
        sound("PAM", by_image_crate(ImageFormat::Pnm, &rgb, ExtendedColorType::Rgb8), &rgb, 0.0),
        sound(
            "12-bit PGM",
            [format!("P5 {WIDTH} {HEIGHT} 4095\n").as_bytes(), &big_endian].concat(),
            &deep,
            0.0,
        ),
    ]
}
