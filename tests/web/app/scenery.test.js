// Meshes, forms and the timeline in a browser, where files come only by picker or drop.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { clickControl, openViewer, pixelsOf, rowsOf, SITE, until, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

const FLOOR = "v -90 0 -90\nv 90 0 -90\nv 90 0 90\nv -90 0 90\nf 1 2 3 4\n";
const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><path d="M0 0h5v10h-5z"/></svg>';
const SCENARIO = `world = { size = [100, 100, 100], edges = "bounce", wind = [0, -0.5, 0] }
species.moth = { count = 50, speed.max = 3 }
obstacles = [{ shape = "mesh", file = "models/floor.obj", centre = [50, 0, 50] }]
timeline = [{ key = "obstacles.0.centre.1", steps = [0, 10], values = [-5, 70] }]`;

/**
 * @param {import("playwright-core").Page} page
 * @param {Record<string, string>} files
 */
const drop = (page, files) =>
  page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.querySelector("canvas")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);

/** @param {import("./viewer.js").Murmur} murmur */
async function assertFloorLifts(murmur) {
  await until(async () => /floor\.obj/.test(await murmur.scenario()));
  await murmur.step(20);
  assert(rowsOf(await murmur.state()).every(({ y }) => y > 70));
}

test("a scenario comes with its mesh, and its link waits for that to be dropped", async (test) => {
  const options = { viewport: { width: 720, height: 1000 }, permissions: ["clipboard-read", "clipboard-write"] };
  const { page, murmur } = await openViewer(test, browser, "?preset=shy", options);
  await drop(page, { "floor.obj": FLOOR, "mine.toml": SCENARIO });
  await assertFloorLifts(murmur);

  await clickControl(page, /^Copy link/);
  const readClipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await until(readClipboard);
  const link = await readClipboard();
  const copy = await openViewer(test, browser, `?embed${link.slice(SITE.length)}`);
  await until(async () => (await pixelsOf(copy.page)).colours.includes(0xff8a80));
  await drop(copy.page, { "floor.obj": FLOOR });
  await assertFloorLifts(copy.murmur);
});

test("a page's script hands over a file, and a dropped picture becomes a form", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=shy&embed");
  await assert.rejects(murmur.load(SCENARIO), /models\/floor\.obj: this page has not been given it/);
  await murmur.addFile("floor.obj", FLOOR);
  await murmur.load(SCENARIO);
  await assertFloorLifts(murmur);

  await murmur.load("world.size = [100, 100]\nspecies.moth = { count = 50, speed.max = 3 }");
  await drop(page, { "logo.svg": LOGO });
  await until(async () => /kind = "form"/.test(await murmur.scenario()));
  await murmur.step(200);
  assert(rowsOf(await murmur.state()).every(({ x }) => x > 9 && x < 51));
});

test("birds sit on the built-in town, and a page's script can hand over a sky", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=roost&count=300&embed");
  await murmur.pause();
  await murmur.set("species.starling.attributes.perched", 1);
  await murmur.step(12);
  assert(rowsOf(await murmur.state()).filter(({ vx, vy }) => vx === 0 && vy === 0).length > 250);

  // One pixel of pure green, at half of full light.
  await page.evaluate(async () => {
    const header = new TextEncoder().encode("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n");
    await Reflect.get(window, "murmur").addFile("sky.hdr", Uint8Array.of(...header, 0, 128, 0, 128));
  });
  await murmur.set("look.sky.file", "sky.hdr");
  await murmur.set("camera.aperture", 0.05);
  await until(async () => (await pixelsOf(page)).colours.includes(0x00bc00));
});
