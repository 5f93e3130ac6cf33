// The examples of docs/pages.md, and the package that they would come in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { frames, pixelsOf, projectPath, until, WEBGPU } from "../app/viewer.js";
import { launch } from "../browser.js";
import { pathOf, write } from "../murmur.js";
import { newSite, ROOT, stepOf, untilShown } from "./page.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

/** @type {(one: number[], other: number[]) => number} */
const differing = (one, other) => one.filter((colour, index) => Math.abs((colour >> 16) - (other[index] >> 16)) > 24).length;

test("the home page has starlings behind its text, from at most 2 MB gzipped", async (test) => {
  const options = { viewport: { width: 480, height: 320 }, reducedMotion: /** @type {const} */ ("reduce") };
  const { page, asked } = await newSite(test, browser, {}, options);
  await page.goto(`${ROOT}examples/web/home.html`);
  await untilShown(page);
  await frames(page, 10);
  const withBirds = await pixelsOf(page);
  await page.locator("header murmur-flock").evaluate((element) => element.remove());
  assert(differing(withBirds.colours, (await pixelsOf(page)).colours) > 1000);
  await page.getByRole("link").click();
  await page.getByRole("slider", { name: "Noise" }).waitFor();
  assert((await stepOf(page)) >= 0);

  const sizes = asked.filter((path) => path.startsWith("dist/")).map((path) => gzipSync(readFileSync(projectPath(path))).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  test.diagnostic(`${bytes} bytes`);
  assert(bytes > 1e6 && bytes <= 2e6);
});

test("three.js draws the birds where they are, on their own device and with nothing read back", async (test) => {
  const { page } = await newSite(test, browser, {}, { viewport: { width: 480, height: 270 } });
  await page.goto(`${ROOT}examples/web/three.html`);
  await page.waitForFunction("window.flock");
  await page.evaluate("GPUBuffer.prototype.mapAsync = new Proxy(GPUBuffer.prototype.mapAsync, { apply(map, buffer, values) { if (buffer.size > 20000) throw Error('a read-back'); return map.apply(buffer, values) } }); 0");
  await until(async () => Number(await page.evaluate("flock.step")) > 155);
  assert.equal(await page.evaluate("gpu.devices.length"), 1);

  // Every bird is put at one place, and then at another.
  await page.evaluate("flock.advance = () => {}");
  const picture = async (/** @type {number[]} */ positions) => {
    await page.evaluate(`flock.assign(null, { positions: [${positions}], velocities: [0, 0.01, 0] })`);
    await frames(page, 5);
    return (await pixelsOf(page)).colours;
  };
  const [near, away] = [await picture([72, 30.2, 136]), await picture([60, -50, 60])];
  const changed = near.flatMap((colour, index) => (differing([colour], [away[index]]) ? index : []));
  const inMiddle = changed.filter((index) => Math.hypot((index % 480) - 240, index / 480 - 135) < 20);
  assert(inMiddle.length > 30 && inMiddle.length > 0.7 * changed.length, `${inMiddle.length} of ${changed.length}`);
});

test("npm pack makes a package that has the engine alone, with its types, and that a server can import", () => {
  const inFolder = { cwd: pathOf("site"), encoding: /** @type {const} */ ("utf8") };
  mkdirSync(inFolder.cwd);
  write("site/package.json", '{ "type": "module" }');
  const packed = execFileSync("npm", ["pack", "--silent", projectPath("dist")], inFolder).trim();
  execFileSync("npm", ["install", "--silent", "--offline", "--no-audit", `./${packed}`], inFolder);
  const files = readdirSync(pathOf("site/node_modules/murmuration"));
  assert(files.includes("murmuration_readers_bg.wasm") && !files.includes("murmuration_bg.wasm"), String(files));

  write(
    "site/main.ts",
    `import { Simulation } from "murmuration";
    const positions: Float32Array = await (await Simulation.create("vicsek", { count: "1k" })).positions();
    (await document.querySelector("murmur-flock")?.simulation)?.set("look.trails", positions.length);
    // @ts-expect-error
    Simulation.create("vicsek", { cuont: 5 });`,
  );
  execFileSync(projectPath("node_modules/.bin/tsc"), ["--noEmit", "--strict", "--module", "nodenext", "main.ts"], inFolder);
  const script = 'console.log(Object.keys(await import("murmuration")).join())';
  assert.equal(execFileSync("node", ["--input-type=module", "-e", script], inFolder), "FlockElement,Simulation,presets\n");
});
