// The built viewer in Chromium. Its host is made up and answered from dist/, in a folder, as any host might serve it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("murmur/app/interface.js").Murmur} Murmur */
/**
 * Without `hasOwnLimits`, the adapter offers WebGPU's default limits and no more.
 * @typedef {import("playwright-core").BrowserContextOptions & { hasOwnLimits?: boolean }} Options
 */

export const SITE = "https://flock.test/some/folder/";
export const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];
/** In milliseconds. It only ends a test that hangs. */
const PATIENCE = 400_000;

/** @param {string} path from the project's root */
export const projectPath = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/**
 * A page that has not gone anywhere yet. When the test ends it must have had no errors and loaded nothing from elsewhere.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {Options} [options]
 */
export async function newPage(test, browser, { hasOwnLimits = false, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 320, height: 240 }, ...options });
  page.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const errors = [];
  // Chromium reports a bad shader or GPU command as a warning.
  page.on("console", (message) =>
    /Invalid|WGSL/.test(message.text()) || message.type() === "error" ? errors.push(message.text()) : 0,
  );
  page.on("pageerror", (error) => errors.push(String(error)));
  await page.route("**/*", (route) => {
    const [, file] =
      route
        .request()
        .url()
        .match(/^https?:\/\/flock\.test\/some\/folder\/([^?#]*)/) ?? [];
    if (file !== undefined) return route.fulfill({ path: projectPath(`dist/${file || "index.html"}`) });
    errors.push(`asked for ${route.request().url()}`);
    return route.abort();
  });
  await page.addInitScript(watchGpu, hasOwnLimits);
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  return { page, errors, murmur: remote(page) };
}

/**
 * As `newPage`, with the viewer started. Unless `options` says otherwise, it waits for its Start button.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {string} address after the site's
 * @param {Options} [options]
 */
export async function openViewer(test, browser, address, options = {}) {
  const viewer = await newPage(test, browser, { reducedMotion: "reduce", ...options });
  await viewer.page.goto(SITE + address);
  await viewer.murmur.stepCount();
  await frames(viewer.page);
  return viewer;
}

/**
 * In the page: keeps each device and a count of frames in `window.gpu`. The viewer's request for a device stays its own.
 * @param {boolean} hasOwnLimits
 */
function watchGpu(hasOwnLimits) {
  const scope = /** @type {any} */ (window);
  if (!scope.GPUAdapter) return;
  const gpu = (scope.gpu = { devices: /** @type {unknown[]} */ ([]), frames: 0 });
  const [{ requestDevice }, { getCurrentTexture }] = [scope.GPUAdapter.prototype, scope.GPUCanvasContext.prototype];
  const { requestAdapter } = scope.GPU.prototype;
  scope.GPU.prototype.requestAdapter = async function (/** @type {unknown} */ options) {
    const adapter = await requestAdapter.call(this, options);
    if (hasOwnLimits) return adapter;
    // A device for which nothing is asked has the default limits.
    const plain = await requestDevice.call(await requestAdapter.call(this, options));
    plain.destroy();
    return Object.defineProperty(adapter, "limits", { value: plain.limits });
  };
  scope.GPUAdapter.prototype.requestDevice = async function (/** @type {unknown} */ request) {
    gpu.devices.push(await requestDevice.call(this, request));
    return gpu.devices.at(-1);
  };
  scope.GPUCanvasContext.prototype.getCurrentTexture = function () {
    gpu.frames += 1;
    return getCurrentTexture.call(this);
  };
}

/**
 * Gives a count of the buffers that are made from now on, have such a label and are not destroyed.
 * @param {Page} page
 * @param {string} label a pattern for how it starts
 */
export async function watchBuffers(page, label) {
  await page.evaluate(`{
    window.held = new Set();
    const [{ createBuffer }, { destroy }] = [GPUDevice.prototype, GPUBuffer.prototype];
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const buffer = createBuffer.call(this, descriptor);
      if (descriptor.label?.match(/^${label}/)) held.add(buffer);
      return buffer;
    };
    GPUBuffer.prototype.destroy = function () {
      held.delete(this);
      destroy.call(this);
    };
  }`);
  return () => page.evaluate("held.size");
}

/**
 * `window.murmur`, called from outside.
 * @param {Page | import("playwright-core").Frame} page
 * @returns {Murmur}
 */
export function remote(page) {
  const call =
    (/** @type {string} */ name) =>
    (/** @type {unknown[]} */ ...values) =>
      page.evaluate(({ name, values }) => /** @type {any} */ (window).murmur[name](...values), { name, values });
  return new Proxy(/** @type {Murmur} */ ({}), { get: (_, name) => call(String(name)) });
}

/**
 * Lets the browser run some frames.
 * @param {Page} page
 */
export async function frames(page, count = 3) {
  for (let frame = 0; frame < count; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** @param {() => Promise<unknown>} holds */
export async function until(holds) {
  const start = Date.now();
  while (!(await holds())) {
    assert(Date.now() - start < PATIENCE, `it never came true that ${holds}`);
    await sleep(50);
  }
}

/**
 * The middle of the overlay's control whose description matches. Tab goes to it, and the page says where it is.
 * @param {Page} page
 * @param {RegExp} description
 */
export async function findControl(page, description, key = "Tab") {
  const seen = [];
  // Drops the focus, so that the search starts at one end.
  await page.keyboard.press("Escape");
  await frames(page, 2);
  while (seen.length < 80) {
    await page.keyboard.press(key);
    await frames(page, 2);
    seen.push(await page.locator("#focus").textContent());
    const box = description.test(String(seen.at(-1))) && (await restingBox(page));
    if (box) return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }
  assert.fail(`no control is ${description}, of ${seen.join("; ")}`);
}

/**
 * Where the control with the focus is, once it has scrolled into sight.
 * @param {Page} page
 * @returns {ReturnType<import("playwright-core").Locator["boundingBox"]>}
 */
async function restingBox(page) {
  const before = await page.locator("#focus").boundingBox();
  await frames(page);
  const box = await page.locator("#focus").boundingBox();
  return box?.y === before?.y ? box : restingBox(page);
}

/**
 * @param {Page} page
 * @param {RegExp} description
 * @param {string} [key] "Shift+Tab" looks from the end
 */
export async function clickControl(page, description, key) {
  const { x, y } = await findControl(page, description, key);
  await page.mouse.move(x, y);
  await frames(page, 2);
  await page.mouse.click(x, y);
  await frames(page);
}

/**
 * The file that `action` downloads.
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
export async function downloadOf(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
}

/**
 * A PNG's pixels as 0xrrggbb, row by row. Left out, it is a screenshot.
 * @param {Page} page
 * @param {Buffer} [png]
 */
export async function pixelsOf(page, png) {
  const bytes = new Uint8Array(png ?? (await page.screenshot()));
  const { width, height, rgba } = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([bytes]));
    const { width, height } = image;
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
    );
    context.drawImage(image, 0, 0);
    return { width, height, rgba: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
  }, bytes);
  const view = Buffer.from(rgba);
  return {
    width,
    height,
    colours: Array.from({ length: width * height }, (_, index) => view.readUIntBE(4 * index, 3)),
  };
}

/**
 * The rows of a state file, without their species.
 * @param {string} csv
 * @returns {Record<string, number>[]}
 */
export function rowsOf(csv) {
  const [header, ...rows] = csv
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, column) => [name, Number(row[column])])));
}

/** @type {(name: string, file: string) => string} */
export const readCase = (name, file) => readFileSync(projectPath(`tests/cases/${name}/${file}`), "utf8");

/**
 * Holds a state against what a case in tests/cases expects after its step.
 * @param {string} name
 * @param {string} state as CSV
 */
export function assertCase(name, state) {
  const [got, expected] = [state, readCase(name, "after.csv")].map(rowsOf);
  const meanSpeed = expected.reduce((sum, { vx, vy, vz = 0 }) => sum + Math.hypot(vx, vy, vz), 0) / expected.length;
  const side = Number(readCase(name, "scenario.toml").match(/size = \[([\d.]+)/)?.[1]);
  assert.equal(got.length, expected.length);
  expected.forEach((boid, index) => {
    const miss = (/** @type {string[]} */ ...axes) =>
      Math.hypot(...axes.map((axis) => (got[index][axis] ?? 0) - (boid[axis] ?? 0)));
    assert.deepEqual([got[index].id, got[index].neighbours], [boid.id, boid.neighbours]);
    assert(miss("vx", "vy", "vz") < 1e-4 * meanSpeed, `the velocity of boid ${boid.id}`);
    assert(miss("x", "y", "z") < 1e-6 * side, `the position of boid ${boid.id}`);
  });
}

/**
 * Holds that a video shows the preset `shy` at this size: moving black boids on white, up to its left edge.
 * @param {Buffer} video @param {number} width @param {number} height
 */
export function assertClip(video, width, height) {
  const options = "-loglevel error -i - -fps_mode passthrough -f rawvideo -pix_fmt gray -".split(" ");
  const [levels, size] = [execFileSync("ffmpeg", options, { input: video, maxBuffer: 2 ** 30 }), width * height];
  assert(levels.length >= 3 * size && levels.length % size === 0, `${levels.length / size} frames`);
  const [first, last] = [levels.subarray(0, size), levels.subarray(-size)];
  assert(last.filter((level, index) => index % width === 9 && level > 200).length > height / 2, "the panel shows");
  assert(last.filter((level, index) => level < 100 && first[index] > 200).length > 100, "nothing has moved");
}
