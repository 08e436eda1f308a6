//! Synthetic people on two visits, before one camera or several.

use std::io::Cursor;

use image::ImageFormat;

use crate::eval::{Entry, Manifest};
use crate::hand::Side;
use crate::synth::{Backdrop, Hand, Person, Shot};
use crate::{Error, Result};

const DEVICES: [&str; 3] = ["scanner", "webcam", "poor webcam"];
const MAX_IMAGES: usize = 20_000;

/// So many shots of each person on each of the first so many devices. The later half are of a second visit.
pub fn manifest(people: usize, shots: usize, devices: usize) -> Result<Manifest> {
    let devices = &DEVICES[..devices.clamp(1, DEVICES.len())];
    if people < 2 || shots < 2 || people.saturating_mul(shots).saturating_mul(devices.len()) > MAX_IMAGES {
        return Err(Error::Invalid(format!("ask for at least 2 people and 2 shots, and at most {MAX_IMAGES} images")));
    }
    let mut entries = Vec::new();
    for (person, device) in (1..=people).flat_map(|person| devices.iter().map(move |&device| (person, device))) {
        entries.extend((1..=shots).map(|shot| Entry {
            path: format!("{person}/{device}/{shot}.bmp"),
            subject: person.to_string(),
            session: if shot <= shots.div_ceil(2) { "1" } else { "2" }.into(),
            device: device.into(),
            ..Entry::default()
        }));
    }
    Ok(Manifest { entries, bad_rows: Vec::new() })
}

/// Draws the images of such a manifest. It keeps the last hand, so ask for one person's in a row.
#[derive(Default)]
pub struct PopulationRenderer(Option<(u64, Hand)>);

impl PopulationRenderer {
    pub fn file(&mut self, path: &str) -> Result<Vec<u8>> {
        let parse = || {
            let [person, device, shot] = path.strip_suffix(".bmp")?.split('/').collect::<Vec<_>>().try_into().ok()?;
            let [person, shot] = [person, shot].map(|number: &str| number.parse::<u16>().ok().map(u64::from));
            Some((person?, DEVICES.iter().position(|&known| known == device)?, shot?))
        };
        let (person, device, shot) =
            parse().ok_or_else(|| Error::Invalid(format!("{path} is not a synthetic image")))?;
        let usual = Shot::new(person << 20 | shot << 2 | device as u64);
        let (pitch, yaw) = (0.3 * usual.pitch, 0.3 * usual.yaw);
        let shot = match device {
            0 => Shot { width: 480, scale: 0.7, pitch, yaw, backdrop: Backdrop::Dark, ..usual },
            1 => usual,
            _ => Shot { width: 400, height: 300, blur: 1.0, noise: 4.0, ..usual },
        };
        self.0.take_if(|kept| kept.0 != person);
        let (_, hand) = self.0.get_or_insert_with(|| (person, Person::new(person).hand(Side::Right)));
        let mut file = Cursor::new(Vec::new());
        let written = hand.render(&shot).frame.pixels().write_to(&mut file, ImageFormat::Bmp);
        written.map_err(|cause| Error::Invalid(cause.to_string()))?;
        Ok(file.into_inner())
    }
}
