//! An image file's bytes to a picture, and a picture to a file's.

pub(super) mod jpeg;
pub(super) mod tiff;

use std::io::{Cursor, ErrorKind};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage};

use super::luma;
use crate::{Error, Result};

/// Above the largest phone sensors in ordinary use (108 megapixels).
const MAX_PIXELS: u64 = 120_000_000;

/// A PNG file. Choosing each row's filter is slow, and gains little on a camera's noise.
pub fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Up);
    picture.into().write_with_encoder(encoder).expect("writing to memory cannot fail");
    file
}

/// Decodes at the file's own depth and applies its EXIF orientation.
pub(super) fn decode_upright(bytes: &[u8]) -> Result<DynamicImage> {
    let format = format_of(bytes)?;
    if format == ImageFormat::Tiff
        && let Some((indices, palette)) = tiff::without_palette(bytes)
    {
        return tiff::apply_palette(&decode_as(&indices, format)?, &palette);
    }
    decode_as(bytes, format)
}

fn decode_as(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage> {
    let mut decoder = open(bytes, format)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels > MAX_PIXELS {
        return Err(Error::TooLarge(pixels.div_ceil(1_000_000)));
    }
    if !is_whole(bytes, format) {
        return Err(Error::CutOff);
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    match (&mut image, orientation) {
        (DynamicImage::ImageRgb8(pixels), Orientation::Rotate90 | Orientation::Rotate270) => {
            *pixels = quarter_turned(pixels, orientation == Orientation::Rotate90);
        }
        _ => image.apply_orientation(orientation),
    }
    Ok(image)
}

/// A phone's portrait. `image` writes a column at a time, which misses the cache and takes as long as decoding did.
fn quarter_turned(image: &RgbImage, clockwise: bool) -> RgbImage {
    /// Rows that are read side by side.
    const BAND: usize = 64;

    let (width, height) = (image.width() as usize, image.height() as usize);
    let mut turned = RgbImage::new(image.height(), image.width());
    let (from, to) = (image.as_chunks::<3>().0, turned.as_chunks_mut::<3>().0);
    for top in (0..height).step_by(BAND) {
        for x in 0..width {
            for y in top..height.min(top + BAND) {
                let (column, row) = if clockwise { (height - 1 - y, x) } else { (y, width - 1 - x) };
                to[row * height + column] = from[y * width + x];
            }
        }
    }
    turned
}

/// Reads the header alone.
pub(super) fn open(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    // Four channels of 16 bits, and room for the decoder's own buffers.
    limits.max_alloc = Some(9 * MAX_PIXELS);
    reader.limits(limits);
    reader.into_decoder().map_err(|cause| if is_whole(bytes, format) { unreadable(cause) } else { Error::CutOff })
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    /// The brands of HEIF, the container that HEIC and AVIF share.
    const BRANDS: [&[u8]; 10] =
        [b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1", b"avif", b"avis"];

    if bytes.get(4..8) == Some(b"ftyp") && bytes.get(8..12).is_some_and(|brand| BRANDS.contains(&brand)) {
        return Err(Error::Heic);
    }
    match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => Ok(format),
        Ok(ImageFormat::Gif) => Err(Error::NotAnImage("it is a GIF".into())),
        _ if bytes.is_empty() => Err(Error::NotAnImage("the file is empty".into())),
        _ => Err(Error::NotAnImage("its format is unknown".into())),
    }
}

/// Whether the file reaches its own end. The JPEG decoder paints what is missing grey, and the others find out late.
fn is_whole(bytes: &[u8], format: ImageFormat) -> bool {
    match format {
        ImageFormat::Jpeg => jpeg::is_whole(bytes),
        ImageFormat::Png => bytes.windows(4).rev().any(|chunk| chunk == b"IEND"),
        ImageFormat::WebP => {
            let stated = bytes.get(4..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length));
            stated.is_some_and(|length| u64::from(length) + 8 <= bytes.len() as u64)
        }
        ImageFormat::Tiff => tiff::is_whole(bytes),
        _ => true,
    }
}

fn unreadable(cause: ImageError) -> Error {
    match cause {
        ImageError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => Error::CutOff,
        _ => Error::NotAnImage(cause.to_string().trim().to_owned()),
    }
}

/// Eight bits of red, green and blue, showing what a viewer would.
pub(super) fn flatten(mut image: DynamicImage) -> RgbImage {
    // Machine cameras put 10, 12 or 14 bits at the bottom of 16, which would come out nearly black.
    let deep: &mut [u16] = match &mut image {
        DynamicImage::ImageLuma16(levels) => levels,
        DynamicImage::ImageRgb16(levels) => levels,
        _ => &mut [],
    };
    let spare = deep.iter().max().map_or(0, |highest| highest.leading_zeros().min(8) & !1);
    deep.iter_mut().for_each(|level| *level <<= spare);
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }

    // The colour under a clear pixel is arbitrary, so what shows is laid on the backdrop that it stands out from.
    let rgba = image.into_rgba8();
    let pixels: &[[u8; 4]] = rgba.as_raw().as_chunks().0;
    let opaque = pixels.iter().map(|pixel| pixel[3]).max().unwrap_or(0);
    let shown = pixels.iter().filter(|pixel| pixel[3] == opaque).step_by(16);
    let lightness: f64 = shown.map(|&[r, g, b, _]| f64::from(luma([r, g, b].map(f32::from))) - 40.0).sum();
    let backdrop = if lightness < 0.0 { 255 } else { 0 };
    let laid = pixels.iter().map(|&[r, g, b, alpha]| {
        let (alpha, opaque) = (u32::from(alpha), u32::from(opaque));
        let mix = |level: u8| ((u32::from(level) * alpha + backdrop * (opaque - alpha)) / opaque) as u8;
        if alpha == opaque { [r, g, b] } else { [r, g, b].map(mix) }
    });
    RgbImage::from_raw(rgba.width(), rgba.height(), laid.collect::<Vec<_>>().into_flattened()).expect("same size")
}
