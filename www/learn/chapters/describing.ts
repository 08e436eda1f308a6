// Chapters 4 and 5: a hand's shape and skin as a few numbers.

import * as Plot from "@observablehq/plot";
import { html } from "lit";
import { chart, FAINT, GENUINE } from "../../figures/chart";
import { type Chapter, degrees, type Figure, MORALES, type View, whole, YORUK } from "../chapter";

function widths({ series }: View) {
  const fingers = ["Index", "Middle", "Ring", "Little"];
  const measured = series("widths");
  const each = measured.length / fingers.length;
  const z = (_: number, place: number) => Math.floor(place / each);
  return chart(
    "Widths from each finger’s base to its tip",
    {
      x: {
        ticks: fingers.map((_, finger) => (finger + 0.5) * each),
        tickFormat: (at) => fingers[z(0, at)],
        tickSize: 0,
      },
      y: { label: "Pixels", domain: [0.85 * Math.min(...measured), 1.08 * Math.max(...measured)], ticks: 5 },
      marks: [
        Plot.ruleX([each, 2 * each, 3 * each], { stroke: "var(--line)" }),
        Plot.lineY(measured, { z, stroke: FAINT, strokeWidth: 4, strokeOpacity: 0.6 }),
        Plot.lineY(series("rebuilt"), { stroke: GENUINE, strokeWidth: 2 }),
      ],
    },
    { keys: { Measured: "c7", Rebuilt: "c0" } },
  );
}

export const geometry: Chapter = {
  id: "geometry",
  name: "Geometry",
  title: "Four hundred widths",
  figures: [
    {
      name: "widths",
      text: "Measure four fingers at a hundred heights each, and lay the widths end to end. Neighbouring widths are nearly equal, so most of the 400 numbers say nothing new. The cosine transform rewrites them as waves, slowest first. How few will do?",
      controls: { coefficients: { label: "Coefficients kept", range: [1, 120, 1], value: 4, play: true } },
      layout: "one-and-chart",
      panels: (view) => [view.picture("photo", "Some of the widths, as rebuilt"), widths(view)],
      says: ({ value, number }) =>
        html`<b>${value("coefficients")}</b> of 400 numbers rebuild the widths with a typical error of
        <b>${number("error").toFixed(2)} pixels</b>. The paper stops at 50.`,
      formula: {
        tex: ["X_k = \\sum_{n=0}^{399} w_n \\cos \\frac{\\pi k (2n + 1)}{800}"],
        where:
          "Coefficient k says how much of a wave with k half-cycles is in the widths w. The method first divides the widths by the largest, and drops coefficient 0, their mean.",
      },
    },
  ],
  source: `${MORALES}, section 4.1.`,
  questions: [
    [
      "Why not keep all 400 coefficients?",
      "The fast waves mostly describe the jagged edge of the pixels, which is different in every picture. Keeping them would make two pictures of one hand less alike.",
    ],
    [
      "Why divide by the largest width?",
      "A camera that is nearer, or has more pixels, multiplies every width by the same factor. Dividing removes it, so a hand that was enrolled on one device can be checked on another.",
    ],
  ],
};

const components: Figure = {
  name: "components",
  text: "Once hands share a pose, they can be averaged. Any hand is then the mean plus a few typical ways of differing from it, and the amount of each is its template. These were learnt just now from twenty synthetic people.",
  controls: {
    amount: {
      label: "Move along it",
      range: [-4, 4, 0.1],
      value: 2.5,
      format: (by) => `${by.toFixed(1)} σ`,
      play: true,
    },
    component: { label: "Component", range: [1, 8, 1], value: 1 },
    basis: { label: "Components", options: ["PCA", "ICA"] },
  },
  layout: "three",
  panels: ({ picture }) => [
    picture("contour", "A model of the contour, over its mean"),
    picture("appearance", "A model of shape and skin"),
    picture("change", "Where that is lighter (orange) or darker (blue) than its mean"),
  ],
  says: ({ value, number }) =>
    value("basis")
      ? html`Independent components have <b>no order</b>. Each is chosen so that a few hands have much of it, and most have little.`
      : html`Principal component ${value("component")} holds <b>${whole(number("share"))}</b> of how the contours vary.`,
  formula: {
    tex: ["x \\approx \\bar{x} + \\sum_i a_i u_i"],
    where:
      "A hand x is the mean plus an amount a of each component u. PCA takes the directions of greatest variance. ICA turns those until the amounts are as independent as can be. σ is one standard deviation among the twenty.",
  },
};

const art: Figure = {
  name: "art",
  heading: "Patterns that need no training",
  text: "The angular radial transform multiplies the hand by fixed patterns of rings and spokes, and adds up the result. Turn the hand: the sum changes, but its magnitude hardly does.",
  controls: {
    radial: { label: "Rings, n", range: [0, 9, 1], value: 2 },
    angular: { label: "Spokes, m", range: [0, 19, 1], value: 3 },
    turn: { label: "Turn the hand", range: [-180, 180, 5], value: 0, format: degrees, play: true },
  },
  layout: "three",
  panels: ({ picture }) => [
    picture("hand", "The hand"),
    picture("basis", "The pattern’s real part"),
    picture("product", "Their product"),
  ],
  says: ({ number }) =>
    html`The sum has a real part of ${Math.round(number("real"))} and an imaginary part of
    ${Math.round(number("imaginary"))}. Its magnitude, <b>${Math.round(number("magnitude"))}</b>, is the feature.`,
  formula: {
    tex: ["V_{nm}(\\rho, \\theta) = \\frac{1}{\\pi} \\cos(\\pi n \\rho)\\, e^{i m \\theta}"],
    where: "ρ is the distance from the centre and θ the angle. For n = 0 the pattern is half as strong.",
  },
};

const rings: Figure = {
  name: "rings",
  heading: "Rings round the hand",
  text: "Give every pixel its distance from the contour, and read those distances along a circle. Each finger that the circle crosses leaves a ripple, and the ripples’ spectrum describes the hand.",
  controls: { ring: { label: "Ring", range: [1, 12, 1], value: 8, play: true } },
  layout: "one-and-charts",
  panels: ({ picture, series }) => [
    picture("distances", "Distance from the contour"),
    chart("Along the ring, clockwise from the right", {
      x: { axis: null },
      y: { label: "Pixels", zero: true, ticks: 3 },
      marginBottom: 8,
      marks: [Plot.lineY(series("along"), { stroke: GENUINE, strokeWidth: 2 })],
    }),
    chart("Its spectrum", {
      x: { label: "Ripples in one turn", insetLeft: 6 },
      y: { type: "sqrt", ticks: 2 },
      marginTop: 8,
      marks: [
        Plot.ruleX(series("spectrum"), { x: (_, order) => order, y: (it) => it, stroke: GENUINE, strokeWidth: 5 }),
      ],
    }),
  ],
  says: ({ value, series: all }) =>
    html`Ring ${value("ring")} lies <b>${all("spectrum")[0]?.toFixed(1)} pixels</b> from the contour on average. That is the
    spectrum’s first bar.`,
};

export const appearance: Chapter = {
  id: "appearance",
  name: "Shape and appearance",
  title: "Shape and appearance",
  figures: [components, art, rings],
  source: `${YORUK}, sections 3.1 to 3.4.`,
  questions: [
    [
      "Is the first principal component the best one for telling people apart?",
      "Not always. PCA finds what varies most, whatever the cause. If the thumb’s angle varies more than anything else, it comes first, although it changes from one picture of a person to the next.",
    ],
    [
      "How many components can twenty hands give?",
      "Nineteen. Twenty points span at most nineteen directions from their mean, however many pixels each has.",
    ],
  ],
};
