//! The attributes that come before the pixels.

use std::collections::BTreeMap;
use std::io::Cursor;

use dicom_core::Tag;
use dicom_dictionary_std::tags;
use dicom_encoding::transfer_syntax::{AdapterFreeTransferSyntax, Codec, Endianness};
use dicom_parser::StatefulDecode;
use dicom_parser::dataset::LazyDataToken;
use dicom_parser::dataset::lazy_read::LazyDataSetReader;

use crate::{Refusal, damaged};

const PREAMBLE_BYTES: usize = 132;
const IMPLICIT: &str = "1.2.840.10008.1.2";
const EXPLICIT: &str = "1.2.840.10008.1.2.1";
const BIG_ENDIAN: &str = "1.2.840.10008.1.2.2";
const DEFLATED: &str = "1.2.840.10008.1.2.1.99";

#[derive(Default)]
pub struct Attributes<'a> {
    /// The transfer syntax.
    pub syntax: String,
    pub big_endian: bool,
    /// By the frame that they belong to, if not to all.
    values: BTreeMap<(Option<usize>, Tag), &'a [u8]>,
    /// Whether the pixel data is stored as 16-bit words, whatever its samples are.
    pub in_words: bool,
    /// Where the pixel data starts, and its length unless it is in fragments.
    pub pixels: (u64, Option<u32>),
}

impl<'a> Attributes<'a> {
    pub fn parse(head: &'a [u8]) -> Result<Self, Refusal> {
        let mut attributes = Self::default();
        let mut start = 0;
        if head.get(PREAMBLE_BYTES - 4..PREAMBLE_BYTES) == Some(b"DICM") {
            start = attributes.read_file_meta(head)?;
        }
        // Some files are not encoded as they say, or do not say. An explicit element names its type.
        let first = head.get(start..start + 6).ok_or(Refusal::CutShort)?;
        let is_explicit = first[4..].iter().all(u8::is_ascii_uppercase);
        attributes.syntax = match &attributes.text(None, tags::TRANSFER_SYNTAX_UID)[..] {
            DEFLATED => return Err(Refusal::Unsupported("A deflated DICOM file".into())),
            "" | IMPLICIT | EXPLICIT => String::new(),
            BIG_ENDIAN => {
                attributes.big_endian = true;
                String::new()
            }
            compressed => compressed.into(),
        };
        attributes.read_data_set(head, start, is_explicit)?;
        Ok(attributes)
    }

    /// Reads group 2, and gives where it ends.
    fn read_file_meta(&mut self, head: &'a [u8]) -> Result<usize, Refusal> {
        let mut reader = reader(head, PREAMBLE_BYTES, true, false)?;
        let mut end = PREAMBLE_BYTES;
        while head.get(end..end + 2) == Some(&[2, 0]) {
            reader.advance().ok_or(Refusal::CutShort)?.map_err(|_| Refusal::CutShort)?;
            let Some(Ok(LazyDataToken::LazyValue { header, decoder })) = reader.advance() else {
                return Err(damaged("its first group holds a sequence"));
            };
            self.values.insert((None, header.tag), take(head, decoder, header.len.0)?);
            end = decoder.position() as usize;
        }
        Ok(end)
    }

    fn read_data_set(&mut self, head: &'a [u8], start: usize, is_explicit: bool) -> Result<(), Refusal> {
        let mut reader = reader(head, start, is_explicit, self.big_endian)?;
        // The open sequences, by their tags, and items, as `None`.
        let mut open: Vec<Option<Tag>> = Vec::new();
        let mut frames = 0;
        while let Some(token) = reader.advance() {
            let in_frames = open.first() == Some(&Some(tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE));
            match token.map_err(|_| Refusal::CutShort)? {
                LazyDataToken::ElementHeader(header) if header.tag == tags::PIXEL_DATA && open.is_empty() => {
                    self.in_words = header.vr.to_bytes() == *b"OW";
                    self.pixels = (reader.into_decoder().position(), Some(header.len.0));
                    return Ok(());
                }
                LazyDataToken::PixelSequenceStart if open.is_empty() => {
                    self.pixels = (reader.into_decoder().position(), None);
                    return Ok(());
                }
                LazyDataToken::PixelSequenceStart => open.push(Some(tags::PIXEL_DATA)),
                LazyDataToken::SequenceStart { tag, .. } => open.push(Some(tag)),
                LazyDataToken::ItemStart { .. } => {
                    frames += usize::from(in_frames && open.len() == 1);
                    open.push(None);
                }
                LazyDataToken::ItemEnd if open.pop() != Some(None) => {
                    return Err(damaged("an item ends twice"));
                }
                LazyDataToken::SequenceEnd if open.pop().flatten().is_none() => {
                    return Err(damaged("a sequence ends twice"));
                }
                LazyDataToken::LazyValue { header, decoder } => {
                    let value = take(head, decoder, header.len.0)?;
                    // Other sequences describe other images, such as an icon.
                    let is_shared = open.first() == Some(&Some(tags::SHARED_FUNCTIONAL_GROUPS_SEQUENCE));
                    let is_private = open.iter().flatten().any(|tag| tag.group() % 2 == 1);
                    if (open.is_empty() || is_shared || in_frames) && !is_private {
                        self.values.insert((in_frames.then(|| frames - 1), header.tag), value);
                    }
                }
                LazyDataToken::LazyItemValue { len, decoder } => drop(take(head, decoder, len)?),
                _ => {}
            }
        }
        Err(if self.bytes(None, tags::ROWS).is_empty() { Refusal::NoImage } else { Refusal::CutShort })
    }

    /// A frame's own value, or else the file's. Empty if there is neither.
    pub fn bytes(&self, frame: Option<usize>, tag: Tag) -> &'a [u8] {
        self.values.get(&(frame, tag)).or(self.values.get(&(None, tag))).copied().unwrap_or_default()
    }

    pub fn has_own(&self, frame: usize, tag: Tag) -> bool {
        self.values.contains_key(&(Some(frame), tag))
    }

    pub fn text(&self, frame: Option<usize>, tag: Tag) -> String {
        String::from_utf8_lossy(self.bytes(frame, tag)).trim_matches([' ', '\0']).into()
    }

    /// Exactly `N` finite numbers, written as text.
    pub fn numbers<const N: usize>(&self, frame: Option<usize>, tag: Tag) -> Option<[f64; N]> {
        let parse = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.abs() < 1e30);
        self.text(frame, tag).split('\\').map(parse).collect::<Option<Vec<f64>>>()?.try_into().ok()
    }

    pub fn words(&self, tag: Tag) -> Vec<u16> {
        let decode = if self.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        self.bytes(None, tag).as_chunks().0.iter().map(|&word| decode(word)).collect()
    }

    pub fn word(&self, tag: Tag) -> Option<u16> {
        self.words(tag).first().copied()
    }
}

fn reader(
    head: &[u8],
    start: usize,
    is_explicit: bool,
    big_endian: bool,
) -> Result<LazyDataSetReader<impl StatefulDecode>, Refusal> {
    let order = if big_endian { Endianness::Big } else { Endianness::Little };
    let syntax = AdapterFreeTransferSyntax::new("", "", order, is_explicit, Codec::None).erased();
    let mut stream = Cursor::new(head);
    stream.set_position(start as u64);
    LazyDataSetReader::new_with_ts(stream, &syntax).map_err(damaged)
}

/// Borrows the value that comes next, so that a false length allocates nothing.
fn take<'a>(head: &'a [u8], decoder: &mut impl StatefulDecode, length: u32) -> Result<&'a [u8], Refusal> {
    let rest = head.get(decoder.position() as usize..).ok_or(Refusal::CutShort)?;
    let value = rest.get(..length as usize).ok_or(Refusal::CutShort)?;
    decoder.skip_bytes(length).map_err(damaged)?;
    Ok(value)
}
