// The Lab: `palmaris eval` in the page.

import { html } from "lit";
import { Engine, type Experiment, PalmarisError } from "palmaris";
import { ask } from "../site/dialog";
import { byId, counted } from "../site/dom";
import { Collection } from "./collection";
import { bytes, chosenFiles, type Data, droppedFiles, type Files, folder, synthetic } from "./data";
import { Methods } from "./methods";
import { Run } from "./run";

const SOURCES = ["synthetic", "folder", "class"];
/** A run that would take longer than this many seconds is not started without asking. */
const LONG = 90;

const form = byId<HTMLFormElement>("bench");
const field = <T = HTMLInputElement>(name: string) => form.elements.namedItem(name) as T;
const number = (name: string) => Number(field(name).value);

let running: Run | undefined;
let shown: Run | undefined;

function say(id: string, text: string, isError = false) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  byId(id).classList.toggle("error", isError);
}

const failed = (error: Error) => say("status", error.message, (error as PalmarisError).code !== "aborted");

function report(work: () => Promise<string | undefined>) {
  say("news", "");
  work().then(
    (text) => say("news", text ?? ""),
    (error) => say("news", error.message, true),
  );
}

function duration(seconds: number) {
  if (seconds < 90) return counted(Math.max(5 * Math.round(seconds / 5), 5), "second");
  return seconds < 5400 ? counted(Math.round(seconds / 60), "minute") : `${(seconds / 3600).toFixed(1)} hours`;
}

/** The run's seconds and its number of impostors, or nothing if the person would rather not wait. */
async function agreeOn({ seconds, sampled }: Awaited<ReturnType<Run["estimate"]>>) {
  const all = (): [impostors: number | undefined, seconds: number] => [undefined, seconds];
  if (seconds < LONG) return all();
  const body = html`<p>It will take about ${duration(seconds)}, and any training comes on top.</p>
    ${sampled && html`<p>With ${sampled[0]} sampled impostors for each probe, it takes about ${duration(sampled[1])}.</p>`}`;
  const actions: Record<string, typeof all> = sampled ? { Sample: () => sampled, "Compare all": all } : { Start: all };
  return ask({ title: "This is a long run", body, actions });
}

async function evaluate(data: Data, methods: string[]) {
  if (methods.length === 0) throw new PalmarisError("invalid", "Choose at least one method.");
  const model = field("model").files?.[0];
  const run = new Run(data, {
    manifest: data.manifest,
    input: (field("source").value === "folder" ? field("input").value : "hand") as Experiment["input"],
    methods,
    sweeps: field("sweeps")
      .value.replace(/\s*([,=])\s*/g, "$1")
      .split(/\s+/)
      .filter(Boolean),
    protocol: field("protocol").value as Experiment["protocol"],
    enrol: number("enrol"),
    impostors: number("impostors") || undefined,
    model: model && (await bytes(model)),
  });
  running = run;
  byId("cancel").hidden = false;
  byId("cancel").focus();
  say("status", "Estimating the time…");
  const agreed = await agreeOn(await run.estimate());
  if (!agreed) throw new PalmarisError("aborted", "Cancelled.");
  const tell = (doing: string, share?: number) => {
    say("status", `${doing}. About ${duration(agreed[1])} in all.`);
    if (share === undefined) byId("progress").removeAttribute("value");
    else byId<HTMLProgressElement>("progress").value = share;
  };
  const start = performance.now();
  const [findings, { showResults }] = await Promise.all([run.finish(tell, agreed[0]), import("./results")]);
  shown?.close();
  [shown, running] = [run, undefined];
  say("status", `Done in ${Math.ceil((performance.now() - start) / 1000)} s.`);
  showResults(run, findings, failed);
}

/** Several synthetic cameras are there to be compared. Other hands may not say which camera took them. */
function suggestProtocol() {
  if (field("source").value === "synthetic" && number("devices") > 1) field("protocol").value = "devices";
  else if (field("protocol").value === "devices") field("protocol").value = "first";
}

async function start() {
  const desk = await Engine.start("full");
  const methods = new Methods(await desk.call("labMenu"));
  const collection = new Collection(desk, report);
  let chosenFolder: Promise<Data> | undefined;

  function showSource(source = field("source").value) {
    field("source").value = source;
    for (const id of SOURCES) Object.assign(byId(id), { hidden: id !== source, disabled: id !== source });
    methods.collected = source === "class";
    say("news", "");
    suggestProtocol();
  }

  function openFolder(files: Files | Promise<Files>) {
    if (field("source").value !== "folder") showSource("folder");
    const reading = Promise.resolve(files).then((all) => folder(desk, all));
    chosenFolder = reading;
    report(async () => {
      say("news", "Reading the folder…");
      const { entries = [], bad_rows: bad = [] } = (await reading).manifest;
      const found = `${counted(entries.length, "image")} of ${counted(new Set(entries.map((it) => it.subject)).size, "hand")}.`;
      return bad.length
        ? `${found} ${bad.length} more cannot be used, such as ${bad[0]?.path}: ${bad[0]?.reason}.`
        : found;
    });
  }

  async function chosenData(): Promise<Data> {
    if (field("source").value === "class") return collection.data();
    if (field("source").value === "synthetic")
      return synthetic(desk, number("people"), number("shots"), number("devices"));
    if (!chosenFolder) throw new PalmarisError("invalid", "Choose or drop a folder first.");
    return chosenFolder;
  }

  byId("sources").addEventListener("change", () => showSource());
  field("devices").addEventListener("change", suggestProtocol);
  byId("files").addEventListener("change", () => {
    const { files } = byId<HTMLInputElement>("files");
    if (files?.length) openFolder(chosenFiles(files));
  });
  const isForUs = (event: DragEvent) =>
    event.dataTransfer?.types.includes("Files") && !(event.target as Element).closest("dialog, [name=model]");
  addEventListener("dragover", (event) => isForUs(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!isForUs(event) || !event.dataTransfer) return;
    event.preventDefault();
    openFolder(droppedFiles(event.dataTransfer));
  });

  const button = byId<HTMLButtonElement>("run");
  byId("cancel").addEventListener("click", () => running?.close());
  form.addEventListener("submit", async () => {
    button.disabled = true;
    byId("progress").hidden = false;
    byId("progress").removeAttribute("value");
    await chosenData()
      .then((data) => evaluate(data, methods.recipes))
      .catch(failed);
    running?.close();
    running = undefined;
    button.disabled = false;
    if (!byId("results").contains(document.activeElement)) button.focus();
    byId("cancel").hidden = byId("progress").hidden = true;
  });
  showSource();
  byId("loading").hidden = true;
  button.disabled = false;
}

form.addEventListener("submit", (event) => event.preventDefault());
start().catch((error) => say("loading", error.message, true));
