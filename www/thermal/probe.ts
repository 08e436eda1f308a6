// The temperature under the pointer, or under a ring that the arrow keys move.

import { byId } from "../site/dom";

export interface Grid {
  width: number;
  height: number;
  values: Float32Array;
  /** A value with its unit. */
  text: (value: number) => string;
}

const HINT = "Point at a thermal picture, or focus it and use the arrow keys, to read the temperature there.";
const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** A key press moves the ring by this share of the width, or with Shift by a pixel. */
const STRIDE = 1 / 40;

const [figures, reading] = [byId("figures"), byId("reading")];
let grid: Grid | undefined;
let spot: [number, number] | undefined;

function point(at = spot) {
  reading.hidden = !grid;
  figures.style.setProperty("--pointing", grid && at ? "block" : "none");
  if (!grid || !at) {
    reading.textContent = HINT;
    return;
  }
  const { width, height, values, text } = grid;
  const within = (value: number, size: number) => Math.max(0, Math.min(size - 1, Math.floor(value)));
  const [x, y] = [within(at[0], width), within(at[1], height)];
  const value = text(values[y * width + x] as number);
  spot = [x, y];
  figures.style.setProperty("--x", `${(100 * (x + 0.5)) / width}%`);
  figures.style.setProperty("--y", `${(100 * (y + 0.5)) / height}%`);
  for (const label of figures.querySelectorAll(".degrees")) label.textContent = value;
  reading.textContent = `${value} at column ${x + 1}, row ${y + 1}`;
}

/** The ring stays where it is, so that one spot can be watched while the fingers cool. */
export function probe(next?: Grid) {
  if (next && next.width !== grid?.width) spot = undefined;
  grid = next;
  point();
}

function follow(event: PointerEvent) {
  const box = (event.target as Element).closest(".probed")?.getBoundingClientRect();
  if (!grid || !box) return;
  // A screen reader is not told every pixel that a mouse crosses.
  reading.ariaLive = "off";
  point([
    ((event.clientX - box.left) / box.width) * grid.width,
    ((event.clientY - box.top) / box.height) * grid.height,
  ]);
}

figures.addEventListener("pointermove", follow);
figures.addEventListener("pointerdown", follow);
figures.addEventListener("keydown", (event) => {
  const step = STEPS[event.key];
  if (!grid || !step) return;
  event.preventDefault();
  const [x, y] = spot ?? [grid.width / 2, grid.height / 2];
  const stride = event.shiftKey ? 1 : Math.ceil(grid.width * STRIDE);
  reading.ariaLive = "polite";
  point([x + step[0] * stride, y + step[1] * stride]);
});
