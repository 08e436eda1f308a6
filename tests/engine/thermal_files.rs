//! What thermal cameras write is read as temperatures.

use std::io::Cursor;

use image::{ImageBuffer, ImageFormat, Luma, Rgb, RgbImage};
use palmaris::Error;
use palmaris::frame::thermal::{Pairing, Thermogram, Unit};
use palmaris::frame::{Frame, Plane};
use proptest::prelude::*;

use crate::decode::{jpeg, saved};

/// A FLIR file, made by the forward model of what a sensor reads.
pub struct Flir {
    pub celsius: Plane,
    pub photo: Option<RgbImage>,
    /// How many times wider the photo's view is.
    pub zoom: f32,
    pub big_endian: bool,
    pub png: bool,
    pub orientation: u8,
}

impl Flir {
    pub fn of(celsius: Plane) -> Self {
        Self { celsius, photo: None, zoom: 1.25, big_endian: false, png: true, orientation: 1 }
    }

    fn ordered<const N: usize>(&self, mut little: [u8; N]) -> [u8; N] {
        if self.big_endian {
            little.reverse();
        }
        little
    }

    fn image_record(&self, (width, height): (u32, u32), data: &[u8]) -> Vec<u8> {
        let mut record = [2, width as u16, height as u16].map(|field| self.ordered(field.to_le_bytes())).concat();
        record.resize(32, 0);
        [&record, data].concat()
    }

    fn records(&self) -> Vec<(u16, Vec<u8>)> {
        let mut camera = self.image_record((0, 0), &[0; 0x300]);
        let scene = [(0x20, 0.9), (0x24, 4.0), (0x28, 283.0), (0x2c, 293.15), (0x30, 298.0), (0x34, 0.8), (0x3c, 0.5)];
        let air = [(0x70, 0.006569), (0x74, 0.01262), (0x78, -0.002276), (0x7c, -0.00667), (0x80, 1.9)];
        let planck = [(0x58, 15000.0), (0x5c, 1400.0), (0x60, 1.0), (0x30c, 0.0125f32)];
        for (at, value) in [&scene[..], &air, &planck].concat() {
            camera[at..at + 4].copy_from_slice(&self.ordered(value.to_le_bytes()));
        }
        camera[0x308..0x30c].copy_from_slice(&self.ordered((-6000i32).to_le_bytes()));

        // Four metres of air at 20 degrees and half saturated pass this much.
        let air = 0.98785;
        let radiance = |kelvin: f32| 15000.0 / 0.0125 / ((1400.0 / kelvin).exp() - 1.0);
        let counts = self.celsius.values().iter().map(|celsius| {
            let leaving = 0.9 * radiance(celsius + 273.15) + 0.1 * radiance(283.0);
            let arriving = 0.8 * (air * leaving + (1.0 - air) * radiance(293.15)) + 0.2 * radiance(298.0);
            self.ordered(((arriving + 6000.0).round() as u16).to_le_bytes())
        });
        let size = (self.celsius.width() as u32, self.celsius.height() as u32);
        let data = match self.png {
            true => saved(sixteen_bits(size, counts.map(u16::from_be_bytes)), ImageFormat::Png),
            false => counts.flatten().collect(),
        };
        let mut records = vec![(0x20, camera), (0x01, self.image_record(size, &data))];
        if let Some(photo) = &self.photo {
            records.push((0x0e, self.image_record(photo.dimensions(), &jpeg(photo, 1, &[]))));
            records.push((0x2a, self.zoom.to_le_bytes().into()));
        }
        records
    }

    /// The inner file.
    fn fff(&self) -> Vec<u8> {
        let records = self.records();
        let mut file =
            [&b"FFF\0"[..], &[0; 16], &[100, 32, records.len() as u32].map(u32::to_be_bytes).concat()].concat();
        let mut start = 32 * (1 + records.len() as u32);
        for (kind, record) in &records {
            file.extend(
                [u32::from(*kind) << 16, 0, 0, start, record.len() as u32, 0, 0, 0].map(u32::to_be_bytes).concat(),
            );
            start += record.len() as u32;
        }
        records.into_iter().fold(file, |file, (_, record)| [file, record].concat())
    }

    fn pieces(fff: &[u8]) -> Vec<Vec<u8>> {
        let pieces = fff.chunks(500.max(fff.len() / 100));
        let last = pieces.len() as u8 - 1;
        pieces.zip(0..).map(|(piece, index)| [b"FLIR\0\x01", &[index, last][..], piece].concat()).collect()
    }

    fn wrapped(&self, pieces: &[Vec<u8>]) -> Vec<u8> {
        jpeg(&RgbImage::new(16, 16), self.orientation, pieces)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.wrapped(&Self::pieces(&self.fff()))
    }
}

fn sixteen_bits((width, height): (u32, u32), levels: impl Iterator<Item = u16>) -> ImageBuffer<Luma<u16>, Vec<u16>> {
    ImageBuffer::from_raw(width, height, levels.collect()).unwrap()
}

fn scene() -> Plane {
    Plane::from_fn(16, 12, |x, y| 12.0 + x as f32 + 0.7 * y as f32)
}

fn with_photo() -> Flir {
    Flir { photo: Some(RgbImage::from_pixel(40, 30, Rgb([200, 150, 120]))), ..Flir::of(scene()) }
}

fn assert_reads_as(bytes: &[u8], expected: &Plane) {
    let frame = Frame::decode(bytes).unwrap();
    let celsius = frame.thermal().unwrap().image.celsius().unwrap();
    assert_eq!((celsius.width(), celsius.height()), (expected.width(), expected.height()));
    let error = celsius.zip(expected, |a, b| (a - b).abs()).range().1;
    assert!(error < 0.02, "off by {error}");
}

#[test]
fn a_flir_file_gives_its_temperatures_however_they_are_stored() {
    for (big_endian, png) in [(false, false), (false, true), (true, false), (true, true)] {
        assert_reads_as(&Flir { big_endian, png, ..Flir::of(scene()) }.bytes(), &scene());
    }
}

#[test]
fn a_flir_files_photo_comes_upright_with_its_temperatures_and_scale() {
    let bytes = Flir { orientation: 6, ..with_photo() }.bytes();
    assert_reads_as(&bytes, &Plane::from_fn(12, 16, |x, y| scene()[(y, 11 - x)]));
    let frame = Frame::decode(&bytes).unwrap();
    assert_eq!((frame.pixels().dimensions(), frame.thermal().unwrap().pairing), ((30, 40), Pairing::Scale(0.5)));
}

#[test]
fn a_broken_flir_file_says_what_is_wrong() {
    let (flir, message) = (with_photo(), |bytes: &[u8]| Frame::decode(bytes).unwrap_err().to_string());
    assert!(message(&flir.wrapped(&Flir::pieces(&flir.fff())[1..])).contains("a piece of it is missing"));
    assert!(message(&flir.wrapped(&Flir::pieces(&flir.fff()[..400]))).contains("the end of a record is missing"));
    let bytes = flir.bytes();
    assert!((3..bytes.len()).all(|length| Frame::decode(&bytes[..length]).unwrap_err() == Error::CutOff));
}

#[test]
fn deep_images_give_temperatures_where_their_unit_is_plain() {
    let scene = scene();
    let hundredths = sixteen_bits((16, 12), scene.values().iter().map(|celsius| (celsius * 100.0 + 27315.5) as u16));
    assert_reads_as(&saved(hundredths.clone(), ImageFormat::Png), &scene);
    assert_reads_as(&saved(hundredths, ImageFormat::Tiff), &scene);

    let mut real = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut real).unwrap();
    encoder.write_image::<tiff::encoder::colortype::Gray32Float>(16, 12, scene.values()).unwrap();
    assert_reads_as(real.get_ref(), &scene);

    let counts = sixteen_bits((16, 12), scene.values().iter().map(|celsius| (celsius * 30.0 + 7000.0) as u16));
    let frame = Frame::decode(&saved(counts, ImageFormat::Png)).unwrap();
    assert_eq!(frame.thermal().unwrap().image.unit(), Unit::Unknown);
}

#[test]
fn a_false_colour_picture_is_named_as_such_and_a_photo_is_not() {
    let painted = Thermogram::new(scene(), Unit::Celsius).unwrap().to_colours();
    assert_eq!(Thermogram::decode(&saved(painted, ImageFormat::Png)), Err(Error::FalseColour));
    let photo = saved(palmaris::synth::photo(1, 1).frame.pixels().clone(), ImageFormat::Bmp);
    assert_eq!(Thermogram::decode(&photo).unwrap_err().code(), "not-thermal");
}

proptest! {
    #![proptest_config(crate::seeded(1000))]
    #[test]
    fn a_damaged_flir_file_gives_finite_temperatures_or_a_message(
        png: bool,
        changes in prop::collection::vec((prop_oneof![0..320usize, 920..1020usize, 0..2000usize], any::<u8>()), 1..6),
    ) {
        let flir = Flir { png, ..with_photo() };
        let mut fff = flir.fff();
        let length = fff.len();
        changes.into_iter().for_each(|(place, byte)| fff[place % length] = byte);
        match Frame::decode(&flir.wrapped(&Flir::pieces(&fff))) {
            Ok(frame) => {
                prop_assert!(frame.thermal().is_none_or(|thermal| thermal.image.values().values().iter().all(|v| v.is_finite())));
            }
            Err(error) => prop_assert_eq!(error.code(), "not-thermal"),
        }
    }
}
