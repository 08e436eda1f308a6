// The public API. `./element` adds <palmaris-capture>, and `./testing` a fake camera.

/// <reference lib="dom" preserve="true" />

export type {
  Enrolled,
  Fault,
  Guidance,
  Hand,
  Instruction,
  Liveness,
  MethodScore,
  OnClash,
  Outcome,
  Pose,
} from "../../pkg/core";
export type {
  Comparison,
  Experiment,
  Manifest,
  Mark,
  Menu,
  MenuOption,
  MethodFindings,
  MethodInfo,
  Mistake,
  Picture,
  Results,
  Scene,
  Sheet,
} from "../../pkg/full";
export { type CameraChoice, listCameras, openCamera, stopCamera } from "./camera";
export { type CompareOptions, compare } from "./compare";
export { type Build, Engine, type EngineOptions } from "./engine";
export { type ErrorCode, PalmarisError } from "./errors";
export {
  type EnrolOptions,
  type Export,
  type Gallery,
  type GalleryEvents,
  type GalleryOptions,
  openGallery,
  type RecogniseOptions,
} from "./gallery";
export type { Image, Still, ThermalFiles } from "./images";
export type { CaptureOptions } from "./job";
export type { Proof } from "./proofs";
export { age } from "./storage/age";
export type { LockKind, Secret } from "./storage/keys";
export type { Problem } from "./storage/store";
export { TEXTS, type Texts } from "./texts";
