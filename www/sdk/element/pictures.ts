// Hands, drawn: the poses, and the joints over the live view.

import { html, svg, type TemplateResult } from "lit";
import type { Guidance, Pose } from "..";

/** Index to little finger: its line when it is straight, and when it is folded. */
const FINGERS = [
  ["M62 56L68 17", "M62.5 46L62.5 62"],
  ["M50.5 54L51 9", "M51 43L51 63"],
  ["M39 56L34 15", "M39.5 45L39.5 63"],
  ["M29 61L18 30", "M28.5 50L28.5 63"],
] as const;
/** The same for the thumb, and for the part of it that comes to lie over the palm. */
const THUMB = ["M60 88L76 73L83 62L89 53", "M60 90L66 78L64 72L44 73"] as const;
const THUMB_TIP = ["M83 62L89 53", "M55 72.5L44 73"] as const;
const RAISED: Record<Pose, number> = { open: 4, back: 4, thumb: 4, three: 3, two: 2, one: 1, fist: 0 };
const PALM = "M23.5 60Q24 50 48 49Q67 48 67.5 57L70 80Q68 94 61 99V108H35V99Q24 92 23.5 76Z";
const NAILS = "M67.5 20l-.4 3M51 12v3M34.4 18l.4 3M19 33l1 2.6M87 56l-1.4 2";

/** Open, into the pose, held, and open again. */
const timing = (name: string, open: string | number, posed: string | number) =>
  svg`<animate attributeName=${name} values="${open};${open};${posed};${posed};${open}" keyTimes="0;0.1;0.35;0.8;1"
    dur="2s" repeatCount="indefinite" />`;

/** A picture of a pose in `currentColor`, with its gaps in `--gap`. A `moving` one shows the way there from an open hand. */
export function posePicture(pose: Pose, moving = false): TemplateResult {
  const open = pose === "open" || pose === "back";
  const limb = (path: string, width: number) => svg`<path d=${path} stroke-width=${width} />`;
  const gap = (path: string, width: number) =>
    svg`<path d=${path} stroke-width=${width} stroke="var(--gap, Canvas)" />`;
  const folding = ([straight, folded]: readonly [string, string], width: number) =>
    svg`<path d=${folded} stroke-width=${width}>${moving ? timing("d", straight, folded) : ""}</path>`;
  const outline = (lines: readonly [string, string], width: number) =>
    svg`<g stroke="var(--gap, Canvas)">${folding(lines, width)}${moving ? timing("opacity", 0, 1) : ""}</g>`;
  const turning = svg`<animateTransform attributeName="transform" type="scale" values="1 1;1 1;-1 1;-1 1;1 1"
    keyTimes="0;0.1;0.35;0.8;1" dur="2s" repeatCount="indefinite" />`;
  const back = pose === "back";
  return html`<svg viewBox="-52 0 104 110" fill="none" stroke="currentColor" stroke-linecap="round"
    stroke-linejoin="round" aria-hidden="true">
    <g transform=${back ? "scale(-1 1)" : "scale(1)"}>
      ${back && moving ? turning : ""}
      <g transform="translate(-52)">
        <path d=${PALM} fill="currentColor" stroke="none" />
        ${FINGERS.map((lines, index) => (index < RAISED[pose] ? limb(lines[0], 10.5) : [outline(lines, 13), folding(lines, 9.5)]))}
        ${open ? limb(THUMB[0], 12) : [outline(THUMB_TIP, 14.5), folding(THUMB, 11)]}
        ${pose === "open" ? gap("M29 69Q44 69 56 61M35 80Q48 72 63 69M63 69Q50 78 50 93", 1.6) : ""}
        ${back ? gap(NAILS, 5) : ""}
      </g>
    </g>
    ${back ? svg`<path d="M22 84q22 2 20 10q-1 6-18 8m6-6l-6 6l7 4" stroke-width="3" />` : ""}
  </svg>`;
}

const BONES = [
  [0, 1, 2, 3, 4],
  [0, 5, 6, 7, 8],
  [9, 10, 11, 12],
  [13, 14, 15, 16],
  [0, 17, 18, 19, 20],
  [5, 9, 13, 17],
];

/** The joints and the palm patch, over a video of this size that is fitted into the same box. */
export function overlay({ joints, patch }: Guidance, width: number, height: number): TemplateResult | "" {
  const place = ([x, y]: [number, number] = [0, 0]) => `${(x * width).toFixed(1)},${(y * height).toFixed(1)}`;
  if (joints.length === 0 || width === 0) return "";
  return html`<svg class="overlay" viewBox="0 0 ${width} ${height}" aria-hidden="true">
    <polygon class="patch" points=${patch.map(place).join(" ")} />
    <path class="bones" d=${BONES.map((bone) => `M${bone.map((joint) => place(joints[joint])).join("L")}`).join("")} />
    <path class="joints" d=${joints.map((joint) => `M${place(joint)}h0`).join("")} />
  </svg>`;
}
