// Plots that fit their place, and the two that both Learn and the Lab draw.

import * as Plot from "@observablehq/plot";
import { html } from "lit";

export const TEXT = "var(--text)";
export const FAINT = "var(--edge)";
export const GENUINE = "var(--genuine)";
export const IMPOSTOR = "var(--impostor)";

class Chart extends HTMLElement {
  /** Hears the x to which the pointer is dragged, or with `hover` merely moved. */
  pick?: (x: number) => void;
  hover = false;
  #options?: Plot.PlotOptions;
  #x?: Plot.Scale;
  #width = 0;
  readonly #sizes = new ResizeObserver(() =>
    requestAnimationFrame(() => this.#width !== this.clientWidth && this.#draw()),
  );

  constructor() {
    super();
    const point = (event: PointerEvent) => {
      if (!this.pick || !(this.hover || event.buttons)) return;
      if (event.type === "pointerdown") this.setPointerCapture(event.pointerId);
      this.pick(this.#x?.invert?.(event.clientX - this.getBoundingClientRect().x));
    };
    this.addEventListener("pointerdown", point);
    this.addEventListener("pointermove", point);
  }

  set options(options: Plot.PlotOptions) {
    this.#options = options;
    this.#draw();
  }

  connectedCallback() {
    this.#sizes.observe(this);
  }

  disconnectedCallback() {
    this.#sizes.disconnect();
  }

  #draw() {
    this.#width = this.clientWidth;
    if (!this.#width) return;
    const size = { width: this.#width, height: this.clientHeight };
    const plot = Plot.plot({
      marginTop: 26,
      marginRight: 18,
      marginBottom: 38,
      marginLeft: 46,
      ...size,
      ...this.#options,
    });
    // The page's policy allows no inline styles, and the chart as a whole has the label.
    plot.querySelector("style")?.remove();
    for (const part of plot.querySelectorAll("[aria-label]")) part.removeAttribute("aria-label");
    this.#x = plot.scale("x");
    this.replaceChildren(plot);
  }
}
customElements.define("live-chart", Chart);

interface Extras {
  /** Each colour's class, by its meaning. */
  keys?: Record<string, string>;
  pick?: (x: number) => void;
  hover?: boolean;
}

export function chart(caption: string, options: Plot.PlotOptions, { keys = {}, pick, hover }: Extras = {}) {
  return html`<figure class="chart">
    <live-chart role="img" aria-label=${caption} class=${pick ? "pickable" : ""} .pick=${pick} .hover=${hover}
      .options=${options}></live-chart>
    <figcaption>
      <span aria-hidden="true">${caption}</span>
      ${Object.entries(keys).map(([label, colour]) => html`<span class="key ${colour}">${label}</span>`)}
    </figcaption>
  </figure>`;
}

export const percent = (share: number) => `${Number((100 * share).toPrecision(share < 0.1 ? 2 : 3))}%`;

/** Equal bars from one end of `span` to the other. Those parts that lie outside `strong` are faint. */
export function bars(heights: number[], [low = 0, high = 1]: number[], fill: string, strong = [low, high]) {
  const part = ([from = low, to = high]: number[], fillOpacity: number) => {
    const edge = (bar: number) => Math.min(Math.max(low + ((high - low) * bar) / heights.length, from), to);
    const across = { x1: (_: number, bar: number) => edge(bar), x2: (_: number, bar: number) => edge(bar + 1) };
    return Plot.rectY(heights, { ...across, y1: 0, y2: (height) => height, fill, fillOpacity, inset: 0.25 });
  };
  return [part([low, high], 0.3), part(strong, 0.65)];
}

/** A logarithmic axis of rates. Those below `floor`, and zero, are drawn on it. */
export function rateAxis(label: string, floor: number): Plot.ScaleOptions {
  const ticks = [1, 0.1, 0.01, 1e-3, 1e-4, 1e-5].filter((rate) => rate >= floor);
  return { type: "log", domain: [floor, 1], label, ticks, tickFormat: percent, grid: true };
}

/** A DET plot of curves, each of pairs of FMR and FNMR. `more` is given the mapping of such a pair onto the axes. */
export function det(
  curves: { points: number[][]; stroke: string }[],
  [leastFmr, leastFnmr]: [number, number],
  more: (at: Plot.DotOptions) => Plot.Markish[] = () => [],
): Plot.PlotOptions {
  const at = { x: ([fmr = 0]) => Math.max(fmr, leastFmr), y: ([, fnmr = 0]) => Math.max(fnmr, leastFnmr) };
  const equal = [Math.max(leastFmr, leastFnmr), 1].map((rate) => [rate, rate]);
  return {
    x: rateAxis("False match rate", leastFmr),
    y: rateAxis("False non-match rate", leastFnmr),
    marks: [
      Plot.line(equal, { stroke: FAINT, strokeWidth: 1, strokeDasharray: "3 4" }),
      curves.map(({ points, stroke }) => Plot.line(points, { ...at, stroke, strokeWidth: 2 })),
      more(at),
    ],
  };
}
