//! FLIR's radiometric JPEG: a picture whose APP1 segments carry a second file of records, in the format FFF.
//!
//! FLIR does not publish it. The offsets are those that ExifTool's FLIR tables describe.

use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageFormat};

use super::{Pairing, Thermogram, Unit, ZERO_CELSIUS, check_size};
use crate::frame::decode::{decode_upright, flatten, jpeg, open};
use crate::frame::{Frame, Plane};
use crate::{Error, Result};

const RAW_IMAGE: u16 = 0x01;
const PHOTO: u16 = 0x0e;
const CAMERA: u16 = 0x20;
const PICTURE_IN_PICTURE: u16 = 0x2a;
/// An image's record has a header of this many bytes.
const IMAGE_START: usize = 32;

/// The temperatures, with the photo if the file holds one. A JPEG without them gives `None`.
pub fn decode(bytes: &[u8]) -> Result<Option<Frame>> {
    let Some(file) = gather(bytes)? else { return Ok(None) };
    let Some(raw) = record(&file, RAW_IMAGE)? else { return Ok(None) };
    let camera = record(&file, CAMERA)?.ok_or_else(|| damaged("it lacks the camera's constants"))?;
    let radiometry = Radiometry::read(Fields::of_record(camera, "the camera's constants"))?;
    let orientation = open(bytes, ImageFormat::Jpeg)?.orientation().unwrap_or(Orientation::NoTransforms);

    let mut counts = counts(Fields::of_record(raw, "the thermal image"))?;
    let sensor_width = counts.width() as f32;
    counts.apply_orientation(orientation);
    let counts = counts.into_luma16();
    let celsius = counts.iter().map(|&count| radiometry.kelvin(count.into()) as f32 - ZERO_CELSIUS).collect();
    let values = Plane::from_values(counts.width() as usize, counts.height() as usize, celsius);
    let thermogram = Thermogram::new(values, Unit::Celsius)?;

    // A few cameras store the photo in a form of their own, and the temperatures are of use without it.
    let photo = record(&file, PHOTO)?.and_then(|photo| decode_upright(photo.get(IMAGE_START..)?).ok());
    let Some(mut photo) = photo else { return Ok(Some(thermogram.into())) };
    // How many times wider the photo's view is.
    let zoom =
        record(&file, PICTURE_IN_PICTURE)?.and_then(|record| record.first_chunk()).map(|&z| f32::from_le_bytes(z));
    let scale = zoom.filter(|zoom| (0.5..20.0).contains(zoom)).map(|zoom| zoom * sensor_width / photo.width() as f32);
    photo.apply_orientation(orientation);
    Ok(Some(Frame::new(flatten(photo))?.joined(thermogram, scale.map_or(Pairing::Unknown, Pairing::Scale))))
}

fn damaged(cause: &str) -> Error {
    Error::NotThermal(format!("its FLIR data is damaged ({cause}): copy the file from the camera again"))
}

/// Joins the numbered pieces of the inner file.
fn gather(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let headers = jpeg::segments(bytes).take_while(|&(marker, _)| marker != jpeg::SCAN);
    let mut pieces: Vec<_> = headers
        .filter_map(|segment| match segment {
            (jpeg::APP1, &[b'F', b'L', b'I', b'R', 0, _, index, last, ref piece @ ..]) => {
                Some((usize::from(index), usize::from(last), piece))
            }
            _ => None,
        })
        .collect();
    if pieces.is_empty() {
        return Ok(None);
    }
    if !jpeg::is_whole(bytes) {
        return Err(Error::CutOff);
    }
    pieces.sort_by_key(|&(index, ..)| index);
    if !pieces.iter().enumerate().all(|(place, &(index, last, _))| index == place && last + 1 == pieces.len()) {
        return Err(damaged("a piece of it is missing"));
    }
    Ok(Some(pieces.iter().map(|piece| piece.2).collect::<Vec<_>>().concat()))
}

/// The first record of a kind.
fn record(file: &[u8], kind: u16) -> Result<Option<&[u8]>> {
    if !file.starts_with(b"FFF\0") && !file.starts_with(b"AFF\0") {
        return Err(damaged("it does not start as FFF"));
    }
    // The version is 100 or a little more, which tells the byte order.
    let mut header = Fields { bytes: file, big_endian: true, name: "its directory" };
    header.big_endian = (100..200).contains(&header.u32(0x14)?);
    let directory = header.slice(header.u32(0x18)?, header.u32(0x1c)?.saturating_mul(32))?;
    for bytes in directory.chunks_exact(32) {
        let entry = Fields { bytes, ..header };
        if entry.u16(0)? == kind {
            return Fields { name: "a record", ..header }.slice(entry.u32(0x0c)?, entry.u32(0x10)?).map(Some);
        }
    }
    Ok(None)
}

/// Bytes that are read only through checks of their length.
#[derive(Clone, Copy)]
struct Fields<'a> {
    bytes: &'a [u8],
    big_endian: bool,
    name: &'static str,
}

impl<'a> Fields<'a> {
    /// A record starts with a small number in its own byte order.
    fn of_record(bytes: &'a [u8], name: &'static str) -> Self {
        Self { bytes, big_endian: bytes.first() == Some(&0), name }
    }

    fn slice(self, start: usize, length: usize) -> Result<&'a [u8]> {
        let slice = self.bytes.get(start..).and_then(|rest| rest.get(..length));
        slice.ok_or_else(|| damaged(&format!("the end of {} is missing", self.name)))
    }

    fn little_endian<const N: usize>(self, at: usize) -> Result<[u8; N]> {
        let slice = self.slice(at, N)?;
        Ok(std::array::from_fn(|place| slice[if self.big_endian { N - 1 - place } else { place }]))
    }

    fn u16(self, at: usize) -> Result<u16> {
        self.little_endian(at).map(u16::from_le_bytes)
    }

    fn u32(self, at: usize) -> Result<usize> {
        self.little_endian(at).map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    fn f32(self, at: usize) -> Result<f64> {
        self.little_endian(at).map(|bytes| f32::from_le_bytes(bytes).into())
    }
}

/// The sensor's readings, which are stored bare or as a PNG.
fn counts(record: Fields) -> Result<DynamicImage> {
    let size = (u32::from(record.u16(2)?), u32::from(record.u16(4)?));
    check_size(size.0 as usize, size.1 as usize)?;
    let counts = if record.slice(IMAGE_START, 4)? == b"\x89PNG" {
        let png = &record.bytes[IMAGE_START..];
        let is_as_stated = open(png, ImageFormat::Png).is_ok_and(|header| header.dimensions() == size);
        let Some(Ok(DynamicImage::ImageLuma16(counts))) = is_as_stated.then(|| decode_upright(png)) else {
            return Err(damaged("the thermal image's PNG cannot be read"));
        };
        // Cameras fill the PNG in the record's byte order, though the format is big-endian.
        counts.iter().map(|&count| if record.big_endian { count } else { count.swap_bytes() }).collect()
    } else {
        let pairs = record.slice(IMAGE_START, 2 * (size.0 * size.1) as usize)?.as_chunks().0;
        pairs.iter().copied().map(if record.big_endian { u16::from_be_bytes } else { u16::from_le_bytes }).collect()
    };
    let image = ImageBuffer::from_raw(size.0, size.1, counts).map(DynamicImage::ImageLuma16);
    image.ok_or_else(|| damaged("the thermal image is not of its stated size"))
}

/// From a reading to the temperature of the surface, with the settings that the camera had.
struct Radiometry {
    /// Planck's curve as the camera was calibrated: a black body at T kelvin reads `r / (exp(b / T) - f) - offset`.
    r: f64,
    b: f64,
    f: f64,
    offset: f64,
    /// The share of the surface's own radiation that arrives.
    gain: f64,
    /// What reflections, the air and the window add.
    stray: f64,
}

impl Radiometry {
    fn read(camera: Fields) -> Result<Self> {
        let field = |at| camera.f32(at);
        let (r, b, f) = (field(0x58)? / field(0x30c)?, field(0x5c)?, field(0x60)?);
        let radiance = |at| Ok::<_, Error>(r / ((b / field(at)?).exp() - f));
        let (emissivity, window, air) = (field(0x20)?, field(0x34)?, transmission_of_air(camera)?);
        let outside = air * (1.0 - emissivity) * radiance(0x28)? + (1.0 - air) * radiance(0x2c)?;
        let (gain, stray) = (window * air * emissivity, window * outside + (1.0 - window) * radiance(0x30)?);
        if !(r > 0.0 && b > 0.0 && gain > 0.0 && stray.is_finite()) {
            return Err(damaged("the camera's constants give no temperatures"));
        }
        Ok(Self { r, b, f, offset: i32::from_le_bytes(camera.little_endian(0x308)?).into(), gain, stray })
    }

    /// Not a number for a reading below what the stray radiation alone would give.
    fn kelvin(&self, count: f64) -> f64 {
        let own = (count + self.offset - self.stray) / self.gain;
        if own > 0.0 { self.b / (self.r / own + self.f).ln() } else { f64::NAN }
    }
}

/// FLIR's model of the air between the surface and the lens, from the distance and the water in it.
fn transmission_of_air(camera: Fields) -> Result<f64> {
    let field = |at| camera.f32(at);
    let (metres, celsius, humidity) = (field(0x24)?, field(0x2c)? - f64::from(ZERO_CELSIUS), field(0x3c)?);
    // Some cameras store a percentage.
    let humidity = if humidity > 2.0 { humidity / 100.0 } else { humidity };
    let water = humidity * (1.5587 + celsius * (6.939e-2 + celsius * (-2.7816e-4 + celsius * 6.8455e-7))).exp();
    let band = |alpha, beta| Ok::<_, Error>((-metres.sqrt() * (field(alpha)? + field(beta)? * water.sqrt())).exp());
    let share = field(0x80)?;
    Ok(share * band(0x70, 0x78)? + (1.0 - share) * band(0x74, 0x7c)?)
}
