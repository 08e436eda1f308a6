import { Engine } from "palmaris";

let running: Promise<Engine> | undefined;

/** The page's engine with its networks. One that failed or crashed is replaced. */
export async function engine(): Promise<Engine> {
  running = Promise.resolve(running)
    .catch(() => undefined)
    .then((last) => (last?.alive ? last : Engine.start("full")));
  const started = await running;
  await started.loadNetworks();
  return started;
}

export const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());
