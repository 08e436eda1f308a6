//! A .y4m clip in place of a camera. It is read a frame at a time, so it may be of any length.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use glam::Vec3A;
use image::RgbImage;
use palmaris::capture::{Capture, Status, Still, VideoFrame};
use palmaris::frame::Frame;
use palmaris::hand::Networks;
use palmaris::{Error, Result};

/// One frame of 8K video at its deepest takes 200 MB.
const MAX_FRAME_BYTES: usize = 256 << 20;

pub struct Clip {
    decoder: y4m::Decoder<Box<dyn Read>>,
    /// How many frames were read.
    count: u64,
}

/// The first bytes of a file. A pipe has none to spare.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(12).read_to_end(&mut start)).ok();
    }
    start
}

/// `-` is standard input.
pub fn is_clip(path: &Path) -> bool {
    let start = start_of(path);
    let is_named_so = path == "-" || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("y4m"));
    start.starts_with(b"YUV4MPEG2") || start.is_empty() && is_named_so
}

/// Fails with the way to convert it, if a file that should be a picture is a video.
pub fn refuse_video(path: &Path) -> Result<()> {
    /// The brands of MP4 and QuickTime. HEIC and AVIF photos share their container.
    const BRANDS: [&[u8]; 7] = [b"iso", b"mp4", b"qt ", b"M4V", b"avc", b"3gp", b"XAV"];

    match &start_of(path)[..] {
        [b'Y', b'U', b'V', b'4', ..] => {
            return Err(Error::Invalid("a clip is taken alone, by enrol, verify, identify and eval".into()));
        }
        [_, _, _, _, b'f', b't', b'y', b'p', brand @ ..] if BRANDS.iter().any(|known| brand.starts_with(known)) => {}
        // Matroska and WebM, and AVI.
        [0x1a, 0x45, 0xdf, 0xa3, ..] | [b'R', b'I', b'F', b'F', .., b'A', b'V', b'I', b' '] => {}
        _ => return Ok(()),
    }
    let file = std::path::absolute(path).unwrap_or(path.into()).display().to_string().replace('\'', r"'\''");
    Err(Error::Invalid(format!("this is a video: convert it with `ffmpeg -i '{file}' -pix_fmt yuv420p clip.y4m`")))
}

fn unreadable(cause: y4m::Error) -> Error {
    Error::Invalid(match cause {
        y4m::Error::IoError(cause) => format!("cannot read the clip: {cause}"),
        y4m::Error::OutOfMemory => "the clip's frames are larger than 8K: scale it down".into(),
        _ => "this is not a .y4m clip that can be read: write one with `ffmpeg -i VIDEO -pix_fmt yuv420p clip.y4m`"
            .into(),
    })
}

impl Clip {
    pub fn open(path: &Path) -> Result<Self> {
        let file: Box<dyn Read> = match path == "-" {
            true => Box::new(io::stdin().lock()),
            false => {
                Box::new(BufReader::new(File::open(path).map_err(|cause| unreadable(y4m::Error::IoError(cause)))?))
            }
        };
        let decoder =
            y4m::Decoder::new_with_limits(file, y4m::Limits { bytes: MAX_FRAME_BYTES }).map_err(unreadable)?;
        let y4m::Ratio { num, den } = decoder.get_framerate();
        let pixels = decoder.get_width().saturating_mul(decoder.get_height());
        if num == 0 || den == 0 || pixels > MAX_FRAME_BYTES {
            return Err(unreadable(y4m::Error::BadInput));
        }
        Ok(Self { decoder, count: 0 })
    }

    /// The next frame, and its time in seconds. Scaling it down would cost more than it saves.
    pub fn next(&mut self) -> Result<Option<(Frame, f64)>> {
        let (width, height, depth) =
            (self.decoder.get_width(), self.decoder.get_height(), self.decoder.get_bit_depth());
        let y4m::Ratio { num, den } = self.decoder.get_framerate();
        let is_full_range =
            self.decoder.get_raw_params().split(|&byte| byte == b' ').any(|it| it == b"XCOLORRANGE=FULL");
        let planes = match self.decoder.read_frame() {
            Err(y4m::Error::EOF) => return Ok(None),
            read => read.map_err(unreadable)?,
        };
        let frame = Frame::new(to_rgb(&planes, (width, height), depth, is_full_range))?;
        self.count += 1;
        Ok(Some((frame, self.count as f64 * den as f64 / num as f64)))
    }

    /// The first view that a verification would take.
    pub fn first_view(mut self, networks: &Networks) -> Result<Still> {
        let mut capture = Capture::for_recognition().without_time_limit();
        capture.keep_stills();
        while let Some((frame, time)) = self.next()? {
            if capture.step(networks, &VideoFrame { frame: &frame, scale: 1.0, time }).status == Status::Done {
                return capture.take_stills().pop().ok_or(Error::NoHand);
            }
        }
        capture.finish().and(Err(Error::NoHand))
    }
}

/// By ITU-R BT.601. The colour planes' sizes show how they are subsampled, and a grey clip has none.
fn to_rgb(planes: &y4m::Frame, (width, height): (usize, usize), depth: usize, is_full_range: bool) -> RgbImage {
    let [greys, blues, reds] =
        [planes.get_y_plane(), planes.get_u_plane(), planes.get_v_plane()].map(|plane| match depth {
            8 => Cow::from(plane),
            _ => plane.as_chunks().0.iter().map(|&bytes| (u16::from_le_bytes(bytes) >> (depth - 8)) as u8).collect(),
        });
    let across = usize::from(blues.len() < width * height);
    let (row, down) = (width.div_ceil(1 << across), usize::from(blues.len() < width.div_ceil(2) * height));
    let (black, grey_gain, colour_gain) =
        if is_full_range { (0.0, 1.0, 1.0) } else { (16.0, 255.0 / 219.0, 255.0 / 224.0) };
    let tint = |(&blue, &red): (&u8, &u8)| {
        let [blue, red] = [blue, red].map(|level| (f32::from(level) - 128.0) * colour_gain);
        Vec3A::new(1.402 * red, -0.344 * blue - 0.714 * red, 1.772 * blue)
    };
    let (mut picture, mut tints) = (RgbImage::new(width as u32, height as u32), vec![Vec3A::ZERO; row]);
    for (y, (pixels, greys)) in picture.as_chunks_mut().0.chunks_mut(width).zip(greys.chunks(width)).enumerate() {
        let colours = blues.iter().zip(&*reds).skip((y >> down) * row);
        tints.iter_mut().zip(colours).for_each(|(kept, colour)| *kept = tint(colour));
        for (x, (pixel, &grey)) in pixels.iter_mut().zip(greys).enumerate() {
            *pixel = (tints[x >> across] + ((f32::from(grey) - black) * grey_gain + 0.5))
                .to_array()
                .map(|level| level as u8);
        }
    }
    picture
}
