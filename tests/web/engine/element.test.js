// `<murmur-flock>`.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { frames, pixelsOf, until, watchBuffers, WEBGPU } from "../app/viewer.js";
import { launch } from "../browser.js";
import { newSite, pageWith, ROOT, stepOf, untilShown } from "./page.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

const MOTHS = `<script type="text/toml">
  world.size = [320, 180]
  pointer = { radius = 60, weight = 0.5, falloff = "spring" }
  look.outline = false
  controls = [{ label = "Drag", keys = ["species.moth.drag"], range = [0, 1] }]
  species.moth = { count = 300, drag = 0.5, look = { colour = "#0000ff", length = 8 } }
</script>`;

/**
 * @param {import("node:test").TestContext} test
 * @param {string} body
 * @param {import("../app/viewer.js").Options & { script?: string }} [options]
 */
async function open(test, body, { script = "", ...options } = {}) {
  const site = await newSite(test, browser, { "index.html": pageWith(body) }, options);
  await site.page.addInitScript({ content: `{${script}}` });
  await site.page.goto(`${ROOT}index.html`);
  return site;
}

/** @param {import("playwright-core").Page} page */
async function assertStill(page) {
  await until(async () => {
    const before = await page.evaluate("gpu.frames");
    await frames(page, 10);
    return before === (await page.evaluate("gpu.frames"));
  });
}

test("a transparent flock lets the page show, and follows the pointer without taking clicks or keys", async (test) => {
  const { page } = await open(
    test,
    `<button style="position: absolute; width: 320px; height: 180px; border: 0; background: red" onclick="this.id += 'x'"
      onkeydown="this.id += event.key"></button><murmur-flock transparent pointer>${MOTHS}</murmur-flock>`,
    { reducedMotion: "reduce" },
  );
  await untilShown(page);
  await frames(page);
  const { colours } = await pixelsOf(page);
  const count = (/** @type {number} */ colour) => colours.filter((own) => own === colour).length;
  assert(count(0xff0000) > 30_000 && count(0x0000ff) > 500, `${count(0xff0000)} ${count(0x0000ff)}`);

  await page.mouse.click(160, 90);
  await page.keyboard.press("k");
  assert.equal(await page.locator("button").getAttribute("id"), "xk");
  const nearest = await page.evaluate(async () => {
    const flock = await document.querySelector("murmur-flock")?.simulation;
    await flock?.run(60);
    const all = Array.from((await flock?.positions()) ?? []);
    return Math.min(...all.flatMap((x, index) => (index % 2 ? [] : Math.hypot(x - 160, all[index + 1] - 90))));
  });
  assert(nearest > 45, String(nearest));
});

test("flocks share a device, sleep out of sight, and free the GPU when they are removed", async (test) => {
  const { page } = await open(test, "");
  const buffers = await watchBuffers(page, "(Population|Store|Maps|DrawList)");
  await page.evaluate((moths) => {
    const flock = `<murmur-flock style="margin-bottom: 200vh">${moths}</murmur-flock>`;
    document.body.append(document.createRange().createContextualFragment(flock + flock));
  }, MOTHS);
  await until(async () => (await stepOf(page, 0)) > 5);
  assert.deepEqual([await stepOf(page, 1), await page.evaluate("gpu.devices.length")], [0, 1]);

  await page.evaluate(() => scrollTo(0, 300));
  await assertStill(page);
  const asleep = await stepOf(page, 0);
  await page.evaluate(() => document.body.append(document.body.children[0]));
  assert.equal(await stepOf(page, 1), asleep, "a move keeps the flock");

  const [withBoth, removeOne] = [await buffers(), () => page.evaluate(() => document.body.children[0].remove())];
  await removeOne();
  await until(async () => Number(await buffers()) < Number(withBoth));
  await page.evaluate(() => scrollTo(0, 0));
  await until(async () => (await stepOf(page, 0)) > asleep);
  await removeOne();
  assert.equal(await page.evaluate("gpu.devices[0].lost.then(({ reason }) => reason)"), "destroyed");
  assert.equal(await buffers(), 0);
});

test("with reduced motion it warms up and then holds one frame, until that wish goes", async (test) => {
  const body = `<murmur-flock preset="vicsek" count="200" set='{"warm_up": 40}'></murmur-flock>`;
  const { page } = await open(test, body, { reducedMotion: "reduce" });
  await untilShown(page);
  await assertStill(page);
  const still = await stepOf(page);
  assert(still > 0 && still <= 40 && new Set((await pixelsOf(page)).colours).size > 20, String(still));
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await until(async () => (await stepOf(page)) > 45);
});

test("a slider sets its key, and a changed attribute starts another flock on the same device", async (test) => {
  const { page } = await open(test, `<murmur-flock controls="drag">${MOTHS}</murmur-flock>`);
  const setting = (/** @type {string} */ key) =>
    page.evaluate(async (key) => (await document.querySelector("murmur-flock")?.simulation)?.get(key).then(String), key);
  await page.getByRole("slider", { name: "Drag" }).fill("0.25");
  await until(async () => (await setting("species.moth.drag")) === "0.25");
  await page.evaluate(() => {
    const element = document.querySelector("murmur-flock");
    for (const [name, value] of [["preset", "couzin"], ["controls", ""], ["count", "50"]]) element?.setAttribute(name, value);
  });
  await page.getByRole("combobox").selectOption({ index: 0 });
  assert((await page.getByRole("slider").count()) > 1);
  assert.deepEqual([await page.locator("canvas").count(), await page.evaluate("gpu.devices.length")], [1, 1]);
});

for (const script of ["delete Navigator.prototype.gpu", "GPU.prototype.requestAdapter = async () => null"]) {
  test(`after ${script}, it quietly shows its children and loads no WebAssembly`, async (test) => {
    const { page, asked } = await open(test, `<murmur-flock preset="reef" controls><p>Poster</murmur-flock>`, { script });
    assert.equal(await stepOf(page), -1);
    assert((await page.getByText("Poster").isVisible()) && !asked.some((path) => path.includes("murmuration_")));
  });
}

test("a large poster keeps the shape, a link names no file, and a stalled address holds nothing up", async (test) => {
  const body = `<murmur-flock link="${ROOT}own.toml"><img src="docs/images/reef.jpg" alt="Fish"></murmur-flock>`;
  const { page, errors, asked } = await open(test, body);
  assert.equal(await stepOf(page), -1);
  assert.match(errors.splice(0).join(), /link: expected/);
  assert(!asked.includes("own.toml"));
  assert.deepEqual(await page.locator("img").boundingBox(), { x: 0, y: 0, width: 320, height: 180 });

  const change = (/** @type {string} */ src) =>
    page.locator("murmur-flock").evaluate((element, src) => element.setAttribute("src", src), src);
  await page.route("**/stalled.toml", () => {});
  await Promise.all([page.waitForRequest("**/stalled.toml"), change("stalled.toml")]);
  await change("assets/presets/shy.toml");
  await untilShown(page);
  assert.equal(await page.getByRole("img", { name: "Fish" }).evaluate((element) => element.tagName), "CANVAS");
});

test("a wrong scenario leaves the children and says why, and a lost device is replaced once", async (test) => {
  const { page, errors } = await open(test, `<murmur-flock preset="<b>"><p>Poster</p>${MOTHS}</murmur-flock>`);
  assert.equal(await stepOf(page), -1);
  assert.match(errors.splice(0).join(), /<b>/);
  await page.evaluate(() => document.querySelector("murmur-flock")?.removeAttribute("preset"));
  await untilShown(page);
  assert(await page.getByText("Poster").isHidden());

  await page.evaluate("gpu.devices[0].destroy()");
  await until(async () => (await page.evaluate("gpu.devices.length")) === 2 && (await stepOf(page)) > 3);
  await page.evaluate("gpu.devices[1].destroy()");
  await until(() => page.getByText("Poster").isVisible());
  assert.match(errors.splice(0).join(), /the GPU failed/);
});
