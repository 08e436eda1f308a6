// `palmaris/testing`: a camera for tests and demonstrations, before which a synthetic hand does as it is told.

import { Engine, type EngineOptions, type Gallery, type Instruction, type Pose } from "..";

export interface FakeCameraOptions extends EngineOptions {
  /** Whose hand it is: any whole number from 0. The default is 1. */
  person?: number;
  /** The room, the light and the hand's place, which are the same for every person. The default is 1. */
  shot?: number;
  /** Whether it is their left hand. */
  left?: boolean;
}

/** A movement is drawn in so many steps, each way. */
const STEPS = 6;
/** In milliseconds: between frames, and from a new pose being asked for until the hand starts to move. */
const FRAME = 50;
const REACTION = 250;
/** The instructions that change how the open hand is held. */
const VIEWS: Instruction[] = ["nearer", "further", "tilt", "tilt-back"];

/**
 * Gives a stream of a synthetic hand that obeys the guidance of `gallery`. Pass it as a capture's `source`, or return it
 * from a stand-in for `getUserMedia`. Stopping its track frees it.
 */
export async function fakeCamera(gallery: Pick<Gallery, "on">, options: FakeCameraOptions = {}): Promise<MediaStream> {
  const { person = 1, shot = 1, left = false } = options;
  const engine = await Engine.start("full", options);
  const canvas = document.createElement("canvas");
  const drawn = new Map<string, ImageData>();
  const still = { pose: "open" as Pose, step: 0, view: "hold-still" as Instruction };
  let hand = still;
  let asked: { pose?: Pose; time: number } = { time: 0 };
  let goal: Pose | undefined;
  /** It moves on only once the gallery has seen where it is, so a slow machine misses no part of a movement. */
  let wasSeen = false;

  async function draw() {
    const { pose, step, view } = hand;
    const key = `${step > 0 && pose} ${step} ${view}`;
    const image = drawn.get(key) ?? (await engine.call("actor.frame", pose, step / STEPS, view));
    drawn.set(key, image);
    if (canvas.width !== image.width) Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
  }

  function move() {
    if (performance.now() - asked.time >= REACTION) goal = asked.pose;
    if (!wasSeen) return;
    const pose = hand.step > 0 ? hand.pose : (goal ?? hand.pose);
    hand = { ...hand, pose, step: Math.max(0, Math.min(STEPS, hand.step + (goal === pose ? 1 : -1))) };
    wasSeen = false;
  }

  try {
    await engine.call("actor.cast", person, left, shot);
    await draw();
  } catch (error) {
    engine.close();
    throw error;
  }
  const stream = canvas.captureStream();
  const listening = [
    gallery.on("camera", () => {
      [hand, asked, goal] = [still, { time: 0 }, undefined];
    }),
    gallery.on("guidance", ({ pose, instruction }) => {
      if (pose !== asked.pose) asked = { pose, time: performance.now() };
      if (VIEWS.includes(instruction)) hand = { ...hand, view: instruction };
      wasSeen = true;
    }),
  ];

  async function play() {
    while (stream.active) {
      move();
      await Promise.all([draw(), new Promise((resolve) => setTimeout(resolve, FRAME))]);
    }
  }
  // If the engine fails, the stream ends as an unplugged camera's does.
  play()
    .catch(() => stream.getTracks()[0]?.stop())
    .finally(() => {
      for (const stop of listening) stop();
      engine.close();
    });
  return stream;
}
