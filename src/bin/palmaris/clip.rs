//! A .y4m clip in place of a camera. It is read a frame at a time, so it may be of any length.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use glam::Vec3;
use image::{Rgb, RgbImage};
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

    /// The next frame, no longer than `size` pixels, with its scale and time as a [`VideoFrame`] has them.
    pub fn next(&mut self, size: u32) -> Result<Option<(Frame, f32, f64)>> {
        let (width, height, depth) =
            (self.decoder.get_width(), self.decoder.get_height(), self.decoder.get_bit_depth());
        let y4m::Ratio { num, den } = self.decoder.get_framerate();
        let is_full_range =
            self.decoder.get_raw_params().split(|&byte| byte == b' ').any(|it| it == b"XCOLORRANGE=FULL");
        let planes = match self.decoder.read_frame() {
            Err(y4m::Error::EOF) => return Ok(None),
            read => read.map_err(unreadable)?,
        };
        let mut pixels = to_rgb(&planes, (width, height), depth, is_full_range);
        let shrink = f64::from(size) / width.max(height) as f64;
        if shrink < 1.0 {
            let [width, height] = [width, height].map(|side| (side as f64 * shrink).ceil() as u32);
            pixels = image::imageops::thumbnail(&pixels, width, height);
        }
        self.count += 1;
        let (scale, time) = (width as f32 / pixels.width() as f32, self.count as f64 * den as f64 / num as f64);
        Ok(Some((Frame::new(pixels)?, scale, time)))
    }

    /// The first view that a verification would take.
    pub fn first_view(mut self, networks: &Networks) -> Result<Still> {
        let mut capture = Capture::for_recognition().without_time_limit();
        capture.keep_stills();
        while let Some((frame, scale, time)) = self.next(capture.frame_size())? {
            if capture.step(networks, &VideoFrame { frame: &frame, scale, time }).status == Status::Done {
                return capture.take_stills().pop().ok_or(Error::NoHand);
            }
        }
        capture.finish().and(Err(Error::NoHand))
    }
}

/// By ITU-R BT.601. The colour planes' sizes show how they are subsampled, and a grey clip has none.
fn to_rgb(planes: &y4m::Frame, (width, height): (usize, usize), depth: usize, is_full_range: bool) -> RgbImage {
    let bytes = depth.div_ceil(8);
    let level = |plane: &[u8], index: usize| match plane.get(index * bytes..(index + 1) * bytes) {
        Some(&[level]) => f32::from(level),
        Some(&[low, high]) => f32::from(u16::from_le_bytes([low, high])) / (1 << (depth - 8)) as f32,
        _ => 128.0,
    };
    let colours = planes.get_u_plane().len() / bytes;
    let across = usize::from(colours < width * height);
    let (row, down) = (width.div_ceil(1 << across), usize::from(colours < width.div_ceil(2) * height));
    let (black, grey_gain, colour_gain) =
        if is_full_range { (0.0, 1.0, 1.0) } else { (16.0, 255.0 / 219.0, 255.0 / 224.0) };
    RgbImage::from_fn(width as u32, height as u32, |x, y| {
        let (x, y) = (x as usize, y as usize);
        let [blue, red] = [planes.get_u_plane(), planes.get_v_plane()]
            .map(|plane| (level(plane, (y >> down) * row + (x >> across)) - 128.0) * colour_gain);
        let grey = (level(planes.get_y_plane(), y * width + x) - black) * grey_gain;
        let colour = Vec3::new(1.402 * red, -0.344 * blue - 0.714 * red, 1.772 * blue) + grey + 0.5;
        Rgb(colour.as_u8vec3().to_array())
    })
}
