// The canvas: its size, its colours, and clips of it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { assertClip, downloadOf, frames, openViewer, pixelsOf, until, watchBuffers, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

/** @param {import("playwright-core").Page} page */
const sizes = (page) =>
  page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => ({
    pixels: [canvas.width, canvas.height],
    box: [canvas.clientWidth, canvas.clientHeight],
    window: [innerWidth, innerHeight],
  }));

test("the canvas follows the page, and the flock outlasts a size of nothing", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=shy");
  await murmur.step(3);
  const state = await murmur.state();
  for (const style of ["width: 800px; height: 0", "width: 0; height: 0", ""]) {
    await page.locator("canvas").evaluate((canvas, style) => canvas.setAttribute("style", style), style);
    await frames(page);
  }
  await page.setViewportSize({ width: 401, height: 263 });
  await until(async () => String((await sizes(page)).pixels) === "401,263");
  assert.equal(await murmur.state(), state);
  assert(new Set((await pixelsOf(page)).colours).size > 20, "the picture is blank");
});

test("the maps of an earlier size are freed at once", async (test) => {
  const { page } = await openViewer(test, browser, "?embed&preset=meadow&count=500");
  const countHeld = await watchBuffers(page, "Maps");
  const held = [];
  for (const width of [340, 360, 380, 400]) {
    await page.setViewportSize({ width, height: 240 });
    await until(async () => (await sizes(page)).pixels[0] === width);
    await frames(page);
    held.push(await countHeld());
  }
  assert(Number(held[0]) > 0);
  assert.deepEqual(held, Array(4).fill(held[0]));
});

for (const scale of [0.5, 2, 2.625]) {
  test(`the canvas keeps its size at a display scale of ${scale}`, async (test) => {
    const scaled = await launch([...WEBGPU, `--force-device-scale-factor=${scale}`, "--window-size=500,300"]);
    const { page, murmur } = await openViewer(test, scaled, "?preset=shy", { viewport: null });
    test.after(() => scaled.close());
    const first = await sizes(page);
    await murmur.step();
    await frames(page, 5);
    assert.deepEqual(await sizes(page), first);
    assert.deepEqual(first.box, first.window);
    // A length in CSS pixels is rounded to a whole one.
    first.pixels.forEach((pixels, axis) =>
      assert(Math.abs(pixels / scale - first.box[axis]) <= 1, JSON.stringify(first)),
    );
  });
}

test("a 1001 by 563 screenshot has the page's pixels, and they have the scenario's colour", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=shy", {
    viewport: { width: 1001, height: 563 },
  });
  await murmur.set("look.background", "#336699");
  await murmur.step();
  const file = await downloadOf(page, () => page.keyboard.press("s"));
  const [saved, shown] = [await pixelsOf(page, file.buffer), await pixelsOf(page)];
  assert.deepEqual([file.name, saved.width, saved.height], ["shy.png", 1001, 563]);
  assert.equal(saved.colours.filter((colour, index) => colour !== shown.colours[index]).length, 0);
  const background = saved.colours.filter((colour) => colour === 0x336699).length / saved.colours.length;
  assert(background > 0.5 && background < 0.999, `${background} of the picture is background`);
});

test("a clip has the moving flock, and not the panel", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=shy", { viewport: { width: 744, height: 520 } });
  await murmur.play();
  await page.keyboard.press("m");
  const enough = (await murmur.stepCount()) + 60;
  await until(async () => (await murmur.stepCount()) > enough);
  const clip = await downloadOf(page, () => page.keyboard.press("m"));
  assert.match(clip.name, /^shy\.(mp4|webm)$/);
  assertClip(clip.buffer, 400, 520);
});
