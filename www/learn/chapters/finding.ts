// Chapters 1 to 3: from pixels to a hand in the standard pose.

import * as Plot from "@observablehq/plot";
import { html } from "lit";
import { bars, chart, FAINT, GENUINE, IMPOSTOR, TEXT } from "../../figures/chart";
import { type Chapter, MORALES, type View, whole, YORUK } from "../chapter";

function tones({ series, number, value, set }: View) {
  const named = (x: number, text: string, dy: number) => [
    Plot.ruleX([x], { stroke: FAINT, strokeDasharray: "3 3" }),
    Plot.text([text], { x, frameAnchor: "top", textAnchor: "start", dx: 6, dy }),
  ];
  return chart(
    "How many pixels have each tone. Drag the line.",
    {
      marginLeft: 12,
      x: { label: "Tone", domain: series("span") },
      y: { type: "sqrt", axis: null },
      marks: [
        bars(series("background"), series("span"), IMPOSTOR),
        bars(series("hand"), series("span"), GENUINE),
        named(number("otsu"), "Otsu", 0),
        named(0.5, "k-means", 16),
        Plot.ruleX([value("level")], { stroke: TEXT, strokeWidth: 2 }),
        Plot.dotX([value("level")], { fill: TEXT, r: 6, frameAnchor: "top", dy: -6 }),
      ],
    },
    { keys: { "Really hand": "c0", "Really background": "c1" }, pick: (x) => set("level", x) },
  );
}

export const silhouette: Chapter = {
  id: "silhouette",
  name: "Silhouette",
  title: "From pixels to a silhouette",
  figures: [
    {
      name: "threshold",
      text: "Before a hand can be measured, it must be found. The oldest way is to give each pixel one number, its tone, and keep those above a threshold. Find a threshold that cuts out the hand. Then move the hand into a room, and try again.",
      controls: {
        level: { label: "Threshold", range: [-0.5, 1.5, 0.01], value: 0.95, format: (level) => level.toFixed(2) },
        backdrop: { label: "Behind the hand", options: ["Black", "A room", "A wall"], poses: true },
      },
      layout: "two-and-chart",
      panels: (view) => [
        view.picture(
          "photo",
          view.number("seeded") ? "The engine’s outline, grown from the joints" : "The engine’s outline",
        ),
        view.picture("kept", "What your threshold keeps"),
        tones(view),
      ],
      says: ({ number }) =>
        html`Your mask overlaps the hand by <b>${whole(number("overlap"))}</b>. The best that any threshold reaches here is
        <b>${whole(number("best"))}</b>${number("best") < 0.85 ? ", because hand and background share their tones" : ""}.`,
      formula: {
        tex: ["t^* = \\operatorname*{arg\\,max}_t \\; w_0 w_1 (\\mu_0 - \\mu_1)^2"],
        where:
          "Otsu picks the threshold t that sets the two classes furthest apart, where w is a class’s share of the pixels and μ its mean. K-means finds two mean colours, here tones 0 and 1, and cuts half-way. Both assume that there are just two things in the picture.",
      },
    },
  ],
  source: `${YORUK}, section 2.1.`,
  questions: [
    [
      "Why can no threshold work in the room?",
      "A threshold sees one pixel at a time. Where the two histograms overlap, pixels of the same tone belong to both classes, so any cut loses some hand or keeps some room. The engine then asks a network for the joints, and grows the outline from those.",
    ],
    [
      "On black, why is a threshold below Otsu’s often better?",
      "The sides and tips of the fingers turn away from the light and are darker than the palm. Otsu’s threshold shaves them off, while the black is so even that a lower one lets nothing in.",
    ],
  ],
};

function profile({ series, number, set }: View) {
  const distances = series("profile");
  const at = { x: (place: number) => place / (distances.length - 1), y: (place: number) => distances[place] };
  return chart(
    "Distance from the wrist",
    {
      x: { label: "Along the contour, from the thumb", tickFormat: whole, ticks: 5 },
      y: { label: "Pixels", domain: [0, 1.05 * Math.max(...distances)], ticks: 4 },
      marks: [
        Plot.line([...distances.keys()], { ...at, stroke: GENUINE, strokeWidth: 2 }),
        Plot.dot(series("tips"), { ...at, fill: IMPOSTOR, r: 4.5 }),
        Plot.dot(series("valleys"), { ...at, fill: "var(--c2)", r: 4.5 }),
        Plot.ruleX([number("place")], { ...at, stroke: TEXT, strokeWidth: 2 }),
        Plot.dot([number("place")], { ...at, fill: TEXT, r: 5 }),
      ],
    },
    { keys: { Tips: "c1", Valleys: "c2" }, pick: (x) => set("place", x), hover: true },
  );
}

function pointAtContour({ scene, set }: View, x: number, y: number) {
  const contour = scene.pictures[0]?.marks[0]?.lines[0] ?? [];
  const distances = contour.map((point) => Math.hypot(point[0] - x, point[1] - y));
  set("place", distances.indexOf(Math.min(...distances)) / (contour.length - 1));
}

function landmarkAt({ series, number }: View) {
  const isNear = (place: number) => Math.abs(place - number("place")) < 12;
  const finger = ["thumb", "index finger", "middle finger", "ring finger", "little finger"][
    series("tips").findIndex(isNear)
  ];
  if (finger) return `This peak is the tip of the ${finger}.`;
  return series("valleys").some(isNear)
    ? "This trough is a valley between two fingers."
    : "Go on to a peak or a trough.";
}

export const anatomy: Chapter = {
  id: "anatomy",
  name: "Tips and valleys",
  title: "Tips, valleys and axes",
  figures: [
    {
      name: "anatomy",
      text: "Walk round the outline and note how far you are from the wrist. The hand unrolls into a curve whose five peaks are the fingertips and whose four troughs are the valleys. Point at the hand or at the curve.",
      controls: {
        place: { label: "Place on the contour", range: [0, 1, 0.002], value: 0.3, format: whole, play: true },
        spread: { label: "Spread the fingers", range: [0, 1, 0.05], value: 0.7, format: whole, poses: true },
      },
      layout: "one-and-chart",
      panels: (view) => [
        view.picture("photo", "The contour, and each finger’s axis", (x, y) => pointAtContour(view, x, y)),
        profile(view),
      ],
      says: (view) => html`<b>${Math.round(view.number("distance"))} pixels</b> from the wrist. ${landmarkAt(view)}`,
      formula: {
        tex: ["r(s) = \\lVert c(s) - w \\rVert"],
        where:
          "c(s) is the point at s along the contour, and w the middle of the wrist. A peak is blunt, so each tip is then refined: a line is fitted to either side of the finger, and the tip is where the axis between them meets the contour.",
      },
    },
  ],
  source: `${YORUK}, section 2.3. ${MORALES}, section 4.1.`,
  questions: [
    [
      "Why measure from the wrist, and not from the top of the picture?",
      "A distance between two points of the hand stays the same however the hand is moved or turned in the picture.",
    ],
    [
      "What goes wrong when the fingers close?",
      "The outline no longer runs down between them, so a valley climbs up the fingers or vanishes, and every length that is measured from it is wrong. Early scanners had pegs to keep the fingers apart.",
    ],
  ],
};

export const pose: Chapter = {
  id: "pose",
  name: "Pose",
  title: "Normalising the pose",
  figures: [
    {
      name: "pose",
      text: "Two pictures of one hand can differ more than two people’s hands do, merely by how the fingers lie. So the hand is scaled and stood upright, each finger is turned about its knuckle to a standard angle, and the dents that a ring leaves are bridged.",
      controls: {
        share: { label: "Towards the standard pose", range: [0, 1, 0.01], value: 0, format: whole, play: true },
      },
      layout: "three",
      panels: ({ picture, number }) => [
        picture("hand", "The fingers turn about their pivots"),
        picture("both", number("overlap") ? "One hand on two days" : "Its outline"),
        picture("ring", "The edge of the ring finger"),
      ],
      says: ({ number }) =>
        html`The fingers have turned by up to <b>${Math.round(number("turn"))}°</b>.
        ${number("overlap") ? html`The two outlines overlap by <b>${whole(number("overlap"))}</b>.` : ""}`,
      formula: {
        tex: ["p' = q_f + R(\\theta_f - \\varphi_f)\\,(p - k_f)"],
        where:
          "A point p of finger f turns about the finger’s pivot k, from the measured angle φ to the standard angle θ, and moves to the standard pivot q. The skin is blended where finger and palm meet.",
      },
    },
  ],
  source: `${YORUK}, sections 2.1 and 2.4 to 2.7.`,
  questions: [
    [
      "Why do the pivots lie inside the palm?",
      "That is where the joints are. Make a fist: the knuckles stand well below the webs between the fingers. A finger that is turned about the web ends up too long or too short.",
    ],
    [
      "What does normalising throw away that could tell people apart?",
      "The hand’s size, and the way in which its owner likes to hold it. A webcam cannot measure size anyway, since a near, small hand looks like a far, large one.",
    ],
  ],
};
