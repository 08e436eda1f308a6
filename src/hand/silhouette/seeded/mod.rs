//! The silhouette in clutter, seeded by the landmarks.
//!
//! The hand is seven overlapping parts: five fingers, the wrist and the palm. Each is a fan of rays from its bones,
//! and its outline is the one length for every ray that best fits the colours, the edges and the usual shape. Where
//! the picture says nothing, as before a face, the outline carries on smoothly from where it did.

mod colours;
mod cover;
mod parts;
#[cfg(all(test, feature = "full"))]
mod tests;
mod trace;
mod window;

use colours::Swatches;
use cover::Cover;
use parts::{ARM, PALM, Part};
use window::Window;

use crate::frame::{Frame, Mask};
use crate::hand::Landmarks;

/// The pixels of the hand that has these landmarks, down to a little below its wrist.
pub fn cut(frame: &Frame, landmarks: &Landmarks) -> Mask {
    let Some(window) = Window::new(frame, landmarks) else {
        return Mask::from_fn(frame.width(), frame.height(), |_, _| false);
    };
    let mut parts = parts::usual(&window.joints, landmarks.view());
    // The first round knows colours only far from the outline, and the second learns them beside it.
    fit_all(&mut parts, &window);
    parts[..PALM].iter_mut().for_each(Part::recentre);
    fit_all(&mut parts, &window);

    let outlines = parts.iter().map(|part| part.outline(0.0)).chain([parts::core(&parts)]);
    let outlines = outlines.map(|outline| outline.into_iter().map(|at| window.to_frame(at)).collect());
    Cover::of((frame.width(), frame.height()), outlines).into_mask()
}

fn fit_all(parts: &mut [Part], window: &Window) {
    let swatches = Swatches::gather(window, parts);
    let mut cover = Cover::of(window.size(), parts.iter().map(|part| part.outline(-0.5 * part.doubt)));
    for index in 0..parts.len() {
        if index == PALM {
            cover = Cover::of(window.size(), parts.iter().map(|part| part.outline(0.0)));
        }
        // The arm and the palm run into each other freely, which leaves no seam at the wrist.
        let rivals = if index < ARM { !(1 << index) } else { (1 << ARM) - 1 };
        trace::fit(&mut parts[index], window, &swatches, |at| cover.parts_at(at) & rivals != 0);
    }
}
