// The hands that an evaluation runs on: a folder's files, or synthetic people.

import { type Engine, type Manifest, PalmarisError } from "palmaris";
import { withPhoto } from "../figures/photo";

export interface Data {
  manifest: Manifest;
  /** An entry's features, by the evaluation that `engine` has begun. */
  features(engine: Engine, entry: number): Promise<Uint8Array>;
  /** Hands an entry's file, and any thermal one, to `use`. Missing where no image is kept. */
  read?<T>(engine: Engine, entry: number, use: (file: Uint8Array, thermal?: Uint8Array) => Promise<T>): Promise<T>;
}

function ofImages(manifest: Manifest, read: NonNullable<Data["read"]>): Data {
  const features = (engine: Engine, entry: number) =>
    read(engine, entry, (file, thermal) => engine.call("lab.extract", file, thermal)).catch((error) =>
      engine.call("lab.failed", error.message),
    );
  return { manifest, read, features };
}

export async function synthetic(desk: Engine, people: number, shots: number, devices: number): Promise<Data> {
  const manifest = await desk.call("populationManifest", people, shots, devices);
  return ofImages(manifest, async (engine, entry, use) =>
    use(await engine.call("lab.populationFile", manifest.entries?.[entry]?.path ?? "")),
  );
}

/** Each file by its path from inside the folder. It is opened when needed: thousands at once would freeze the page. */
export type Files = Map<string, () => Promise<File>>;

export async function folder(desk: Engine, files: Files): Promise<Data> {
  const table = [...files].find(([path]) => path.toLowerCase() === "manifest.csv")?.[1];
  const manifest = await desk.call("folderManifest", [...files.keys()], table && (await bytes(await table())));
  const find = (path = "") => {
    const file = files.get(path) ?? files.get(path.replaceAll("\\", "/").replace(/^\.\//, ""));
    if (!file) throw new PalmarisError("invalid", `${path} is not in the folder`);
    return file();
  };
  return ofImages(manifest, async (_, entry, use) => {
    const { path, thermal } = manifest.entries?.[entry] ?? {};
    const second = thermal ? await bytes(await find(thermal)) : undefined;
    return withPhoto(await find(path), (file) => use(file, second));
  });
}

export const bytes = async (file: Blob) => new Uint8Array(await file.arrayBuffer());

export const chosenFiles = (list: FileList): Files =>
  new Map([...list].map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), async () => file]));

/** One dropped folder is the set. Several things are taken as the set's contents. */
export async function droppedFiles({ items }: DataTransfer): Promise<Files> {
  const dropped = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const root = dropped.length === 1 && dropped[0]?.isDirectory ? dropped[0].fullPath : "";
  const files: Files = new Map();
  async function walk(entry: FileSystemEntry) {
    if (entry.isFile) {
      const open = () => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      files.set(entry.fullPath.slice(root.length + 1), open);
      return;
    }
    // A reader gives a hundred entries at a time.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const more = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await more(); some.length > 0; some = await more()) await Promise.all(some.map(walk));
  }
  await Promise.all(dropped.map(walk));
  return files;
}
