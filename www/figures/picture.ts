// A picture from the engine, with its marks drawn over it.

import { html, nothing, svg } from "lit";
import { ref } from "lit/directives/ref.js";
import type { Mark, Picture } from "palmaris";

function mark({ kind, lines }: Mark) {
  // A round cap makes a dot of a line with no length.
  const path = lines.map((points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}h0`);
  return svg`<path class="${kind} ${lines[0]?.length === 1 ? "dots" : ""}" d=${path.join("")} />`;
}

/** `point` hears where the pointer is, in the picture's pixels. */
export function picture(shown: Picture | undefined, caption: string, point?: (x: number, y: number) => void) {
  if (!shown) return nothing;
  const { width, height, rgba, marks } = shown;
  const paint = (element?: Element) => {
    const canvas = element && Object.assign(element as HTMLCanvasElement, { width, height });
    canvas?.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(rgba), width, height), 0, 0);
  };
  const moved = (event: PointerEvent) => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    point?.(((event.clientX - box.x) / box.width) * width, ((event.clientY - box.y) / box.height) * height);
  };
  return html`<figure class="picture" data-key=${shown.key}>
    <div role="img" aria-label=${caption} @pointermove=${moved} @pointerdown=${moved}>
      <canvas ${ref(paint)}></canvas>
      <svg viewBox="-0.5 -0.5 ${width} ${height}">${marks.map(mark)}</svg>
    </div>
    <figcaption aria-hidden="true">${caption}</figcaption>
  </figure>`;
}
