// Stills, as files or as pixels.

import { coded, PalmarisError } from "./errors";

/** An image file or its bytes, or anything that the browser can draw. */
export type Image = Blob | Uint8Array | ImageBitmapSource;

/** The largest image that is read, of 120 megapixels, takes 720 MB as an uncompressed 16-bit TIFF. */
const MAX_BYTES = 750e6;

/** Files are decoded by the engine, so that they give what they give on the command line. */
export const isFile = (image: Image) => image instanceof Blob || image instanceof Uint8Array;

/** A file's bytes for the engine to decode, or else a picture from the browser. */
export async function readImage(image: Image): Promise<Uint8Array | ImageBitmap> {
  if (!isFile(image)) return createImageBitmap(image);
  const file = new Blob([image as BlobPart]);
  if (file.size > MAX_BYTES) throw new PalmarisError("too-large");
  return new Uint8Array(await file.arrayBuffer());
}

/** Puts a file's name before what is wrong with it. */
export function aboutImage(image: Image, cause: unknown): PalmarisError {
  const error = coded(cause, "not-an-image");
  const named = image instanceof File && error.code !== "aborted";
  return named ? new PalmarisError(error.code, `${image.name}: ${error.message}`, { cause }) : error;
}
