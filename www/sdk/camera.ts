// A camera's frames, for as long as they can be trusted to keep coming.

import { coded, type ErrorCode, PalmarisError, unlessAborted } from "./errors";

/** The camera that faces the person, the one that faces away, or an id from `listCameras`. */
export type CameraChoice = "front" | "rear" | (string & {});

const REFUSALS: Record<string, ErrorCode> = {
  NotAllowedError: "camera-denied",
  SecurityError: "camera-denied",
  NotFoundError: "camera-missing",
  OverconstrainedError: "camera-missing",
};

/** A canvas sends no frame while it shows the same picture, so after this many milliseconds the last one serves. */
const FRAME_WAIT = 250;
/** A camera that shows nothing for so many milliseconds is not going to. */
const START_WAIT = 10_000;

/** The cameras that the browser names. It names none until one has been allowed. */
export async function listCameras(): Promise<{ id: string; label: string }[]> {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices
    .filter(({ kind, deviceId, label }) => kind === "videoinput" && deviceId && label)
    .map(({ deviceId, label }) => ({ id: deviceId, label }));
}

export async function openCamera(choice: CameraChoice, signal: AbortSignal): Promise<MediaStream> {
  const facingMode = choice === "front" ? "user" : choice === "rear" ? "environment" : undefined;
  // Beyond full HD a palm gains no detail that is used, and frames come more slowly.
  const size = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 30 } };
  const video = { ...size, ...(facingMode ? { facingMode } : { deviceId: { exact: choice } }) };
  if (!navigator.mediaDevices) throw new PalmarisError("camera-missing");
  const opening = navigator.mediaDevices.getUserMedia({ video });
  try {
    return await unlessAborted(opening, signal);
  } catch (cause) {
    // The person may yet allow the camera for a capture that was cancelled.
    opening.then(stopCamera, () => {});
    throw coded(cause, REFUSALS[(cause as Error).name] ?? "camera-busy");
  }
}

export function stopCamera(stream: MediaStream) {
  for (const track of stream.getTracks()) track.stop();
}

/** Yields the newest frame whenever it is asked, so a slow device skips frames and never falls behind. */
export async function* frames(stream: MediaStream, signal: AbortSignal): AsyncGenerator<ImageBitmap, never> {
  const [track] = stream.getVideoTracks();
  const video = document.createElement("video");
  Object.assign(video, { muted: true, playsInline: true, srcObject: stream });
  // A video that does not play shows below, as one without frames.
  video.play().catch(() => {});
  const fault = new AbortController();
  const stop = AbortSignal.any([signal, fault.signal]);
  const checkHidden = () => document.hidden && fault.abort(new PalmarisError("hidden"));
  document.addEventListener("visibilitychange", checkHidden, { signal: stop });
  checkHidden();
  let lastSeen = performance.now();
  let next = nextFrame(video);
  try {
    for (;;) {
      await unlessAborted(next, stop);
      next = nextFrame(video);
      if (track?.readyState !== "live" || performance.now() - lastSeen > START_WAIT) {
        throw new PalmarisError("camera-lost");
      }
      // This fails until the first frame is there, and for a moment while a phone turns.
      const frame = await createImageBitmap(video).catch(() => {});
      if (frame) {
        yield frame;
        lastSeen = performance.now();
      }
    }
  } finally {
    fault.abort();
    video.srcObject = null;
  }
}

function nextFrame(video: HTMLVideoElement): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      video.cancelVideoFrameCallback(request);
      resolve();
    };
    const timer = setTimeout(done, FRAME_WAIT);
    const request = video.requestVideoFrameCallback(done);
  });
}
