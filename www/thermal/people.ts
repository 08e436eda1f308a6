// Enrolling and identifying, in a gallery of this page's own.

import { html, render } from "lit";
import { type Gallery, type Hand, type Outcome, openGallery, PalmarisError, TEXTS } from "palmaris";
import { byId, counted } from "../site/dom";
import { deleteButton } from "../site/roster";
import { all, current } from "./sources";
import { examine } from "./view";

const THERMAL = "hand-dct:spectrum=thermal";
const FUSED = `hand-dct+${THERMAL}`;
const SPECTRA: Record<string, string> = { [FUSED]: "both images", "hand-dct": "photo", [THERMAL]: "thermal image" };

function tell(tone: string, title: string, ...lines: string[]) {
  byId("outcome").dataset.tone = tone;
  render([title && html`<strong>${title}</strong>`, lines.map((line) => html` <p>${line}</p>`)], byId("outcome"));
}

/** The photos count only if a hand is found in them. */
const hasPhoto = async (capture: Parameters<typeof examine>[0]) =>
  Boolean((await examine(capture)).findings.registration);

async function enrol(gallery: Gallery) {
  const source = await all();
  const [first, second] = source;
  if (!first || !second) throw new PalmarisError("invalid", "Choose two to ten thermal images of one hand first.");
  const method = (await hasPhoto(first)) ? FUSED : THERMAL;
  const { hand } = await gallery.enrol(byId<HTMLInputElement>("name").value, { source, method });
  const next = (await gallery.list()).length < 2 ? "Now enrol somebody else." : "Now press Identify.";
  tell("good", `Enrolled ${hand.name}`, `From ${counted(source.length, "capture")}, by ${SPECTRA[method]}. ${next}`);
}

async function identify(gallery: Gallery) {
  const [source, hands] = [await current(), await gallery.list()];
  if (!source) throw new PalmarisError("invalid", "Choose a thermal image first.");
  if (hands.length < 2) {
    throw new PalmarisError("invalid", "Enrol two people first: the matcher learns from how they differ.");
  }
  const fuses = hands.every(({ method }) => method === FUSED) && (await hasPhoto(source));
  report(await gallery.identify({ source, method: fuses ? FUSED : THERMAL }));
}

function report({ resembles, scores, threshold }: Outcome) {
  const each = scores.flatMap(({ method, score }) =>
    SPECTRA[method] ? `${SPECTRA[method]} ${Math.floor(score)}` : [],
  );
  tell(
    resembles ? "good" : "bad",
    resembles ? `Most like ${resembles}` : "Like nobody enrolled",
    `Scores: ${each.join(", ")}. The threshold is ${Math.round(threshold)}.`,
    `They are learnt from the hands below and are not calibrated, so a stranger may pass too. ${TEXTS["not-checked"]}`,
  );
}

async function drawHands(gallery: Gallery) {
  const row = (id: string, name: string, note: string) =>
    html`<li>
      <div><bdi>${name}</bdi><p class="note">${note}</p></div>
      ${deleteButton(gallery, id, name, "people-title")}
    </li>`;
  const about = ({ references, method }: Hand) => `${counted(references, "capture")} · ${SPECTRA[method ?? ""]}`;
  const rows = (await gallery.list()).map((hand) => row(hand.id, hand.name, about(hand)));
  const broken = (await gallery.problems()).map(({ id, message }) => row(id, "Unreadable record", message));
  render([rows, broken], byId("hands"));
}

/** Takes away an outcome that was another capture's. */
export function introduce() {
  if (byId("enrol").parentElement?.ariaBusy === "true") return;
  tell(
    "",
    "",
    "Enrol two people or more, each from several captures, then identify the capture that is shown.",
    "Each hand is stored on this device, encrypted. A blurred picture of it could be rebuilt from that.",
  );
}

export function startPeople() {
  const complain = (error: Error) => tell("problem", "", error.message);
  // Nothing here is ever a match, which alone would end a run of failures.
  const opened = openGallery("thermal", { rateLimit: false });
  const buttons = byId("enrol").parentElement as HTMLElement;
  for (const [id, work] of Object.entries({ enrol, identify })) {
    byId(id).addEventListener("click", async () => {
      if (buttons.ariaBusy === "true") return;
      buttons.ariaBusy = "true";
      tell("", "", id === "enrol" ? "Enrolling…" : "Identifying…");
      await opened.then(work).catch(complain);
      buttons.ariaBusy = "false";
    });
  }
  opened
    .then((gallery) => {
      gallery.on("change", () => drawHands(gallery).catch(complain));
      return drawHands(gallery);
    })
    .catch(complain);
}
