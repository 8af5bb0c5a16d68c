//! Uncompressed TIFF, laid out as ImageJ expects: every page's samples in a row, then the directories.

use std::fmt::Write;

use super::directory::{Fields, HEADER, Value, append, tag};
use crate::raster::codec::encode::icc_of;
use crate::raster::codec::exif::Exif;
use crate::raster::codec::notes;
use crate::raster::{PixelSize, Raster, SampleType};

pub fn write(pages: &[Raster]) -> Vec<u8> {
    // Room for the directories too, since growing would copy all the samples.
    let room = |page: &Raster| {
        let metadata = &page.metadata;
        let recipe = metadata.recipe.as_ref().map_or(0, String::len);
        page.data.bytes().len() + metadata.icc.len() + metadata.exif.len() + 2 * recipe + 1024
    };
    let mut file = Vec::with_capacity(pages.iter().map(room).sum());
    file.extend(HEADER);
    pages.iter().for_each(|page| file.extend_from_slice(page.data.bytes()));

    let (mut link, mut start) = (HEADER.len() - 4, HEADER.len());
    for (index, page) in pages.iter().enumerate() {
        let mut fields = Exif::parse(&page.metadata.exif).append_children(&mut file);
        fields.extend(image_fields(page, start));
        if let Some(size) = page.metadata.pixel_size.as_ref().filter(|size| size.x > 0.0 && size.y > 0.0) {
            fields.retain(|&(tag, _)| tag != tag::DESCRIPTION);
            fields.push((tag::X_RESOLUTION, Value::ratio(1.0 / size.x)));
            fields.push((tag::Y_RESOLUTION, Value::ratio(1.0 / size.y)));
            fields.push((tag::RESOLUTION_UNIT, Value::shorts(&[1])));
            fields.extend((index == 0).then(|| (tag::DESCRIPTION, Value::text(&describe(pages, size)))));
        }
        let written = append(&mut file, fields);
        written.link_from(link, &mut file);
        (link, start) = (written.link, start + page.data.bytes().len());
    }
    file
}

fn image_fields(page: &Raster, start: usize) -> Fields {
    let layout = page.layout();
    let format = match layout.sample_type {
        SampleType::U8 | SampleType::U16 | SampleType::U32 => 1,
        SampleType::I16 | SampleType::I32 => 2,
        SampleType::F32 => 3,
    };
    let for_each_channel = |value: usize| Value::shorts(&vec![value as u16; page.channels]);
    let mut fields = vec![
        (tag::WIDTH, Value::long(page.width)),
        (tag::HEIGHT, Value::long(page.height)),
        (tag::BITS, for_each_channel(8 * layout.sample_type.bytes())),
        (tag::COMPRESSION, Value::shorts(&[1])),
        (tag::PHOTOMETRIC, Value::shorts(&[if layout.colours() == 3 { 2 } else { 1 }])),
        (tag::STRIP_OFFSETS, Value::long(start)),
        (tag::SAMPLES, Value::shorts(&[page.channels as u16])),
        (tag::ROWS_PER_STRIP, Value::long(page.height)),
        (tag::STRIP_LENGTHS, Value::long(page.data.bytes().len())),
        (tag::SAMPLE_FORMAT, for_each_channel(format)),
    ];
    let icc = icc_of(page);
    fields.extend(layout.has_alpha().then(|| (tag::EXTRA_SAMPLES, Value::shorts(&[2]))));
    fields.extend((!icc.is_empty()).then(|| (tag::ICC, Value::opaque(icc))));
    fields.extend(notes::write(page).map(|notes| (tag::NOTES, Value::text(&notes))));
    fields
}

/// ImageJ takes the unit and the slice spacing from this description.
fn describe(pages: &[Raster], size: &PixelSize) -> String {
    let mut text = String::from("ImageJ=1.11a\n");
    if pages.len() > 1 && pages.iter().all(|page| page.layout() == pages[0].layout()) {
        let _ = writeln!(text, "images={0}\nslices={0}", pages.len());
    }
    let unit = if size.unit == "µm" { "micron".into() } else { size.unit.replace(char::is_control, " ") };
    let _ = writeln!(text, "unit={unit}");
    if let Some(spacing) = size.z {
        let _ = writeln!(text, "spacing={spacing}");
    }
    text
}
