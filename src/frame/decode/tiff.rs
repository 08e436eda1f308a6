//! The kinds of TIFF that `image` does not read, and that thermal cameras' programs write.

use std::io::{Cursor, ErrorKind};

use image::{DynamicImage, Rgb, RgbImage};
use tiff::TiffError;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::{SampleFormat, Tag};

use crate::frame::Plane;
use crate::{Error, Result};

/// Whether the file holds its directory and all its strips or tiles.
pub fn is_whole(bytes: &[u8]) -> bool {
    let mut decoder = match Decoder::new(Cursor::new(bytes)) {
        Ok(decoder) => decoder,
        Err(cause) => return !matches!(cause, TiffError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof),
    };
    [[Tag::StripOffsets, Tag::StripByteCounts], [Tag::TileOffsets, Tag::TileByteCounts]].into_iter().all(|tags| {
        let [starts, lengths] = tags.map(|tag| decoder.get_tag_u64_vec(tag).unwrap_or_default());
        starts.iter().zip(lengths).all(|(start, length)| start.saturating_add(length) <= bytes.len() as u64)
    })
}

/// For a file with a palette: a copy that calls its indices grey levels, and the palette's reds, greens and blues.
pub fn without_palette(bytes: &[u8]) -> Option<(Vec<u8>, Vec<u16>)> {
    let palette = Decoder::new(Cursor::new(bytes)).ok()?.get_tag_u16_vec(Tag::ColorMap).ok()?;
    let offset = *bytes.get(4..)?.first_chunk()?;
    // Tag 262, the photometric interpretation, as one short of value 3.
    let (directory, entry, value) = match bytes[0] {
        b'I' => (u32::from_le_bytes(offset), [6, 1, 3, 0, 1, 0, 0, 0, 3, 0], 8),
        _ => (u32::from_be_bytes(offset), [1, 6, 0, 3, 0, 0, 0, 1, 0, 3], 9),
    };
    let first = (directory as usize).checked_add(2)?;
    let index = bytes.get(first..)?.chunks_exact(12).position(|other| other.starts_with(&entry))?;
    let mut copy = bytes.to_vec();
    copy[first + 12 * index + value] = 1;
    Some((copy, palette))
}

pub fn apply_palette(indices: &DynamicImage, palette: &[u16]) -> Result<DynamicImage> {
    let (Some(indices), 768) = (indices.as_luma8(), palette.len()) else {
        return Err(Error::NotAnImage("its palette does not have 256 colours".into()));
    };
    let colour = |x, y| Rgb([0, 256, 512].map(|start| (palette[start + usize::from(indices[(x, y)][0])] >> 8) as u8));
    Ok(RgbImage::from_fn(indices.width(), indices.height(), colour).into())
}

/// The values of a file with one channel of real or signed numbers, if its size passes the check. Any other file gives
/// `None`.
pub fn numbers(bytes: &[u8], check_size: fn(usize, usize) -> Result<()>) -> Result<Option<Plane>> {
    let Ok(mut decoder) = Decoder::new(Cursor::new(bytes)) else { return Ok(None) };
    let format = decoder.get_tag_unsigned(Tag::SampleFormat).ok().and_then(SampleFormat::from_u16);
    let (Some(SampleFormat::IEEEFP | SampleFormat::Int), Ok(tiff::ColorType::Gray(16 | 32 | 64)), Ok((width, height))) =
        (format, decoder.colortype(), decoder.dimensions())
    else {
        return Ok(None);
    };
    let (width, height) = (width as usize, height as usize);
    check_size(width, height)?;
    if !is_whole(bytes) {
        return Err(Error::CutOff);
    }
    let values = match decoder.read_image().map_err(|cause| Error::NotAnImage(cause.to_string()))? {
        DecodingResult::F32(values) => values,
        DecodingResult::F64(values) => values.into_iter().map(|value| value as f32).collect(),
        DecodingResult::I16(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::I32(values) => values.into_iter().map(|value| value as f32).collect(),
        _ => return Ok(None),
    };
    Ok((values.len() == width * height).then(|| Plane::from_values(width, height, values)))
}
