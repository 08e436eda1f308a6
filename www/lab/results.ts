// What an evaluation found: its tables, curves, worst errors and files.

import * as Plot from "@observablehq/plot";
import { html, nothing, render } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { until } from "lit/directives/until.js";
import type { MethodFindings, Mistake, Results } from "palmaris";
import { bars, chart, det, GENUINE, IMPOSTOR, percent } from "../figures/chart";
import { picture } from "../figures/picture";
import { byId, counted, save } from "../site/dom";
import type { Run } from "./run";
import { table } from "./table";

const COLOURS = 8;
const WORST_SHOWN = 5;
/** The report lists them all. */
const FAILURES_SHOWN = 50;

const colour = (method: number) => `c${method % COLOURS}`;

function curves(methods: MethodFindings[]) {
  const keys = Object.fromEntries(methods.map(({ name }, index) => [name, colour(index)]));
  const stroke = (index: number) => `var(--${colour(index)})`;
  // The axis ends below the lowest rate that was measured, and zero is drawn there.
  const floor = (axis: 0 | 1) => {
    const least = methods.flatMap((it) => it.det).reduce((low, point) => Math.min(low, point[axis] || 1), 0.1);
    return 10 ** Math.ceil(Math.log10(least) - 1);
  };
  const lines = methods.map((it, index) => ({ points: it.det, stroke: stroke(index) }));
  const ranks = methods.map(({ cmc }, index) =>
    Plot.lineY(cmc, { x: (_, rank) => rank + 1, stroke: stroke(index), strokeWidth: 2 }),
  );
  const lowest = Math.min(0.9, ...methods.flatMap(({ cmc }) => cmc));
  const cmc = {
    x: { label: "Rank", ticks: [1, 5, 10, 15, 20] },
    y: { label: "Found within that rank", domain: [lowest, 1], nice: true, tickFormat: percent, ticks: 5, grid: true },
    marks: ranks,
  };
  return [
    chart("DET. Zero is drawn on the axis.", det(lines, [floor(0), floor(1)]), { keys }),
    chart("CMC", cmc, { keys }),
  ];
}

function histogram({ genuine, impostor, span }: MethodFindings) {
  const marks = [bars(impostor, span, IMPOSTOR), bars(genuine, span, GENUINE)];
  const options = { x: { label: "Score", ticks: 6 }, y: { label: "Share", tickFormat: percent, ticks: 4 }, marks };
  return chart("Scores", options, { keys: { Genuine: "c0", Impostor: "c1" } });
}

async function stages({ data, lead }: Run, method: string, role: string, path: string) {
  const entry = data.manifest.entries?.findIndex((it) => it.path === path) ?? -1;
  const shown = await data
    .read?.(lead, entry, (file, thermal) => lead.call("lab.stages", method, file, thermal))
    .then(({ pictures }) => html`<div class="stages">${pictures.map((it) => picture(it, it.key))}</div>`)
    .catch((error) => html`<p class="error">${error.message}</p>`);
  return html`<h4>${role}: <bdi>${path}</bdi></h4>${shown ?? html`<p class="note">No picture of it was kept.</p>`}`;
}

function details(run: Run, method: MethodFindings) {
  const pair = Object.assign(document.createElement("div"), { className: "stack pair", ariaLive: "polite" });
  const element = Object.assign(document.createElement("div"), { className: "stack" });
  function show(mistake: Mistake) {
    draw(mistake);
    const both = [
      stages(run, method.name, "Reference", mistake.reference),
      stages(run, method.name, "Probe", mistake.probe),
    ];
    render(keyed(mistake, until(Promise.all(both), html`<p class="note">Going through the stages…</p>`)), pair);
    pair.scrollIntoView({ block: "nearest" });
  }
  function draw(chosen?: Mistake) {
    const item = (it: Mistake) =>
      html`<li><button type="button" aria-pressed=${it === chosen} @click=${() => show(it)}>
        <b>${it.score.toFixed(2)}</b><span>${it.probe} against ${it.reference}</span></button></li>`;
    const list = (title: string, genuine: boolean) =>
      html`<div><h3>${title}</h3><ol class="worst">${method.worst
        .filter((it) => it.genuine === genuine)
        .slice(0, WORST_SHOWN)
        .map(item)}</ol></div>`;
    render(
      html`${method.genuine.length ? histogram(method) : html`<p class="note">This method gave no scores to show.</p>`}
        ${sheets}
        <div class="halves">${list("Lowest genuine scores", true)}${list("Highest impostor scores", false)}</div>
        ${chosen || !method.worst.length ? nothing : html`<p class="note">Choose one to see both images and their stages.</p>`}${pair}`,
      element,
    );
  }
  const sheets = method.sheets.map((sheet) => table(sheet));
  draw();
  return element;
}

export function showResults(run: Run, findings: Results, failed: (error: Error) => void) {
  const { summary, notes, methods, failures } = findings;
  const headlines = findings.headlines.map((sheet) => table(sheet));
  const rows = failures.slice(0, FAILURES_SHOWN).map(({ path, methods, reason }) => [path, methods.join(", "), reason]);
  const title =
    failures.length > rows.length ? `The first ${rows.length} of ${failures.length}` : "What could not be used";
  const unused = table({ title, header: ["Path", "Methods", "Reason"], rows }, true);
  const download = (label: string, name: string, make: () => Promise<string | Uint8Array>) =>
    html`<button type="button" class="small"
      @click=${() => make().then((file) => save(new Blob([file as BlobPart]), name), failed)}>${label}</button>`;

  const unmeasured = html`<div class="card stack">
    <h2 tabindex="-1">Nothing could be measured</h2>
    <p>Too few images could be used. Check what the images show, and that the methods suit them.</p>
    ${notes.map((note) => html`<p class="warning">${note}</p>`)}${failures.length ? unused : nothing}
  </div>`;

  function draw(index: number) {
    const method = methods[index] as MethodFindings;
    const content = html`<div class="card stack">
        <h2 tabindex="-1">Results</h2>
        <p>${summary}</p>
        ${notes.map((note) => html`<p class="warning">${note}</p>`)}
        ${failures.length ? html`<details class="warning"><summary>${counted(failures.length, "failure")}</summary>${unused}</details>` : nothing}
        ${headlines[0]}
        <p class="note">EER is the equal error rate, and d′ the gap between genuine and impostor scores in standard deviations.
          A dash means too few comparisons to measure that rate.</p>
        <div class="halves">${curves(methods)}</div>
        ${headlines.slice(1)}
        <div class="row">
          ${download("Download the report", "report.html", () => run.lead.call("lab.report", false))}
          ${download("Download it as JSON", "report.json", () => run.lead.call("lab.report", true))}
          ${download("Download the model", "palmaris.model", () => run.lead.call("lab.model"))}
        </div>
        <p class="note">A model holds data of the people it was trained on.</p>
      </div>
      <div class="card stack">
        <h2>A closer look</h2>
        <div class="row closer">
          <label class="field">Method
            <select @change=${(event: Event) => draw((event.target as HTMLSelectElement).selectedIndex)}>
              ${methods.map(({ name }) => html`<option>${name}</option>`)}
            </select>
          </label>
          ${download("Download its scores", `${method.name.replaceAll(":", "_")}.csv`, () => run.lead.call("lab.scores", index))}
        </div>
        ${details(run, method)}
      </div>`;
    render(keyed(run, methods.some((it) => it.det.length > 0) ? content : unmeasured), byId("results"));
  }
  byId("results").hidden = false;
  draw(0);
  byId("results").scrollIntoView();
  byId("results").querySelector("h2")?.focus({ preventScroll: true });
}
