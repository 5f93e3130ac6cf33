// A short run in Firefox, whose WebGPU and shader compiler are not Chromium's.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { test } from "node:test";
import { launchFirefox } from "../firefox.js";
import { assertCase, assertClip, projectPath, readCase, until } from "./viewer.js";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const COUNT_COLOURS = `fetch("data:image/png;base64," + arguments[0])
  .then(async (response) => createImageBitmap(await response.blob()))
  .then((image) => {
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return new Set(new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer)).size;
  })`;

/** @param {import("node:test").TestContext} test */
async function serveViewer(test) {
  const server = createServer((request, response) => {
    const name = new URL(String(request.url), "http://host").pathname.slice(1) || "index.html";
    if (name === "blank.html") return response.setHeader("Content-Type", TYPES[".html"]).end("<!doctype html><body>");
    readFile(projectPath(`dist/${name}`)).then(
      (bytes) => response.setHeader("Content-Type", TYPES[extname(name)] ?? "application/wasm").end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}

test("Firefox takes the reference steps, and plays and draws presets", async (test) => {
  const firefox = await launchFirefox(test);
  await firefox.open(`${await serveViewer(test)}?embed&preset=shy`);
  await firefox.evaluate("murmur.pause()");
  for (const name of ["nearest", "predators-3d"]) {
    const files = [readCase(name, "scenario.toml"), readCase(name, "before.csv")];
    await firefox.evaluate("murmur.load(...arguments).then(() => murmur.step())", ...files);
    assertCase(name, await firefox.evaluate("murmur.state()"));
  }
  for (const preset of ["worms", "starlings"]) {
    const small = `species.${preset === "worms" ? "boid" : "starling"}.count`;
    await firefox.evaluate(`murmur.load("${preset}"), murmur.set("${small}", 500), murmur.play()`);
    await until(async () => (await firefox.evaluate("murmur.stepCount()")) > 5);
    await firefox.evaluate("murmur.step()");
    await until(async () => (await firefox.evaluate(COUNT_COLOURS, await firefox.screenshot())) > 50);
    assert.equal(await firefox.evaluate(`document.querySelector("main").checkVisibility()`), false);
  }
});

test("Firefox shows a transparent <murmur-flock>, and measures it", async (test) => {
  const firefox = await launchFirefox(test);
  await firefox.open(`${await serveViewer(test)}blank.html`);
  const count = await firefox.evaluate(`window.eval('import("/engine.js")').then(async () => {
    document.body.innerHTML = '<murmur-flock preset="vicsek" count="500" transparent></murmur-flock>';
    const flock = await document.querySelector("murmur-flock").simulation;
    await flock.shown;
    await flock.run(5);
    return (await flock.metrics({ link: 0.5 })).boid.count;
  })`);
  assert.equal(count, 500);
  await until(async () => (await firefox.evaluate(COUNT_COLOURS, await firefox.screenshot())) > 50);
});

test("Firefox records a clip", async (test) => {
  const firefox = await launchFirefox(test);
  await firefox.open(`${await serveViewer(test)}?embed&preset=shy`);
  await firefox.evaluate(`murmur.step().then(() => {
    Object.assign(document.querySelector("canvas").style, { width: "400px", height: "300px" });
    window.saved = new Promise((resolve) => (URL.createObjectURL = (video) => (resolve(video), "#")));
    HTMLAnchorElement.prototype.click = () => {};
    return murmur.play();
  })`);
  await until(() => firefox.evaluate(`document.querySelector("canvas").width === 400`));
  await firefox.press("m");
  const enough = (await firefox.evaluate("murmur.stepCount()")) + 90;
  await until(async () => (await firefox.evaluate("murmur.stepCount()")) > enough);
  await firefox.press("m");
  const video = await firefox.evaluate("saved.then((video) => video.bytes()).then((bytes) => bytes.toBase64())");
  assertClip(Buffer.from(video, "base64"), 400, 300);
});

test("Firefox passes ?check", async (test) => {
  const firefox = await launchFirefox(test);
  await firefox.open(`${await serveViewer(test)}?check`);
  const report = () => firefox.evaluate(`document.querySelector("#report pre").textContent`);
  // Each line is waited for by itself, so that only a hang takes too long.
  for (let line = 1; line <= 13; line++) {
    await until(async () => (await report()).split(/ok {6}|FAILED/).length > line);
  }
  assert.doesNotMatch(await report(), /FAILED/);
});
