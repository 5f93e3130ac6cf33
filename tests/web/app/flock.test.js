// The engine and the renderer, on Chromium's WebGPU at its default limits.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch } from "../browser.js";
import {
  assertCase,
  frames,
  newPage,
  openViewer,
  pixelsOf,
  projectPath,
  readCase,
  rowsOf,
  until,
  SITE,
  watchBuffers,
  WEBGPU,
} from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

test("every preset draws and moves", async (test) => {
  const { page, murmur, errors } = await openViewer(test, browser, "?embed&preset=vicsek");
  await murmur.pause();
  for (const file of readdirSync(projectPath("assets/presets"))) {
    await test.test(file, async () => {
      await murmur.load(file.replace(".toml", ""));
      await frames(page);
      const before = await pixelsOf(page);
      await murmur.play();
      await until(async () => (await murmur.stepCount()) > 0);
      await murmur.step(3);
      await frames(page);
      const after = await pixelsOf(page);
      assert.deepEqual(errors, []);
      assert(new Set(after.colours).size > 20, "the picture is blank");
      assert(
        after.colours.filter((colour, index) => colour !== before.colours[index]).length > 50,
        "nothing has moved",
      );
    });
  }
});

for (const name of ["shy", "nearest", "predators-3d"]) {
  test(`one step of ${name} gives the reference result`, async (test) => {
    const { murmur } = await openViewer(test, browser, "?embed&preset=vicsek");
    await murmur.load(readCase(name, "scenario.toml"), readCase(name, "before.csv"));
    await murmur.step();
    assertCase(name, await murmur.state());
  });
}

for (const preset of ["meadow", "starlings"]) {
  test(`${preset} runs with every feature of the look on`, async (test) => {
    const { page, murmur } = await openViewer(test, browser, `?embed&preset=${preset}&count=500`);
    const centre = preset === "meadow" ? [50, 50] : [5, 5, 5];
    await murmur.set("obstacles", [{ shape: "ball", centre, radius: 3 }]);
    for (const [key, value] of Object.entries({ trails: 20, grid: true, outline: true, inspect: 7 })) {
      await murmur.set(`look.${key}`, value);
    }
    // Opened afresh, so that the boid is inspected.
    await murmur.load(await murmur.scenario());
    for (const mode of ["species", "heading", "speed", "force", "effort", "crowding", "fed", "alarm", "flock"]) {
      await murmur.set("look.colour_by", mode);
      await murmur.step();
      await frames(page, 2);
    }
    await page.keyboard.press("7");
    await page.mouse.click(160, 120);
    await frames(page);
    await murmur.step();
    assert((await murmur.stepCount()) >= 9);
    assert.equal(await page.evaluate("gpu.devices.length"), 1);
  });
}

test("200,000 boids step", async (test) => {
  const { murmur } = await openViewer(test, browser, "?embed&preset=vicsek&count=200k");
  const before = rowsOf(await murmur.state());
  await murmur.step(2);
  const after = rowsOf(await murmur.state());
  assert.equal(after.length, 200_000);
  assert(after.every((boid, id) => boid.id === id && (boid.x !== before[id].x || boid.y !== before[id].y)));
});

test("too large a count is told the maximum, and the flock stays", async (test) => {
  const { murmur } = await openViewer(test, browser, "?embed&preset=shy");
  const before = await murmur.state();
  await assert.rejects(murmur.set("species.boid.count", 9_000_000), /its maximum is 8388608/);
  assert.equal(await murmur.state(), before);
});

test("an adapter with larger buffers holds a larger flock", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=shy", { hasOwnLimits: true });
  const offered = await page.evaluate("navigator.gpu.requestAdapter().then(({ limits }) => limits.maxStorageBufferBindingSize)");
  assert(Number(offered) > 2 ** 27);
  assert.equal(await page.evaluate("gpu.devices[0].limits.maxStorageBufferBindingSize"), offered);
  const most = new RegExp(`its maximum is ${Math.floor(Number(offered) / 16)}$`, "m");
  await assert.rejects(murmur.set("species.boid.count", 268_000_000), most);
  await murmur.step();
});

test("the picture keeps moving while a shader compiles", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=starlings&count=300");
  await page.evaluate(`{
    const { createComputePipelineAsync } = GPUDevice.prototype;
    const released = new Promise((resolve) => (window.release = resolve));
    GPUDevice.prototype.createComputePipelineAsync = function (descriptor) {
      window.isCompiling = true;
      return released.then(() => createComputePipelineAsync.call(this, descriptor));
    };
  }`);
  await murmur.play();
  const change = murmur.set("species.starling.vision.nearest", 12);
  await until(() => page.evaluate("window.isCompiling"));
  const before = await pixelsOf(page);
  await until(async () => (await pixelsOf(page)).colours.filter((now, index) => now !== before.colours[index]).length > 50);
  await page.evaluate("release()");
  await change;
  await murmur.step();
  assert.equal(rowsOf(await murmur.state())[0].neighbours, 12);
});

test("a flock that is replaced is freed at once", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=vicsek");
  const countHeld = await watchBuffers(page, "(Population|Store|Sort)");
  const held = [];
  for (const count of [300, 500, 200]) {
    await murmur.set("species.boid.count", count);
    await murmur.step();
    held.push(await countHeld());
    await murmur.load("vicsek");
    held.push(await countHeld());
  }
  // Seven buffers of the boids, and four of their index.
  assert.deepEqual(held, Array(6).fill(11));
});

test("the download is at most 4 MB gzipped", async (test) => {
  const { page, murmur } = await newPage(test, browser, { reducedMotion: "reduce" });
  /** @type {number[]} */
  const sizes = [];
  page.on("request", (request) => {
    const file = request.url().slice(SITE.length) || "index.html";
    sizes.push(gzipSync(readFileSync(projectPath(`dist/${file}`))).length);
  });
  await page.goto(SITE);
  await murmur.stepCount();
  const bytes = sizes.reduce((sum, size) => sum + size);
  test.diagnostic(`${bytes} bytes`);
  assert(bytes > 3e6 && bytes <= 4e6);
});

test("a state's frame and columns can be chosen, and its warnings are told", async (test) => {
  const { murmur } = await openViewer(test, browser, "?preset=vicsek");
  await murmur.pause();
  assert.deepEqual(await murmur.warnings(), []);
  const tracks = "frame,px,y\n0,1,1\n1,2,2\n1,30,3\n";
  await assert.rejects(murmur.load("vicsek", tracks, { columns: "x=px" }), /several frames/);
  await murmur.load("vicsek", tracks, { columns: "x=px", frame: 1 });
  assert.equal(rowsOf(await murmur.state()).length, 2);
  assert.match((await murmur.warnings()).join(), /made up.*1 of 2 boids start outside/);
});
