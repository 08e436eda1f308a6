// Stills, as files or as pixels.

import { coded, PalmarisError } from "./errors";

/** A thermal image's file, with those of the photo taken with it and of a saved calibration if there are any. */
export interface ThermalFiles {
  thermal: Blob | Uint8Array;
  photo?: Blob | Uint8Array;
  calibration?: Blob | Uint8Array;
}

/** An image file or its bytes, a thermal camera's files, or anything that the browser can draw. */
export type Image = Blob | Uint8Array | ThermalFiles | ImageBitmapSource;

/** The largest image that is read, of 120 megapixels, takes 720 MB as an uncompressed 16-bit TIFF. */
const MAX_BYTES = 750e6;

/** Files are decoded by the engine, so that they give what they give on the command line. */
export const isFile = (image: Image) => image instanceof Blob || image instanceof Uint8Array || isThermal(image);
export const isThermal = (image: Image): image is ThermalFiles => Object.hasOwn(image, "thermal");

async function readFile(bytes: Blob | Uint8Array): Promise<Uint8Array> {
  const file = new Blob([bytes as BlobPart]);
  if (file.size > MAX_BYTES) throw new PalmarisError("too-large");
  return new Uint8Array(await file.arrayBuffer());
}

/** A file's bytes for the engine to decode, or else a picture from the browser. */
export async function readImage(image: Exclude<Image, ThermalFiles>): Promise<Uint8Array | ImageBitmap> {
  return isFile(image) ? readFile(image as Blob | Uint8Array) : createImageBitmap(image as ImageBitmapSource);
}

export async function readThermal({ thermal, photo, calibration }: ThermalFiles) {
  const read = async (file?: Blob | Uint8Array) => file && readFile(file);
  return [await readFile(thermal), await read(photo), await read(calibration)] as const;
}

/** Puts a file's name before what is wrong with it. */
export function aboutImage(image: Image, cause: unknown): PalmarisError {
  if (isThermal(image)) return aboutImage(image.thermal, cause);
  const error = coded(cause, "not-an-image");
  const named = image instanceof File && error.code !== "aborted";
  return named ? new PalmarisError(error.code, `${image.name}: ${error.message}`, { cause }) : error;
}
