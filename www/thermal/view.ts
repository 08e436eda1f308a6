// One capture: its four pictures, how well the two images agree, and what can be saved of it.

import { html, nothing, render } from "lit";
import { byId, save } from "../site/dom";
import { bytesOf, engine } from "./engine";
import { probe } from "./probe";
import type { Capture } from "./sources";

export async function examine({ thermal, photo, calibration }: Capture) {
  const [own, beside] = [await bytesOf(thermal), photo && (await bytesOf(photo))];
  return (await engine()).call("classroom.examineThermal", own, beside, calibration && (await bytesOf(calibration)));
}

type Examined = Awaited<ReturnType<typeof examine>>;
type Findings = Examined["findings"];

const list = new Intl.ListFormat("en-GB");
const percent = (share?: number) => (share === undefined ? "Nothing warm" : `${Math.round(100 * share)}%`);
const signed = (value: number) => value.toFixed(1).replace("-0.0", "0.0").replace("-", "−");
let addresses = new Map<string, string>();

export function say(title: string, text = "", tone = "") {
  const [heading, paragraph] = byId("verdict").children as unknown as [HTMLElement, HTMLElement];
  [heading.textContent, paragraph.textContent, byId("verdict").dataset.tone] = [title, text, tone];
}

function judge({ reason, registration, faint_fingers: faint, found }: Findings) {
  if (reason) {
    const title = registration
      ? "This pair cannot be used"
      : found
        ? "Part of the hand is missing"
        : "No whole hand shows";
    return say(title, `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`, "problem");
  }
  if (!registration) return say("The whole hand shows", "The thermal image alone has all five fingers.", "good");
  const which = faint.length === 5 ? "all five" : `the ${list.format(faint)}`;
  const text = faint.length > 0 ? `It keeps the fingers that are as cold as the background: ${which}.` : "";
  say("The photo’s mask lies on the thermal hand", text || "Its outline follows the hand’s warmth all round.", "good");
}

function drawFigures(carried: boolean, hasPhoto: boolean) {
  const figure = (key: string, title: string, text: string) => {
    const [address, isThermal] = [addresses.get(key), key !== "visible-outline"];
    const picture = isThermal
      ? html`<div class="picture probed" role="group" tabindex="0" aria-label=${title} aria-describedby="reading">
          <img src=${address ?? ""} alt="" /><span class="spot"></span><span class="degrees" aria-hidden="true"></span>
        </div>`
      : html`<div class="picture"><img src=${address ?? ""} alt="" /></div>`;
    return html`<figure data-stage=${key}>
      ${address ? picture : html`<div class="picture"></div>`}<figcaption><b>${title}</b>${text}</figcaption>
    </figure>`;
  };
  const aboutPhoto = carried ? "The hand is cut out here." : hasPhoto ? "No hand was found in it." : "None was given.";
  render(
    [
      figure("visible-outline", "Photo", aboutPhoto),
      figure("thermal", "Thermal image", "Lighter is warmer."),
      figure("thermal-threshold", "One threshold", "Otsu’s keeps only what stands out."),
      carried
        ? figure("thermal-hand", "Carried mask", "The photo’s, turned, scaled and moved.")
        : figure("thermal-hand", "Thermal image alone", "Found by its own edges."),
    ],
    byId("figures"),
  );
}

function drawFacts({ thermal }: Capture, { registration, unit }: Findings, mask?: Blob) {
  const stem = thermal.name.replace(/\.[^.]*$/, "");
  const fact = (name: string, value: string) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`;
  const saver = (label: string, name: string, make: () => Promise<BlobPart> | BlobPart) => {
    const click = async () => {
      try {
        save(new Blob([await make()]), name);
      } catch (error) {
        say("The file could not be saved", (error as Error).message, "problem");
      }
    };
    return html`<button class="small" @click=${click}>${label}</button>`;
  };
  const csv = async () => (await engine()).call("thermalCsv", await bytesOf(thermal));
  const { agreement, alignment } = registration ?? {};
  const facts =
    agreement &&
    alignment &&
    html`<dl>
      ${fact("Warmth in the mask", percent(agreement.overlap))}
      ${fact("Rotation", `${signed(alignment.degrees)}°`)}
      ${fact("Scale", alignment.scale.toFixed(3))}
      ${fact("Shift in pixels", alignment.shift.map(signed).join(", "))}
    </dl>`;
  render(
    html`${facts}<div class="row">
      ${mask ? saver("Save mask", `${stem}-mask.png`, () => mask) : nothing}
      ${unit === "unknown" ? nothing : saver("Save temperatures", `${stem}-celsius.csv`, csv)}
      ${alignment && mask ? saver("Save calibration", "calibration.json", () => JSON.stringify(alignment)) : nothing}
    </div>`,
    byId("facts"),
  );
}

function keep(files: Map<string, Blob>) {
  for (const address of addresses.values()) URL.revokeObjectURL(address);
  addresses = new Map([...files].map(([key, file]) => [key, URL.createObjectURL(file)]));
  byId("scale").hidden = files.size === 0;
}

export function show(capture: Capture, { findings, pictures, values, palette }: Examined) {
  const { width, height, span, unit, registration, reason } = findings;
  const files = new Map(pictures.map(([key, png]) => [key, new Blob([png as BlobPart], { type: "image/png" })]));
  const text = (value: number) => (unit === "unknown" ? `Level ${value.toFixed(0)}` : `${signed(value)} °C`);
  keep(files);
  judge(findings);
  byId("figures").style.setProperty("--shape", `${width} / ${height}`);
  drawFigures(Boolean(registration), files.has("visible-outline"));
  [byId("coldest").textContent, byId("hottest").textContent] = [text(span[0]), text(span[1])];
  byId("palette").style.background = `linear-gradient(to right, ${palette.map((rgb) => `rgb(${rgb})`)})`;
  probe({ width, height, values: new Float32Array(values.slice().buffer), text });
  drawFacts(capture, findings, reason ? undefined : files.get("thermal-mask"));
}

export function clear() {
  keep(new Map());
  drawFigures(true, true);
  probe();
  render(nothing, byId("facts"));
}
