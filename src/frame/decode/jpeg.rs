//! The segments of a JPEG file (ITU-T T.81, annex B).

pub const APP1: u8 = 0xe1;
pub const SCAN: u8 = 0xda;
const END: u8 = 0xd9;

pub fn is_whole(bytes: &[u8]) -> bool {
    segments(bytes).any(|(marker, _)| marker == END)
}

/// Each segment's marker and contents, up to the end of the image or to where the file breaks off.
pub fn segments(mut rest: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        // Stuffed zeros, restarts, the start of the image and padding have no length.
        let at = rest.windows(2).position(|pair| pair[0] == 0xff && !matches!(pair[1], 0 | 1 | 0xd0..=0xd8 | 0xff))?;
        let (marker, after) = (rest[at + 1], &rest[at + 2..]);
        if marker == END {
            rest = &[];
            return Some((END, rest));
        }
        let (segment, after) = after.split_at_checked(usize::from(u16::from_be_bytes(*after.first_chunk()?)).max(2))?;
        rest = after;
        Some((marker, &segment[2..]))
    })
}
