// One of the report's tables, which can be sorted by any column.

import { html, nothing, render } from "lit";
import type { Sheet } from "palmaris";

/** By the number that a cell starts with, or else by its words. Cells with no number come after those with one. */
function order(a = "", b = "") {
  const [x, y] = [a, b].map((cell) => Number.parseFloat(cell)) as [number, number];
  return Number(Number.isNaN(x)) - Number(Number.isNaN(y)) || x - y || a.localeCompare(b);
}

export function table({ title, header, rows }: Sheet, words = false): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className: words ? "sheet words" : "sheet" });
  function draw(column?: number, sense = 1) {
    const sorted = column === undefined ? rows : rows.toSorted((a, b) => sense * order(a[column], b[column]));
    const heading = (text: string, index: number) =>
      html`<th scope="col" aria-sort=${index === column ? (sense > 0 ? "ascending" : "descending") : nothing}>
        <button type="button" @click=${() => draw(index, index === column ? -sense : 1)}>${text}</button>
      </th>`;
    const row = ([first, ...rest]: string[]) =>
      html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`;
    render(
      html`<table><caption>${title}</caption><thead><tr>${header.map(heading)}</tr></thead><tbody>${sorted.map(row)}</tbody></table>`,
      element,
    );
  }
  draw();
  return element;
}
