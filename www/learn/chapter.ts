// What a chapter is made of.

import type { TemplateResult } from "lit";
import type { Scene } from "palmaris";

export interface Slider {
  label: string;
  range: [min: number, max: number, step: number];
  value: number;
  format?: (value: number) => string;
  /** Whether it has a button that runs it from end to end. */
  play?: boolean;
  /** Whether it poses the synthetic hand, and so means nothing for a photo. */
  poses?: boolean;
}

export interface Choice {
  label: string;
  options: string[];
  value?: number;
  poses?: boolean;
}

/** A scene from the engine, and the controls' values that gave it. */
export interface View {
  scene: Scene;
  picture(key: string, caption: string, point?: (x: number, y: number) => void): unknown;
  series(name: string): number[];
  /** Not a number if the scene lacks it. */
  number(name: string): number;
  value(control: string): number;
  set(control: string, value: number): void;
}

export interface Figure {
  /** Its name in `src/lessons`. */
  name: string;
  heading?: string;
  text: string;
  controls: Record<string, Slider | Choice>;
  /** The class that lays out its panels. */
  layout: string;
  panels(view: View): unknown[];
  /** What the figure now shows, in words. */
  says(view: View): TemplateResult;
  /** Whether it needs the hand a second time, which for a photo is a bent copy. */
  again?: boolean;
  formula?: { tex: string[]; where: string };
}

export interface Chapter {
  /** Its address, after the #. */
  id: string;
  name: string;
  title: string;
  figures: Figure[];
  source: string;
  questions: [question: string, answer: string][];
}

export const MORALES =
  "Morales, González and Ferrer (2012), On the Feasibility of Interoperable Schemes in Hand Biometrics";
export const YORUK = "Yörük, Dutağacı and Sankur (2006), Hand biometrics";
export const FONT =
  "Font-Aragones, Faundez-Zanuy and Mekyska, Thermal hand image segmentation for biometric recognition";

export const whole = (share: number) => `${Math.round(100 * share)}%`;
export const degrees = (angle: number) => `${angle}°`;
