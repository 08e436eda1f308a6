// Chapter 6: the palm's lines.

import { html } from "lit";
import { type Chapter, type Choice, degrees, type Figure, MORALES, whole } from "../chapter";

const stranger: Choice = { label: "Compare with", options: ["The same hand", "Another hand"] };

const filter: Figure = {
  name: "filter",
  text: "The creases of a palm say far more than its outline. A striped filter answers strongly wherever a crease runs along its stripes. Only the sign of that answer is kept: one bit for each place, direction and wavelength.",
  controls: {
    direction: {
      label: "Turn the filter",
      range: [0, 7, 1],
      value: 4,
      format: (step) => degrees(22.5 * step),
      play: true,
    },
    layer: { label: "Wavelength", options: ["Fine", "Middle", "Coarse"], value: 2 },
  },
  layout: "four",
  panels: ({ picture }) => [
    picture("patch", "The palm, cut out"),
    picture("filter", "The filter, enlarged"),
    picture("response", "Its answer: blue on a crease"),
    picture("bits", "The bits that are kept"),
  ],
  says: ({ number }) =>
    html`Stripes <b>${number("wavelength").toFixed(1)} pixels</b> apart. Eight directions at three wavelengths make the
    whole code: 24 such pictures.`,
  formula: {
    tex: [
      "g(x, y) = e^{-\\frac{x^2 + y^2}{2\\sigma^2}} \\cos \\frac{2\\pi (x \\cos\\theta + y \\sin\\theta)}{\\lambda}",
    ],
    where:
      "A Gabor filter is a wave of length λ and direction θ under a bell of width σ. Its mean is taken away, so that even light gives no answer.",
  },
};

const keypoints: Figure = {
  name: "keypoints",
  again: true,
  heading: "Matching keypoints",
  text: "SIFT picks out small, distinctive spots and looks for each in the other palm. Chance finds some pairs between any two hands, but true pairs all move the same way.",
  controls: { stranger, unchecked: { label: "Keep the pairs", options: ["That agree", "All"] } },
  layout: "wide",
  panels: ({ picture }) => [picture("matches", "The reference on the left, and the probe on the right")],
  says: ({ number }) =>
    html`Matching keypoints: <b>${number("matches")}</b>. The more there are, the higher the score.`,
};

const blocks: Figure = {
  name: "blocks",
  again: true,
  heading: "Letting the blocks move",
  text: "A palm in the air bends, so two codes never lie exactly on each other. Palmaris cuts one into blocks and lets each move a little, at a price. The same hand clicks into place. Another hand has no place to click into.",
  controls: { share: { label: "Move the blocks", range: [0, 1, 0.02], value: 0, format: whole, play: true }, stranger },
  layout: "three",
  panels: ({ picture }) => [
    picture("reference", "The reference’s blocks"),
    picture("probe", "Where they lie on the probe"),
    picture("agreement", "Bits that agree (orange) and differ (blue)"),
  ],
  says: ({ number }) =>
    html`<b>${whole(number("agreement"))}</b> of the bits agree, where chance gives 50%. With every block in place this
    pair scores <b>${Math.round(number("score"))}</b>, and a match needs 40.`,
  formula: {
    tex: ["S = \\max_{d} \\sum_b \\bigl( A_b(d_b) - c\\, \\lVert d_b - d_{\\text{group}} \\rVert \\bigr)"],
    where:
      "A is the number of block b’s bits that agree at the shift d, less those that differ. Each step away from the shift of its group of blocks costs c.",
  },
};

export const palm: Chapter = {
  id: "palm",
  name: "The palm",
  title: "Reading the palm",
  figures: [filter, keypoints, blocks],
  source: `${MORALES}, section 5, for line codes and SIFT. The moving blocks are Palmaris’s own.`,
  questions: [
    [
      "Why keep only the sign of the filter’s answer?",
      "Brighter light or a keener camera makes the answer larger, but does not turn a crease into a ridge. The sign survives both, and bits are quick to compare.",
    ],
    [
      "Why must moving a block cost something?",
      "A small block that may go anywhere finds a fair fit in anyone’s palm. Freedom helps impostors too, so it is rationed to what real skin needs.",
    ],
  ],
};
