// The Lab, on each of its three sources of hands.

import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "./app.js";
import { palmaris, photo } from "./hands.js";
import { expectWellMade } from "./looks.js";
import { showToCamera, takeShot } from "./still.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function open(page, site, source) {
  await page.goto(`${site.url}lab.html`);
  await expect(page.locator("#run")).toBeEnabled();
  await page.getByRole("radio", { name: source }).check();
}

async function run(page) {
  await press(page, "Run");
  await expect(page.locator("#run")).toBeEnabled({ timeout: 150_000 });
  return page.locator("#status").textContent();
}

async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return file.path();
}

test("a folder gives the numbers of the command line, with its errors and files", async ({ page, site }, info) => {
  // Three workers, however many cores there are.
  await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 }));
  const folder = info.outputPath("hands");
  palmaris(["synth", "people", folder, "--count", "4", "--sessions", "2", "--shots", "2", "--backdrop", "dark"]);
  const manifest = `${folder}/manifest.csv`;
  const [, subject] = readFileSync(manifest, "utf8").split("\n")[1].split(",");
  writeFileSync(manifest, `missing.png,${subject},2,synthetic\n`, { flag: "a" });
  const methods = ["palm", "widths:coefficients=30", "contour-pca"];
  const names = [...methods, methods.join("+")];
  const expected = JSON.parse(palmaris(["eval", folder, "--method", `${names}`, "--enrol", "2", "--json"]));

  await open(page, site, "A folder");
  expect(await run(page)).toContain("Choose or drop a folder");
  await page.locator("#files").setInputFiles(folder);
  await expect(page.locator("#news")).toHaveText("17 images of 4 hands.");
  await page.getByLabel("Also fuse").check();
  await page.getByText("Options of widths").click();
  await page.getByRole("spinbutton", { name: /^coefficients/ }).fill("30");
  expect(await run(page)).toContain("Done");

  const saved = async (name) => readFileSync(await download(page, page.getByRole("button", { name })), "utf8");
  const report = JSON.parse(await saved("as JSON"));
  expect(Object.keys(report.methods)).toEqual(names);
  expect(report.failures.map(({ path }) => path)).toEqual(["missing.png"]);
  for (const name of names) {
    const [ours, theirs] = [report.methods[name], expected.methods[name]];
    const counted = ({ eer, rank1, fta, cmc, genuine, impostor }) => ({ eer, rank1, fta, cmc, genuine, impostor });
    expect(counted(ours)).toEqual(counted(theirs));
    // It depends on every score, which the two processors round differently.
    expect(ours.d_prime / theirs.d_prime).toBeCloseTo(1, 1);
  }

  const verification = page.getByRole("table", { name: /^Verification/ });
  await verification.getByRole("button", { name: "d'" }).click();
  const byDPrime = names.toSorted((a, b) => report.methods[a].d_prime - report.methods[b].d_prime);
  await expect(verification.getByRole("rowheader")).toHaveText(byDPrime);

  await page.locator(".worst button").first().click();
  await expect(page.locator(".pair [data-key=image]")).toHaveCount(2);
  await expect(page.locator(".pair [data-key=patch]")).toHaveCount(2);
  await expectWellMade(page);

  expect(await saved("the report")).toContain("<title>Palmaris evaluation");
  expect((await saved("its scores")).trim().split("\n")).toHaveLength(1 + 8 * 4);
  const model = await download(page, page.getByRole("button", { name: "the model" }));
  const withModel = palmaris(["eval", folder, "--method", "contour-pca", "--enrol", "2", "--model", model, "--json"]);
  expect(JSON.parse(withModel).methods["contour-pca"].rank1).toBe(report.methods["contour-pca"].rank1);

  await page.getByLabel("The images show").selectOption("mask");
  for (const name of ["widths", "contour-pca"]) await page.locator(`#methods [value=${name}]`).uncheck();
  await run(page);
  await expect(page.locator("#results")).toContainText(/Nothing could be measured.*shows no palm lines/s);
});

test("a long run asks first and can be cancelled, and two cameras give a matrix", async ({ page, site }) => {
  await open(page, site, "Synthetic");
  await page.getByLabel("People").fill("750");
  await press(page, "Run");
  await expect(page.getByRole("dialog")).toContainText(/sampled impostors/);
  await press(page, "Sample");
  await page.waitForFunction(() => document.querySelector("#progress").value > 0);
  await press(page, "Cancel");
  await expect(page.locator("#status")).toHaveText("Cancelled.");
  await expect.poll(() => page.workers().length).toBe(1);

  await page.getByLabel("People").fill("2");
  await page.getByLabel("Shots of each").fill("2");
  expect(await run(page)).toContain("leaves no image to probe with");
  await page.getByLabel("N", { exact: true }).fill("1");
  expect(await run(page)).toContain("Done");
  const matrix = page.getByRole("table", { name: "palm: EER by the probe's device" });
  await expect(matrix.getByRole("rowheader")).toHaveText(["scanner", "webcam"]);
});

test("a class's hands need consent, and are exported, merged and evaluated", async ({ page, site }) => {
  page.on("dialog", (leaving) => leaving.accept());
  const dialog = page.getByRole("dialog");
  const confirm = (name) => dialog.getByRole("button", { name });
  async function collect(name, person) {
    await showToCamera(page, photo({ person }));
    await press(page, "Add a person");
    await dialog.getByLabel("nickname").fill(name);
    await confirm("Continue").click();
    await expect(dialog.locator("[name=consent]:invalid")).toBeFocused();
    await dialog.getByLabel("I agree").check();
    await confirm("Continue").click();
    await takeShot(page);
    await showToCamera(page, photo({ person, shot: 2 }));
    await press(page, `Add a shot: ${name}`);
    await takeShot(page);
  }

  await open(page, site, "A class");
  await expect(page.locator("#methods [value=appearance-ica]")).toHaveCount(0);
  await collect("<b>Fox", 1);
  await press(page, "Export");
  await dialog.getByLabel("A passphrase").fill("a long passphrase");
  await dialog.getByLabel("The same again").fill("a long passphrase");
  const file = await download(page, confirm("Export"));
  expect(readFileSync(file, "latin1")).toMatch(/^age-encryption/);

  await open(page, site, "A class");
  await collect("Owl", 2);
  await press(page, "Merge");
  await dialog.getByLabel("An exported collection").setInputFiles(file);
  await dialog.getByLabel("Its passphrase").fill("a long passphrase");
  await confirm("Merge").click();
  await expect(page.locator(".sitters span")).toHaveText(["Owl 2 shots", "<b>Fox 2 shots"]);
  await page.getByLabel("N", { exact: true }).fill("1");
  expect(await run(page)).toContain("Done");
  await expect(page.getByRole("table", { name: "Identification" }).getByRole("row").nth(1)).toContainText("100.00%");
  await expectWellMade(page);

  await press(page, "Remove: Owl");
  await expect(page.locator(".sitters li")).toHaveCount(1);
});
