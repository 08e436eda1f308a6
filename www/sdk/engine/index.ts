// The Rust engine, in a worker of its own.

import { transfer } from "comlink";
import { simd } from "wasm-feature-detect";
import type * as Wasm from "../../../pkg/full";
import { coded, PalmarisError } from "../errors";
import { Bridge } from "./bridge";
import { read } from "./host";
import type { Thread } from "./worker";

/** The core is all that the camera needs. The full build adds image files, samples and the papers' methods. */
export type Build = "core" | "full";

export interface EngineOptions {
  /** The address of a folder that holds the two `.wasm` and the two `.onnx` files, if they are not beside the SDK. */
  assets?: string | URL;
}

type Callable<Owner, Prefix extends string = ""> = {
  [Name in keyof Owner & string as Owner[Name] extends (...values: never[]) => unknown
    ? `${Prefix}${Name}`
    : never]: Owner[Name];
};

type Functions = Callable<typeof Wasm> &
  Callable<Wasm.Networks, "networks."> &
  Callable<Wasm.Recogniser, "recogniser."> &
  Callable<Wasm.Pair, "pair."> &
  Callable<Wasm.Classroom, "classroom."> &
  Callable<Wasm.Actor, "actor."> &
  Callable<Wasm.Lab, "lab."> &
  Callable<Wasm.Collection, "collection.">;

type AfterPixels<Name extends keyof Functions> =
  Parameters<Functions[Name]> extends [ImageData, ...infer Rest] ? Rest : never;

/** Each address is written out, because that is the form in which bundlers find a file. */
const files = () => ({
  "core_bg.wasm": new URL("../../../pkg/core_bg.wasm", import.meta.url),
  "full_bg.wasm": new URL("../../../pkg/full_bg.wasm", import.meta.url),
  "palm-detector.onnx": new URL("../../../pkg/palm-detector.onnx", import.meta.url),
  "hand-landmarks.onnx": new URL("../../../pkg/hand-landmarks.onnx", import.meta.url),
});

const broken = (cause: unknown) => new PalmarisError("download", undefined, { cause });

export class Engine {
  #networks?: Promise<void>;

  private constructor(
    readonly build: Build,
    private readonly bridge: Bridge<Thread>,
    private readonly options: EngineOptions,
  ) {}

  static async start(build: Build, options: EngineOptions = {}): Promise<Engine> {
    if (typeof WebAssembly === "undefined" || !(await simd())) throw new PalmarisError("unsupported");
    const [wasm, { default: source }] = await Promise.all([
      download(`${build}_bg.wasm`, options),
      import("./worker?source").catch((cause) => Promise.reject(coded(cause, "download"))),
    ]);
    const bridge = new Bridge<Thread>(source);
    await bridge
      .run((thread) => thread.start(build, transfer(wasm, [wasm])))
      // A file that was cut short, or a host's error page in its place, shows only when it is compiled.
      .catch((error) => Promise.reject(error.cause?.name === "CompileError" ? broken(error.cause) : error));
    return new Engine(build, bridge, options);
  }

  get alive(): boolean {
    return this.bridge.alive;
  }

  /** Fetches the hand-finding networks, once. */
  loadNetworks(): Promise<void> {
    this.#networks ??= (async () => {
      try {
        const [detector, landmarker] = await Promise.all([
          download("palm-detector.onnx", this.options),
          download("hand-landmarks.onnx", this.options),
        ]);
        await this.call("networks.load", new Uint8Array(detector), new Uint8Array(landmarker));
      } catch (cause) {
        this.#networks = undefined;
        throw this.alive ? broken(cause) : cause;
      }
    })();
    return this.#networks;
  }

  /** Calls a function of `src/wasm` by its name, or a method of one of its structs as in `"lab.begin"`. */
  call<Name extends keyof Functions>(name: Name, ...values: Parameters<Functions[Name]>) {
    return this.bridge.run((thread) => thread.call(name, values)) as Promise<ReturnType<Functions[Name]>>;
  }

  /** The same, for one that takes `ImageData` first. The worker reads that from `picture`, and closes it. */
  callOn<Name extends keyof Functions>(picture: ImageBitmap, name: Name, ...values: AfterPixels<Name>) {
    const result = this.bridge.run((thread) => thread.callOn(transfer(picture, [picture]), name, values));
    return result as Promise<ReturnType<Functions[Name]>>;
  }

  /** Gives the recogniser a camera's frame, scaled down to `size`, and closes it. `time` is in seconds. */
  giveFrame(frame: ImageBitmap, size: number, time: number) {
    return this.bridge.run((thread) => thread.giveFrame(transfer(frame, [frame]), size, time, Date.now()));
  }

  /** The size of the wasm's memory in bytes. It never shrinks, so this is also its peak. */
  memory(): Promise<number> {
    return this.bridge.run((thread) => thread.memory());
  }

  /** Calls that are under way fail with `reason`. */
  close(reason?: PalmarisError) {
    this.bridge.close(reason);
  }
}

function download(file: keyof ReturnType<typeof files>, { assets }: EngineOptions): Promise<ArrayBuffer> {
  const address = assets ? `${`${assets}`.replace(/\/$/, "")}/${file}` : files()[file].href;
  return read(address).catch((cause) => Promise.reject(broken(cause)));
}
