// Hands, drawn: the poses, and the joints over the live view.

import { html, svg, type TemplateResult } from "lit";
import type { Guidance, Pose } from "..";

/** Index to little finger: its line when it is straight, and when it is folded. */
const FINGERS = [
  ["62,56 68,17", "62.5,46 62.5,62"],
  ["50.5,54 51,9", "51,43 51,63"],
  ["39,56 34,15", "39.5,45 39.5,63"],
  ["29,61 18,30", "28.5,50 28.5,63"],
] as const;
/** The same for the thumb, and for the part of it that comes to lie over the palm. */
const THUMB = ["60,88 76,73 83,62 89,53", "60,90 66,78 64,72 44,73"] as const;
const THUMB_TIP = ["83,62 89,53", "55,72.5 44,73"] as const;
const RAISED: Record<Pose, number> = { open: 4, back: 4, thumb: 4, three: 3, two: 2, one: 1, fist: 0 };
const PALM = "M23.5 60Q24 50 48 49Q67 48 67.5 57L70 80Q68 94 61 99V108H35V99Q24 92 23.5 76Z";
const NAILS = "M67.5 20l-.4 3M51 12v3M34.4 18l.4 3M19 33l1 2.6M87 56l-1.4 2";

/** Open, into the pose, held, and open again. Firefox takes the animation of any styled attribute for an inline style. */
const PHASES = "0;0.1;0.35;0.8;1";
const values = (open: string, posed: string) => [open, open, posed, posed, open].join(";");

/** A picture of a pose in `currentColor`, with its gaps in `--gap`. A `moving` one shows the way there from an open hand. */
export function posePicture(pose: Pose, moving = false): TemplateResult {
  const open = pose === "open" || pose === "back";
  const limb = ([straight, folded]: readonly [string, string], isFolded: boolean, width: number) => {
    const fold = svg`<animate attributeName="points" values=${values(straight, folded)} keyTimes=${PHASES} dur="2s"
      repeatCount="indefinite" />`;
    return svg`<polyline points=${isFolded ? folded : straight} stroke-width=${width}>${isFolded && moving ? fold : ""}</polyline>`;
  };
  const inGap = (shape: TemplateResult) => svg`<g stroke="var(--gap, Canvas)">${shape}</g>`;
  const gap = (path: string, width: number) => inGap(svg`<path d=${path} stroke-width=${width} />`);
  const turning = svg`<animateTransform attributeName="transform" type="scale" values=${values("1 1", "-1 1")}
    keyTimes=${PHASES} dur="2s" repeatCount="indefinite" />`;
  const back = pose === "back";
  return html`<svg viewBox="-52 0 104 110" fill="none" stroke="currentColor" stroke-linecap="round"
    stroke-linejoin="round" aria-hidden="true">
    <g transform=${back ? "scale(-1 1)" : "scale(1)"}>
      ${back && moving ? turning : ""}
      <g transform="translate(-52)">
        <path d=${PALM} fill="currentColor" stroke="none" />
        ${FINGERS.map((lines, index) => (index < RAISED[pose] ? limb(lines, false, 10.5) : [inGap(limb(lines, true, 13)), limb(lines, true, 9.5)]))}
        ${open ? limb(THUMB, false, 12) : [inGap(limb(THUMB_TIP, true, 14.5)), limb(THUMB, true, 11)]}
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
