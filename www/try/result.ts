// What the page says after each attempt.

import { html, nothing, render, type TemplateResult } from "lit";
import { type Enrolled, type Hand, type Outcome, TEXTS } from "palmaris";
import { byId, counted } from "../site/dom";
import { scoreTable } from "./methods";

export interface Message {
  tone?: "good" | "bad" | "problem";
  title?: string;
  lines: (string | false | undefined)[];
  gauge?: TemplateResult;
  scores?: Outcome["scores"];
  /** Buttons for what to do next, by their labels. */
  offers?: Record<string, () => void>;
}

export function show({ tone, title, lines, gauge, scores = [], offers = {} }: Message) {
  byId("result").dataset.tone = tone ?? "";
  const paragraphs = lines.map((line) => (line ? html` <p>${line}</p>` : nothing));
  render([title ? html`<strong>${title}</strong>` : nothing, paragraphs], byId("status"));
  const buttons = Object.entries(offers).map(
    ([label, act]) => html`<button class="small" @click=${act}>${label}</button>`,
  );
  const table = scores.length > 0 ? scoreTable(scores) : nothing;
  render([gauge, table, buttons.length > 0 ? html`<div class="row">${buttons}</div>` : nothing], byId("details"));
}

export const sideOf = ({ side }: Pick<Hand, "side">) => (side ? `${side} hand` : "hand");

export const methodsOf = ({ method = "palm" }: Hand) => method.replaceAll(",", ", ");

export function enrolled({ hand, alsoEnrolledAs }: Enrolled): Message {
  return {
    tone: "good",
    title: `Enrolled ${hand.name}`,
    lines: [
      `The ${sideOf(hand)} is stored on this device, as ${hand.method ? `features for ${methodsOf(hand)}` : "a code of the palm’s lines"}.`,
      alsoEnrolledAs ? `This hand is already enrolled as ${alsoEnrolledAs}.` : "Now press Verify.",
    ],
  };
}

/** How many strangers it takes for one to reach this score, to two digits. */
const oneIn = (score: number) => (10 ** (score / 10)).toLocaleString("en", { maximumSignificantDigits: 2 });

const notCompared = ({ leftOut, method }: Outcome) =>
  leftOut > 0 && `Not compared: ${counted(leftOut, "hand")} enrolled without ${method}. For that, change Methods.`;

function resembled(outcome: Outcome): Message {
  const { resembles, method, scores } = outcome;
  return {
    title: resembles ? `Resembles ${resembles}` : "No resemblance",
    lines: [
      `The score of ${method} is not calibrated, so this verifies nobody.`,
      "Its 40 is only where own hands and others split best in training.",
      notCompared(outcome),
    ],
    scores,
  };
}

export function recognised(outcome: Outcome, identifying: boolean, checkAsked: boolean): Message {
  if (!outcome.calibrated) return resembled(outcome);
  const { matched, score, threshold, fault, liveness } = outcome;
  const [yes, no] = identifying ? ["Identified", "Not recognised"] : ["Verified", "Not verified"];
  // Rounded so that the two figures never contradict the decision.
  const needed = Math.round(threshold);
  const reached = score >= threshold ? Math.max(needed, Math.floor(score)) : Math.min(needed - 1, Math.floor(score));
  const advice = outcome.leftOut > 0 ? "" : " If it is the right one, try again with more light, closer to the camera.";
  const meaning =
    score >= threshold
      ? `A stranger’s palm reaches ${needed} in about 1 of ${oneIn(threshold)} comparisons.`
      : `The palm is not similar enough.${advice}`;
  return {
    tone: matched ? "good" : "bad",
    title: matched ? `${yes} as ${matched.name}` : no,
    lines: [
      fault && TEXTS[fault],
      `Score ${reached}, threshold ${needed}. ${fault ? "" : meaning}`,
      !matched && notCompared(outcome),
      liveness === "checked" && "The movement check passed.",
      !checkAsked && TEXTS["not-checked"],
    ],
    scores: outcome.scores,
    gauge: html`<svg class="gauge" aria-hidden="true">
      <rect class="track" y="4" width="100%" height="8" rx="4" />
      <rect class="score" y="4" width="${Math.max(3, Math.min(100, (40 * score) / threshold))}%" height="8" rx="4" />
      <line x1="40%" x2="40%" y2="16" />
      <text y="31">stranger</text>
      <text x="40%" y="31" text-anchor="middle">${needed}</text>
      <text x="100%" y="31" text-anchor="end">same palm</text>
    </svg>`,
  };
}
