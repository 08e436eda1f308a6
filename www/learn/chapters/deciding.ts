// Chapters 7 and 8: from scores to decisions.

import * as Plot from "@observablehq/plot";
import { html } from "lit";
import { bars, chart, det, GENUINE, IMPOSTOR, percent, rateAxis, TEXT } from "../../figures/chart";
import { type Chapter, degrees, type Figure, FONT, MORALES, type View, whole, YORUK } from "../chapter";

function distributions({ series, value, set }: View) {
  const x = value("threshold");
  const side = (text: string, textAnchor: "start" | "end", dx: number) =>
    Plot.text([text], { x, frameAnchor: "top", textAnchor, dx, dy: -12, fill: TEXT });
  return chart(
    "Scores, with the mistakes in bold. Drag the line.",
    {
      marginLeft: 12,
      x: { label: "Similarity", domain: series("span"), ticks: 5 },
      y: { axis: null },
      marks: [
        bars(series("impostor"), series("span"), IMPOSTOR, [x, 1]),
        bars(series("genuine"), series("span"), GENUINE, [-1, x]),
        Plot.ruleX([x], { stroke: TEXT, strokeWidth: 2 }),
        Plot.dotX([x], { fill: TEXT, r: 6, frameAnchor: "top", dy: -6 }),
        side("refuse", "end", -10),
        side("accept", "start", 10),
      ],
    },
    { keys: { Genuine: "c0", Impostor: "c1" }, pick: (to) => set("threshold", to) },
  );
}

function tradeOff({ series, number }: View) {
  const points = series("fmr").map((fmr, index) => [fmr, series("fnmr")[index] ?? 0]);
  const here = (at: Plot.DotOptions) => [Plot.dot([[number("fmr"), number("fnmr")]], { ...at, fill: TEXT, r: 6 })];
  return chart("The DET curve. Zero is drawn on the axis.", det([{ points, stroke: "var(--c2)" }], [5e-4, 5e-3], here));
}

const verify: Figure = {
  name: "verify",
  text: "Twenty synthetic people were enrolled by their outlines, and came back four times. Against their own template they give genuine scores, and against the others impostor scores. The two heaps overlap, so every threshold makes mistakes. The DET curve shows all of those bargains at once.",
  controls: {
    threshold: { label: "Threshold", range: [-1, 1, 0.01], value: 0.2, format: (it) => it.toFixed(2), play: true },
    components: { label: "Components in a template", range: [2, 19, 1], value: 8 },
  },
  layout: "charts",
  panels: (view) => [distributions(view), tradeOff(view)],
  says: ({ number }) =>
    html`<b>FMR ${percent(number("fmr"))}</b>: ${number("falseMatches")} of ${number("impostor")} impostors get in.
    <b>FNMR ${percent(number("fnmr"))}</b>: ${number("falseNonMatches")} of ${number("genuine")} owners are refused. The two
    are equal on the dashed line, at the equal error rate of ${percent(number("eer"))}.`,
  formula: {
    tex: [
      "\\mathrm{FMR}(t) = P(s \\ge t \\mid \\text{impostor})",
      "\\mathrm{FNMR}(t) = P(s < t \\mid \\text{genuine})",
    ],
    where:
      "The false match rate and the false non-match rate, for a score s and a threshold t. Rates on synthetic hands say nothing about real ones.",
  },
};

const hands = (count: number) => count.toLocaleString("en");

const search: Figure = {
  name: "search",
  heading: "Searching a crowd",
  text: "Checking a claim takes one comparison. Asking “who is this?” takes one for every enrolled hand, and each is another chance for a stranger to match by luck.",
  controls: {
    digits: { label: "Hands enrolled", range: [0, 5, 0.1], value: 3, format: (it) => hands(Math.round(10 ** it)) },
    raised: { label: "Threshold", options: ["Fixed", "Raised with N"] },
  },
  layout: "wide",
  panels: ({ series, number, set }) => [
    chart(
      "The chance that a stranger matches somebody",
      {
        marginLeft: 54,
        x: { type: "log", label: "Hands enrolled, N", ticks: [1, 10, 100, 1e3, 1e4, 1e5], tickFormat: "~s" },
        y: rateAxis("Chance", 1e-5),
        marks: [
          Plot.lineY(series("risk"), { x: series("hands"), stroke: IMPOSTOR, strokeWidth: 2 }),
          Plot.dot([[number("hands"), number("risk")]], { fill: TEXT, r: 6 }),
        ],
      },
      { pick: (count) => set("digits", Math.log10(count)) },
    ),
  ],
  says: ({ number }) =>
    html`Among ${hands(number("hands"))}, at a threshold of ${Math.round(number("threshold"))}, a stranger matches somebody
    <b>${percent(number("risk"))}</b> of the time.`,
  formula: {
    tex: ["P = 1 - (1 - \\mathrm{FMR})^N", "t_N = t_1 + 10 \\log_{10} N"],
    where:
      "Palmaris states a score as −10 log₁₀ FMR, so 40 means one impostor in 10,000. Ten times the hands need ten more points.",
  },
};

export const deciding: Chapter = {
  id: "deciding",
  name: "Deciding",
  title: "Two ways to be wrong",
  figures: [verify, search],
  source: `${YORUK}, section 4. ${MORALES}, section 6.1.`,
  questions: [
    [
      "Which control moves the point along the DET curve, and which moves the curve?",
      "The threshold moves the point: it only trades one error for the other. A better template moves the whole curve towards the lower left, where both errors are rare. That is why methods are compared by their curves.",
    ],
    [
      "A seller promises an FMR of 0.001%. What should you ask?",
      "At what FNMR, and on how many comparisons. A system that refuses everyone has an FMR of zero, and so low a rate takes some hundreds of thousands of impostor comparisons to show.",
    ],
  ],
};

const METHODS = {
  "contour-pca": "Outline",
  "appearance-ica": "Appearance",
  olof: "Line code",
  msift: "Keypoints",
  palm: "Blocks",
  fused: "Fused",
};

/** In each series the owner's score comes last. One that is empty stands for a method that could not measure. */
function rows({ series }: View) {
  return Object.entries(METHODS).map(([name, label]) => {
    const [strangers, own] = [series(name).slice(0, -1), series(name).at(-1)];
    return { label, strangers, own, first: own !== undefined && own > Math.max(...strangers) };
  });
}

function standings(view: View) {
  const all = rows(view);
  const strangers = all.flatMap(({ label, strangers }) => strangers.map((score) => [score, label]));
  const failed = all.filter(({ own }) => own === undefined);
  return chart(
    "The probe against 21 templates",
    {
      marginLeft: 80,
      marginTop: 4,
      x: {
        type: "symlog",
        constant: 3,
        domain: [-4, 300],
        clamp: true,
        ticks: [-3, 0, 3, 10, 30, 100],
        tickFormat: "d",
        label: "Deviations above the strangers",
      },
      y: { domain: Object.values(METHODS), label: null, tickSize: 0, grid: true },
      marks: [
        Plot.dot(strangers, { fill: IMPOSTOR, fillOpacity: 0.5, r: 3.5 }),
        Plot.dot(all, { x: "own", y: "label", fill: GENUINE, stroke: "var(--card)", r: 7 }),
        Plot.text(failed, {
          y: "label",
          text: () => "cannot measure",
          fill: TEXT,
          stroke: "var(--card)",
          strokeWidth: 8,
        }),
      ],
    },
    { keys: { "Its owner": "c0", Strangers: "c1" } },
  );
}

export const fusion: Chapter = {
  id: "fusion",
  name: "Fusion",
  title: "Change the camera, and fuse",
  figures: [
    {
      name: "fusion",
      again: true,
      text: "A hand is enrolled on a good camera and comes back before a bad one. A method survives while the owner’s score stands clear of twenty strangers’. Methods fail in different ways, so the last row adds two of them: the outline and the palm’s blocks.",
      controls: {
        blur: { label: "Blur", range: [0, 8, 0.5], value: 0, format: (sigma) => `${sigma} px` },
        noise: { label: "Noise", range: [0, 60, 5], value: 0, format: (sigma) => `${sigma} levels` },
        tilt: { label: "Tilt", range: [0, 60, 5], value: 0, format: degrees },
        weight: { label: "Weight of the outline", range: [0, 1, 0.05], value: 0.5, format: whole },
      },
      layout: "one-and-chart",
      panels: (view) => [view.picture("probe", "The probe"), standings(view)],
      says: (view) => {
        const named = (first: boolean) =>
          rows(view)
            .filter((row) => row.first === first)
            .map(({ label }) => label);
        return html`The owner comes first by: <b>${named(true).join(", ") || "none"}</b>.
        ${named(false).length > 0 ? html`Lost: <b>${named(false).join(", ")}</b>.` : ""}`;
      },
      formula: {
        tex: [
          "z = \\frac{s - \\mu}{\\sigma}",
          "z_{\\text{fused}} = w\\, z_{\\text{outline}} + (1 - w)\\, z_{\\text{blocks}}",
        ],
        where:
          "Each method has its own scale, so a score s is first measured from the strangers’ mean μ, in their standard deviation σ. In the Lab the rows are contour-pca, appearance-ica, olof, msift and palm.",
      },
    },
  ],
  source: `${MORALES}, sections 6.3 to 6.6. ${FONT}, section 5.3.`,
  questions: [
    [
      "Blur the probe. Why do the keypoints fade so much sooner than the blocks?",
      "Keypoints are small spots, and blur wipes out what is small first. The blocks’ code also has coarse wavelengths, which still see the main creases. The outline never looked at the skin, but it stood little clear of the strangers to begin with.",
    ],
    [
      "May you choose the weight that does best on your test probes?",
      "No. The result would then be fitted to those probes and look better than it is. Choose it on other people, then measure.",
    ],
  ],
};
