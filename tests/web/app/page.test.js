// The page round the viewer: where it can't run, while it loads, and when its device is lost.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { frames, newPage, openViewer, pixelsOf, projectPath, remote, SITE, until, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

const OBSTACLES = [
  { name: "without WebGPU", site: SITE, script: "delete Navigator.prototype.gpu", reason: /which this browser lacks/ },
  {
    name: "without an adapter",
    site: SITE,
    script: "GPU.prototype.requestAdapter = async () => null",
    reason: /offers no GPU/,
  },
  { name: "on plain HTTP", site: SITE.replace("https", "http"), script: "", reason: /only over HTTPS/ },
];

for (const { name, site, script, reason } of OBSTACLES) {
  test(`${name} the page says why and which browsers work, and plays a recorded flock`, async (test) => {
    const { page, murmur } = await newPage(test, browser);
    await page.addInitScript({ content: `{${script}}` });
    await page.goto(site);
    await assert.rejects(murmur.stepCount(), reason);
    assert.match(await page.locator("main").innerText(), reason);
    assert.match(await page.locator("main").innerText(), /Chrome[^]*Safari[^]*Firefox/);
    await page.waitForFunction(() => Number(document.querySelector("video")?.currentTime) > 0.2);
    assert(await page.locator("video").isVisible());
  });
}

test("loading shows progress", async (test) => {
  const { page, murmur } = await newPage(test, browser, { reducedMotion: "reduce" });
  const held = new Promise((resolve) => page.route("**/*.wasm", resolve));
  await page.goto(`${SITE}?preset=shy`);
  const progress = page.locator("progress");
  const read = () => progress.evaluate((/** @type {HTMLProgressElement} */ bar) => [bar.value, bar.max]);
  const { size } = statSync(projectPath("dist/murmuration_bg.wasm"));
  assert(await progress.isVisible());
  assert.deepEqual(await read(), [0, size]);
  await (await held).fallback();
  await murmur.stepCount();
  assert.deepEqual(await read(), [size, size]);
  assert(await progress.isHidden());
});

test("reduced motion starts paused, and a paused viewer draws nothing", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=shy");
  await until(
    async () =>
      (await page.evaluate("gpu.frames")) === (await frames(page, 10).then(() => page.evaluate("gpu.frames"))),
  );
  assert.equal(await murmur.stepCount(), 0);
  await page.mouse.click(160, 120);
  await until(async () => (await murmur.stepCount()) > 0);
});

test("an embedded flock runs only while it can be seen", async (test) => {
  const { page } = await newPage(test, browser);
  const body = `<iframe src="./?embed&preset=shy"></iframe><div style="height: 5000px"></div>`;
  await page.route("**/article.html", (route) => route.fulfill({ body, contentType: "text/html" }));
  await page.goto(`${SITE}article.html`);
  assert.equal(await page.evaluate("frames[0].murmur.stepCount().then(count => typeof count)"), "number");
  const frame = page.frames()[1];
  const setVisibility = (/** @type {string} */ value) =>
    frame.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const ways = [
    [() => setVisibility("hidden"), () => setVisibility("visible")],
    [() => page.evaluate("scrollTo(0, 2000)"), () => page.evaluate("scrollTo(0, 0)")],
  ];
  for (const [hide, show] of ways) {
    await hide();
    await frames(page, 5);
    const work = async () => [await remote(frame).stepCount(), await frame.evaluate("gpu.frames")];
    const before = await work();
    await frames(page, 10);
    assert.deepEqual(await work(), before);
    await show();
    await until(async () => (await remote(frame).stepCount()) > Number(before[0]));
  }
});

test("a lost device is rebuilt, and explained if it is lost again", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=shy");
  await murmur.set("description", "<b>mine</b>");
  await murmur.pause();
  const scenario = await murmur.scenario();
  await page.evaluate("gpu.devices[0].destroy()");
  await until(() =>
    murmur.step().then(
      () => page.evaluate("gpu.devices.length === 2"),
      () => false,
    ),
  );
  assert.equal(await murmur.scenario(), scenario);
  await until(async () => (await pixelsOf(page)).colours.includes(0xffffff));

  await page.evaluate("gpu.devices[1].destroy()");
  await page.getByText("the device was lost").waitFor();
  await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name: "Open this scenario again" }).click()]);
  assert.equal(await murmur.scenario(), scenario);
  assert.equal(await page.locator("b").count(), 0);
});

test("a device that is lost during a screenshot gives no file", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=shy");
  let downloads = 0;
  page.on("download", () => (downloads += 1));
  await page.evaluate(`{
    const { mapAsync } = GPUBuffer.prototype;
    GPUBuffer.prototype.mapAsync = function (...range) {
      if (this.size > 100000) gpu.devices[0].destroy();
      return mapAsync.apply(this, range);
    };
  }`);
  await page.keyboard.press("s");
  await until(() => page.evaluate("gpu.devices.length === 2"));
  await until(() =>
    murmur.step().then(
      () => true,
      () => false,
    ),
  );
  assert.equal(downloads, 0);
});

test("the browser keeps its own keys", async (test) => {
  const { page } = await openViewer(test, browser, "?embed&preset=shy");
  const isKept = (/** @type {{ key: string, ctrlKey?: boolean }} */ key) =>
    page
      .locator("canvas")
      .evaluate(
        (canvas, key) =>
          canvas.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true })),
        key,
      );
  const keys = [{ key: "F5" }, { key: "l", ctrlKey: true }, { key: " " }];
  assert.deepEqual(await Promise.all(keys.map(isKept)), [true, true, false]);
});
