import { readFileSync } from "node:fs";

/** Gives the page a camera that shows one picture, and cuts the countdown before a shot short. */
export function showToCamera(page, file) {
  return page.evaluate(
    async (text) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))]));
      window.usualTimeout ??= setTimeout.bind(window);
      window.setTimeout = (work, wait) => window.usualTimeout(work, wait === 1000 ? 100 : wait);
      navigator.mediaDevices.getUserMedia = async () => {
        const canvas = Object.assign(document.createElement("canvas"), {
          width: picture.width,
          height: picture.height,
        });
        const stream = canvas.captureStream();
        const draw = () => (stream.active ? canvas.getContext("2d").drawImage(picture, 0, 0) : clearInterval(timer));
        const timer = setInterval(draw, 66);
        window.stream = stream;
        return stream;
      };
    },
    readFileSync(file, "base64"),
  );
}

export async function takeShot(page) {
  await page.waitForFunction(() => document.querySelector("video")?.videoWidth > 0);
  await page.getByRole("button", { name: "Take it" }).click();
  await page.locator("video").waitFor({ state: "detached" });
}
