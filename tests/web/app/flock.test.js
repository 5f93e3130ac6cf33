// The engine and the renderer, on Chromium's WebGPU at its default limits.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch } from "../browser.js";
import { frames, openViewer, pixelsOf, projectPath, rowsOf, until, WEBGPU } from "./viewer.js";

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
    const read = (/** @type {string} */ file) => readFileSync(projectPath(`tests/cases/${name}/${file}`), "utf8");
    const { murmur } = await openViewer(test, browser, "?embed&preset=vicsek");
    await murmur.load(read("scenario.toml"), read("before.csv"));
    await murmur.step();
    const [got, expected] = [await murmur.state(), read("after.csv")].map(rowsOf);
    const meanSpeed = expected.reduce((sum, { vx, vy, vz = 0 }) => sum + Math.hypot(vx, vy, vz), 0) / expected.length;
    const side = Number(read("scenario.toml").match(/size = \[([\d.]+)/)?.[1]);
    assert.equal(got.length, expected.length);
    expected.forEach((boid, index) => {
      const miss = (/** @type {string[]} */ ...axes) =>
        Math.hypot(...axes.map((axis) => (got[index][axis] ?? 0) - (boid[axis] ?? 0)));
      assert.deepEqual([got[index].id, got[index].neighbours], [boid.id, boid.neighbours]);
      assert(miss("vx", "vy", "vz") < 1e-4 * meanSpeed, `the velocity of boid ${boid.id}`);
      assert(miss("x", "y", "z") < 1e-6 * side, `the position of boid ${boid.id}`);
    });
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
    for (const mode of ["species", "heading", "speed", "force", "effort", "crowding", "fed", "alarm"]) {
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

test("a flock that is replaced is freed at once", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=vicsek");
  await page.evaluate(`{
    window.held = new Set();
    const [{ createBuffer }, { destroy }] = [GPUDevice.prototype, GPUBuffer.prototype];
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const buffer = createBuffer.call(this, descriptor);
      if (/^FlockBuffers/.test(descriptor.label)) held.add(buffer);
      return buffer;
    };
    GPUBuffer.prototype.destroy = function () {
      held.delete(this);
      destroy.call(this);
    };
  }`);
  const held = [];
  for (const count of [300, 500, 200]) {
    await murmur.set("species.boid.count", count);
    await murmur.step();
    held.push(await page.evaluate("held.size"));
    await murmur.load("vicsek");
    held.push(await page.evaluate("held.size"));
  }
  assert.deepEqual(held, Array(6).fill(9));
});

test("the download is at most 3 MB gzipped", (test) => {
  const sizes = readdirSync(projectPath("dist")).map(
    (file) => gzipSync(readFileSync(projectPath(`dist/${file}`))).length,
  );
  const bytes = sizes.reduce((sum, size) => sum + size);
  test.diagnostic(`${bytes} bytes`);
  assert(bytes <= 3e6);
});
