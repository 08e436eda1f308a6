// Where the hand comes from: the camera, the visitor's photos, or a synthetic person.

import { html, nothing, render } from "lit";
import { type CaptureOptions, type Gallery, listCameras, PalmarisError } from "palmaris";
import { byId } from "../site/dom";
import { fullEngine } from "../site/engine";
import { onFiles } from "../site/files";
import { show } from "./result";

export type Source = "camera" | "photos" | "samples";

const SOURCES: Source[] = ["camera", "photos", "samples"];
const MAX_THUMBNAILS = 6;
const SAMPLES = [
  { label: "Person A, right hand", person: 1, left: false },
  { label: "Person A, left hand", person: 1, left: true },
  { label: "Person B, right hand", person: 2, left: false },
  { label: "Person C, right hand", person: 3, left: false },
].map((sample) => ({ ...sample, picture: "" }));

type Sample = (typeof SAMPLES)[number];

let photos: File[] = [];
let addresses: string[] = [];
/** Every attempt with a sample is a new shot, in another room and light. */
let shot = 0;

const radio = (source: Source) => byId("sources").querySelector(`[value=${source}]`) as HTMLInputElement;

export const currentSource = () => SOURCES.find((source) => radio(source).checked) ?? "camera";

export function chooseSource(chosen: Source) {
  radio(chosen).checked = true;
  showLive(false);
  if (chosen === "samples") paintMissing().catch((error) => show({ tone: "problem", lines: [error.message] }));
}

/** A sample is filmed, so the live view takes its pane's place meanwhile. */
export function showLive(live: boolean) {
  for (const source of SOURCES) byId(source).hidden = source !== (live ? "camera" : currentSource());
}

/** What the chosen source gives an attempt. A stream is the caller's to stop. */
export async function captureOptions(gallery: Gallery): Promise<CaptureOptions> {
  if (currentSource() === "camera") return { camera: byId<HTMLSelectElement>("cameras").value };
  if (currentSource() === "photos") {
    if (photos.length === 0) throw new PalmarisError("invalid", "Choose, drop or paste a photo of a palm first.");
    return { source: photos };
  }
  const sample = SAMPLES[Number(byId("samples").querySelector<HTMLInputElement>(":checked")?.value)] as Sample;
  const { fakeCamera } = await import("palmaris/testing").catch(() => Promise.reject(new PalmarisError("download")));
  return { source: await fakeCamera(gallery, { ...sample, shot: ++shot }) };
}

/** Offers the cameras by name too, once the browser tells them. */
export async function refreshCameras() {
  const named = await listCameras();
  const cameras = [{ id: "front", label: "Front camera" }, { id: "rear", label: "Rear camera" }, ...named];
  const picker = byId<HTMLSelectElement>("cameras");
  const chosen = picker.value;
  picker.replaceChildren(...cameras.map(({ id, label }) => new Option(label, id, false, id === chosen)));
}

function takePhotos(files: File[]) {
  if (byId<HTMLFieldSetElement>("sources").disabled) return;
  photos = files;
  for (const address of addresses) URL.revokeObjectURL(address);
  addresses = photos.slice(0, MAX_THUMBNAILS).map((photo) => URL.createObjectURL(photo));
  const figures = addresses.map(
    (address, index) =>
      html`<figure><img src=${address} alt="" /><figcaption class="note">${photos[index]?.name}</figcaption></figure>`,
  );
  const more = photos.length - addresses.length;
  render([figures, more > 0 ? html`<p class="note">and ${more} more</p>` : nothing], byId("thumbnails"));
  chooseSource("photos");
}

async function paint(sample: Sample) {
  const file = await (await fullEngine()).call("samplePhoto", sample.person, sample.left, ++shot);
  sample.picture = URL.createObjectURL(new Blob([file as BlobPart], { type: "image/png" }));
  drawSamples();
}

async function paintMissing() {
  for (const sample of SAMPLES) if (!sample.picture) await paint(sample);
}

function drawSamples() {
  const cards = SAMPLES.map(
    ({ label, picture }, index) =>
      html`<label class="choice">
        ${picture ? html`<img src=${picture} alt="" />` : nothing}<span>${label}</span>
        <input type="radio" name="sample" value=${index} ?checked=${index === 0} />
      </label>`,
  );
  render(cards, byId("samples"));
}

export function startSources() {
  drawSamples();
  refreshCameras();
  navigator.mediaDevices?.addEventListener("devicechange", refreshCameras);
  byId("sources").addEventListener("change", () => chooseSource(currentSource()));
  onFiles(byId("files"), takePhotos);
}
