// Chapters 9 and 10: another kind of light, and what a hand cannot keep secret.

import { html } from "lit";
import { type Chapter, type Figure, FONT, whole } from "../chapter";

export const thermal: Chapter = {
  id: "thermal",
  name: "Thermal images",
  title: "Cold fingers",
  figures: [
    {
      name: "thermal",
      text: "A thermal camera needs no light, and a warm hand stands out against any room. But fingers cool quickly, and at the room’s temperature they vanish. The cure is an ordinary photo, whose outline is laid over the thermal image. This hand is always a synthetic one.",
      controls: { cold: { label: "Chill the fingers", range: [0, 1, 0.1], value: 0.2, format: whole } },
      layout: "three",
      panels: ({ picture }) => [
        picture("thermal-threshold", "Cut out by temperature"),
        picture("visible-outline", "Cut out in the photo"),
        picture("thermal-hand", "The photo’s outline, carried over"),
      ],
      says: ({ number }) =>
        html`The index finger is at ${number("finger").toFixed(1)} °C in a room of ${number("room").toFixed(1)} °C. The
        threshold overlaps the true hand by <b>${whole(number("alone"))}</b>, and the carried outline by
        <b>${whole(number("carried"))}</b>.`,
      formula: {
        tex: ["p_{\\text{thermal}} = s\\, R(\\theta)\\, p_{\\text{photo}} + t"],
        where:
          "The two lenses differ by a scale s, a turn θ and a shift t. The engine searches for those that lay the photo’s outline on the thermal edges that remain.",
      },
    },
  ],
  source: `${FONT}, section 3.`,
  questions: [
    [
      "Why not simply lower the threshold?",
      "That helps for a while. But a finger at the room’s temperature gives the same reading as the room, and no threshold can part equal numbers.",
    ],
    [
      "If the photo is needed anyway, what does the thermal image add?",
      "A second, different look at the hand, of the warmth over its veins, whose score can be fused with the photo’s. And a sheet of paper is not warm.",
    ],
  ],
};

const template: Figure = {
  name: "template",
  text: "“We keep no picture, only numbers” is less comfort than it sounds. Numbers that describe a hand well enough to recognise it can often be run backwards.",
  controls: {
    diagonals: {
      label: "Coefficients kept",
      range: [1, 44, 1],
      value: 14,
      format: (it) => `${(it * (it + 1)) / 2}`,
      play: true,
    },
  },
  layout: "three",
  panels: ({ picture }) => [
    picture("hand", "The hand, which is thrown away"),
    picture("dct", "Rebuilt from cosine coefficients"),
    picture("code", "Rebuilt from the palm’s code"),
  ],
  says: ({ number }) =>
    html`The middle picture comes from <b>${number("coefficients")}</b> numbers; the hand-dct method takes 100. The last
    looks like noise, yet scores <b>${Math.round(number("forged"))}</b> against the code it came from,
    where a match needs 40. So templates are stored encrypted.`,
  formula: {
    tex: ["\\hat{x} = \\sum_k X_k\\, \\varphi_k"],
    where: "Whoever holds the coefficients X needs only the waves φ, which are in every textbook.",
  },
};

const print: Figure = {
  name: "print",
  again: true,
  heading: "A picture of a picture",
  text: "A matcher asks whether two palms look alike, never whether one is alive. Here another picture of the hand is printed, in simulation, and shown to the camera. How good must the print be?",
  controls: { dots: { label: "Dots across the print", range: [30, 240, 5], value: 40 } },
  layout: "two",
  panels: ({ picture }) => [picture("reference", "The enrolled hand"), picture("print", "The print")],
  says: ({ number }) =>
    Number.isNaN(number("score"))
      ? html`<b>Refused</b>: the print shows no palm lines to compare.`
      : html`<b>${number("accepted") ? "Accepted" : "Refused"}</b>: the print scores ${Math.round(number("score"))}, and a
        match needs ${number("threshold")}.`,
};

export const limits: Chapter = {
  id: "limits",
  name: "Leaks and fakes",
  title: "What a template gives away, and what a photo can fool",
  figures: [template, print],
  source: `${FONT}, section 4, for the cosine coefficients.`,
  questions: [
    [
      "A password can be stored as a hash. Why not a hand?",
      "A hash matches only an exact copy, and no two pictures of a hand give the same bits. The template must stay comparable, and so stays revealing. Nor can a hand be changed after a leak.",
    ],
    [
      "The first page asks for a few random movements. What does that stop, and what not?",
      "It stops a print, whose lines cannot flex as the fingers bend, and nearly every recording, which cannot know the order. It does not stop someone who controls the browser, or who can draw a moving hand on demand.",
    ],
  ],
};
