//! The part of EXIF that stays true of a new image: who took it, when, where and how.

use std::io::Cursor;

use super::orientation::Orientation;
use super::tiff::directory::{Container, Directory, Fields, HEADER, Value, append, tag};
use crate::Result;

/// Description, make, model, date, artist and copyright.
const MAIN_TAGS: [u16; 6] = [tag::DESCRIPTION, 271, 272, 306, 315, 33432];
/// The maker's notes and the interoperability directory hold offsets, which break when they move,
/// and the notes may hide a preview. The others are the width and the height.
const STALE_TAGS: [u16; 4] = [37500, 40965, 40962, 40963];

#[derive(Default)]
pub struct Exif {
    /// As read. What is written is always upright.
    pub orientation: Orientation,
    pub main: Fields,
    /// The camera's and the GPS directories, by the tags that point to them.
    children: Vec<(u16, Fields)>,
}

impl Exif {
    /// A corrupt block counts as none: the pixels are sound without it.
    pub fn parse(block: &[u8]) -> Self {
        let block = block.strip_prefix(b"Exif\0\0").unwrap_or(block);
        let parse = || -> Result<Self> {
            let mut container = Container::open(Box::new(Cursor::new(block)), block.len() as u64)?;
            let directory = container.directory(container.first)?;
            Ok(Self::of(&mut container, &directory))
        };
        parse().unwrap_or_default()
    }

    pub fn of(container: &mut Container, directory: &Directory) -> Self {
        let mut children = Vec::new();
        for pointer in [tag::EXIF, tag::GPS] {
            if let Some(Ok(child)) = container.number(directory, pointer).map(|at| container.directory(at)) {
                children.push((pointer, container.fields(&child, &|tag| !STALE_TAGS.contains(&tag))));
            }
        }
        Self {
            orientation: Orientation(container.number(directory, tag::ORIENTATION).unwrap_or(1)),
            main: container.fields(directory, &|tag| MAIN_TAGS.contains(&tag)),
            children,
        }
    }

    /// Appends the child directories to a file, and gives the fields for its main one.
    pub fn append_children(&self, file: &mut Vec<u8>) -> Fields {
        let mut fields = self.main.clone();
        for (pointer, child) in self.children.iter().filter(|(_, child)| !child.is_empty()) {
            fields.push((*pointer, Value::long(append(file, child.clone()).start)));
        }
        fields
    }

    /// The block as PNG and JPEG hold it. Empty if there is nothing to say.
    pub fn to_block(&self) -> Vec<u8> {
        let mut block = HEADER.to_vec();
        let mut fields = self.append_children(&mut block);
        if fields.is_empty() {
            return Vec::new();
        }
        fields.push((tag::ORIENTATION, Value::shorts(&[1])));
        append(&mut block, fields).link_from(4, &mut block);
        block
    }
}
