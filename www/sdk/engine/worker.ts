// The engine's thread. It is handed all that it needs, and fetches nothing.

import { expose } from "comlink";
import * as core from "../../../pkg/core";
import * as full from "../../../pkg/full";

const builds = { core, full };
let engine: typeof core;
let memory: WebAssembly.Memory;
/** One of each of the engine's structs, made when it is first called. */
const objects = new Map<string, object>();
let canvas: OffscreenCanvasRenderingContext2D | undefined;

/** Draws a picture no larger than `longest` pixels and reads it back. */
function pixels(picture: ImageBitmap, longest: number): ImageData {
  const scale = Math.min(1, longest / Math.max(picture.width, picture.height));
  const [width, height] = [Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)];
  if (!canvas || canvas.canvas.width < width || canvas.canvas.height < height) {
    const size = [Math.max(width, canvas?.canvas.width ?? 0), Math.max(height, canvas?.canvas.height ?? 0)] as const;
    canvas = new OffscreenCanvas(...size).getContext("2d", { willReadFrequently: true }) ?? undefined;
    if (!canvas) throw new Error("no canvas");
    canvas.globalCompositeOperation = "copy";
  }
  canvas.drawImage(picture, 0, 0, width, height);
  picture.close();
  return canvas.getImageData(0, 0, width, height);
}

/** Safari draws on no canvas of more than 4096 by 4096 pixels. */
const MAX_CANVAS = 4096;

function objectNamed(name: string): object {
  const made = objects.get(name);
  if (made) return made;
  const kind = Reflect.get(engine, name.charAt(0).toUpperCase() + name.slice(1));
  objects.set(name, Reflect.construct(kind, name === "networks" ? [] : [objectNamed("networks")]));
  return objectNamed(name);
}

function call(name: string, values: unknown[]): unknown {
  const [first = "", method] = name.split(".");
  const owner = method ? objectNamed(first) : engine;
  return Reflect.apply(Reflect.get(owner, method ?? first), owner, values);
}

const thread = {
  async start(build: keyof typeof builds, wasm: ArrayBuffer) {
    engine = builds[build];
    ({ memory } = await engine.default({ module_or_path: wasm }));
  },
  call,
  callOn: (picture: ImageBitmap, name: string, values: unknown[]) =>
    call(name, [pixels(picture, MAX_CANVAS), ...values]),
  giveFrame(frame: ImageBitmap, size: number, time: number, now: number) {
    const cameraWidth = frame.width;
    const image = pixels(frame, size);
    return call("recogniser.giveFrame", [image, cameraWidth / image.width, time, now]) as core.Step;
  },
  memory: () => memory.buffer.byteLength,
};

export type Thread = typeof thread;

expose(thread);
