//! What ImageJ and OME say of a file in its description: its channels, slices and scale.

use super::Address;
use super::directory::{Container, Directory, tag};
use crate::raster::codec::{Page, Place};
use crate::raster::{Layout, PixelSize};
use crate::{Error, ErrorCode, Result};

/// Resolutions that programs and cameras write by default, whatever the image shows.
const NOMINAL_DPI: [f64; 12] = [1.0, 2.54, 25.4, 72.0, 96.0, 100.0, 144.0, 150.0, 180.0, 240.0, 300.0, 350.0];

#[derive(Default)]
pub struct Stack {
    /// How many images ImageJ wrote.
    pub images: Option<u64>,
    channels: usize,
    /// How many images apart the channels of one slice are.
    channel_stride: usize,
    unit: Option<String>,
    /// OME's pixel size. ImageJ's is in the resolution tags.
    size: Option<(f64, f64)>,
    spacing: Option<f64>,
}

pub fn too_many_channels(count: usize) -> Error {
    let message = format!(
        "The file has {count} channels, and up to 3 are read. Split them, as with ImageJ's Image > Color > Split Channels."
    );
    Error::new(ErrorCode::Unsupported, message)
}

fn positive(text: Option<&str>) -> Option<f64> {
    text?.trim().parse().ok().filter(|&value: &f64| value > 0.0 && value.is_finite())
}

fn count(text: Option<&str>) -> usize {
    positive(text).map_or(1, |count| (count as usize).max(1))
}

fn unit_name(name: &str) -> Option<String> {
    match name.trim() {
        "" | "pixel" | "pixels" => None,
        "um" | "micron" | "microns" | "\\u00B5m" | "\\u00b5m" | "&#181;m" | "μm" | "\u{FFFD}m" => {
            Some("µm".into())
        }
        name => Some(name.into()),
    }
}

/// The length of a unit in metres.
fn metres(unit: &str) -> Option<f64> {
    let units = [("nm", 1e-9), ("µm", 1e-6), ("mm", 1e-3), ("cm", 1e-2), ("m", 1.0)];
    units.iter().find(|(name, _)| *name == unit).map(|&(_, length)| length)
}

/// A length in the unit of the pixel's width.
fn in_unit(length: f64, from: Option<String>, to: Option<&str>) -> Option<f64> {
    match from {
        Some(from) if Some(&from[..]) != to => Some(length * metres(&from)? / metres(to?)?),
        _ => Some(length),
    }
}

/// Rounds to the seven digits that a resolution tag is good for, so that 0.325 reads as 0.325.
fn tidy(length: f64) -> f64 {
    format!("{length:.6e}").parse().unwrap_or(length)
}

impl Stack {
    pub fn described_by(description: &str) -> Self {
        if description.starts_with("ImageJ=") {
            Self::imagej(description)
        } else if description.contains("<OME") {
            Self::ome(description).unwrap_or_default()
        } else {
            Self::default()
        }
    }

    fn imagej(description: &str) -> Self {
        let field =
            |key: &str| description.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
        let unit = field("unit").and_then(unit_name);
        // ImageJ leaves out a spacing of 1, but also writes none for a stack that is no volume.
        let spacing = positive(field("spacing").map(|text| text.trim_start_matches('-')))
            .filter(|_| count(field("frames")) == 1)
            .and_then(|spacing| in_unit(spacing, field("zunit").and_then(unit_name), unit.as_deref()));
        let images = positive(field("images")).map(|images| (images as u64).max(1));
        Self { images, channels: count(field("channels")), channel_stride: 1, unit, size: None, spacing }
    }

    fn ome(description: &str) -> Option<Self> {
        let element = description.split_once("Pixels ")?.1.split_once('>')?.0.replace('\'', "\"");
        let field = |key: &str| element.split_once(&format!("{key}=\""))?.1.split('"').next();
        let is_attribute = |text: &str| text.ends_with(char::is_whitespace) || text.is_empty();
        let size = |axis: char| {
            let key = format!("Size{axis}=\"");
            let (at, _) = element.match_indices(&key).find(|&(at, _)| is_attribute(&element[..at]))?;
            element[at + key.len()..].split('"').next()
        };
        let unit_of = |axis: char| unit_name(field(&format!("PhysicalSize{axis}Unit")).unwrap_or("µm"));
        let unit = unit_of('X');
        let length =
            |axis| in_unit(positive(field(&format!("PhysicalSize{axis}")))?, unit_of(axis), unit.as_deref());
        let faster_axes = field("DimensionOrder")?.chars().skip(2).take_while(|&axis| axis != 'C');
        Some(Self {
            images: None,
            channels: count(size('C')),
            channel_stride: faster_axes
                .fold(1, |stride: usize, axis| stride.saturating_mul(count(size(axis)))),
            size: length('X').map(|x| (x, length('Y').unwrap_or(x))),
            spacing: length('Z').filter(|_| count(size('T')) == 1),
            unit: length('X').and(unit.clone()),
        })
    }

    pub fn pixel_size(&self, container: &mut Container, directory: &Directory) -> Option<PixelSize> {
        let sized = |(x, y): (f64, f64), unit: &str| PixelSize {
            x: tidy(x),
            y: tidy(y),
            z: self.spacing.map(tidy),
            unit: unit.into(),
        };
        if let (Some(size), Some(unit)) = (self.size, &self.unit) {
            return Some(sized(size, unit));
        }
        let across = container.ratio(directory, tag::X_RESOLUTION)?;
        let down = container.ratio(directory, tag::Y_RESOLUTION).unwrap_or(across);
        if let Some(unit) = &self.unit {
            return Some(sized((1.0 / across, 1.0 / down), unit));
        }
        let millimetres = match container.number(directory, tag::RESOLUTION_UNIT).unwrap_or(2) {
            2 => 25.4,
            3 => 10.0,
            _ => return None,
        };
        let dpi = across * 25.4 / millimetres;
        // A camera's resolution is a size for printing. A scanner's or a microscope's is a measurement.
        let is_for_print = dpi < 2000.0 && has_lens(container, directory);
        if is_for_print || NOMINAL_DPI.iter().any(|nominal| (dpi / nominal - 1.0).abs() < 0.005) {
            return None;
        }
        let (length, unit) = if dpi > 2000.0 { (millimetres * 1000.0, "µm") } else { (millimetres, "mm") };
        Some(PixelSize { z: None, ..sized((length / across, length / down), unit) })
    }

    /// Makes one page of each slice's channels.
    pub fn merge_channels(&self, images: Vec<(Address, Page)>) -> Result<Vec<Page>> {
        let layout = images[0].1.layout;
        let group = self.channels.saturating_mul(self.channel_stride);
        // Otherwise the channels are within each image, or in other files.
        let is_split = self.channels > 1
            && layout.channels == 1
            && images.len().is_multiple_of(group)
            && images.iter().all(|(_, page)| page.layout == layout);
        if !is_split {
            let placed =
                |(address, page): (Address, Page)| Page { place: Place::Tiff(vec![address]), ..page };
            return Ok(images.into_iter().map(placed).collect());
        }
        if self.channels > 3 {
            return Err(too_many_channels(self.channels));
        }
        let merged = |first: usize| {
            let channels = (0..self.channels).map(|channel| images[first + channel * self.channel_stride].0);
            let (layout, place) = (Layout { channels: 3, ..layout }, Place::Tiff(channels.collect()));
            Page { layout, place, ..images[first].1.clone() }
        };
        Ok((0..images.len()).filter(|index| index % group < self.channel_stride).map(merged).collect())
    }
}

fn has_lens(container: &mut Container, directory: &Directory) -> bool {
    const EXPOSURE_TIME: u16 = 33434;
    const FOCAL_LENGTH: u16 = 37386;
    let camera = container.number(directory, tag::EXIF).and_then(|at| container.directory(at).ok());
    camera.is_some_and(|camera| camera.has(EXPOSURE_TIME) || camera.has(FOCAL_LENGTH))
}
