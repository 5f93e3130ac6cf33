// What goes in and out: addresses, links, files and the JavaScript interface.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { clickControl, downloadOf, findControl, frames, openViewer, pixelsOf, rowsOf, SITE, until, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

/** Tall enough for the whole panel. */
const WITH_PANEL = { viewport: { width: 720, height: 1300 } };
const TINY = "# Moths\nversion = 1\n[world]\nsize = [100, 100]\n[species.moth]\ncount = 7\n";

/**
 * Whether an error is shown, by the colour of its text.
 * @param {import("playwright-core").Page} page
 */
const showsError = async (page) => (await pixelsOf(page)).colours.includes(0xff8a80);

/** @type {(page: import("playwright-core").Page, name: string, bytes: Buffer) => Promise<unknown>} */
const drop = (page, name, bytes) =>
  page.evaluate(
    ({ name, bytes }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([bytes], name));
      document.querySelector("canvas")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    { name, bytes: new Uint8Array(bytes) },
  );

test("a click on the overlay changes the simulation, and a copied link restores it", async (test) => {
  const options = { ...WITH_PANEL, permissions: ["clipboard-read", "clipboard-write"] };
  const { page, murmur } = await openViewer(test, browser, "?preset=shy", options);
  const [scenario, state] = [await murmur.scenario(), await murmur.state()];
  await clickControl(page, /^New seed/, "Shift+Tab");
  assert.notEqual(await murmur.scenario(), scenario);
  assert.notEqual(await murmur.state(), state);
  await page.mouse.move(600, 300);
  await page.mouse.wheel(0, -200);
  let last = "";
  // Scrolling is smoothed over some frames.
  await until(async () => last === (last = await frames(page).then(murmur.scenario)) && /zoom = \d\.\d\d/.test(last));

  await clickControl(page, /^Copy link/, "Shift+Tab");
  const readClipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await until(readClipboard);
  const link = await readClipboard();
  assert(link.startsWith(`${SITE}#flock=2.`), link);
  const copy = await openViewer(test, browser, link.slice(SITE.length));
  assert.equal(await copy.murmur.scenario(), await murmur.scenario());
  assert.equal(await copy.murmur.state(), await murmur.state());

  await test.test("also when pasted into an open page, or given to load", async () => {
    await copy.page.evaluate(() => history.replaceState(null, "", "#"));
    for (const follow of [() => copy.page.goto(link), () => copy.murmur.load(link)]) {
      await copy.murmur.load(TINY);
      await follow();
      await until(async () => (await copy.murmur.scenario()) === (await murmur.scenario()));
    }
  });
  await test.test("also by Ctrl+V, which fills a number's field too", async () => {
    await murmur.load(TINY);
    await page.bringToFront();
    await page.keyboard.press("Escape");
    await frames(page);
    await page.keyboard.press("Control+v");
    await until(async () => (await murmur.scenario()) === (await copy.murmur.scenario()));
    await page.evaluate(() => navigator.clipboard.writeText("123"));
    await findControl(page, /spin button 200/);
    for (const key of ["Control+a", "Control+v", "Enter"]) await page.keyboard.press(key).then(() => frames(page));
    await until(async () => /count = 123\b/.test(await murmur.scenario()));
    await murmur.load(link);
  });
  await test.test("without a clipboard it goes to the address bar", async () => {
    await page.evaluate(() => void (navigator.clipboard.writeText = () => Promise.reject(new Error("not allowed"))));
    await clickControl(page, /^Copy link/, "Shift+Tab");
    await until(async () => page.url() === link);
  });
});

test("the query opens a preset with a count and a seed", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=Vicsek&count=1.5k&seed=dusk&embed");
  assert.match(await murmur.scenario(), /seed = "dusk"[^]*count = 1500\b/);
  assert.match(await murmur.scenario(), /Vicsek model/);
  assert(!(await showsError(page)));
});

for (const address of ["#flock=1.eNpLy89PSiwCAAi", "#flock=2.AAAA", "&preset=<img src=x>", "&count=9M"]) {
  test(`${address} gets a message and the default flock`, async (test) => {
    const { page, murmur } = await openViewer(test, browser, `?embed${address}`);
    assert.match(await murmur.scenario(), /seed = "meadow"/);
    await until(() => showsError(page));
    assert.equal(await page.locator("img").count(), 1);
  });
}

test("files open by picker and by drop, and save by download", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=shy", WITH_PANEL);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), clickControl(page, /^Open/, "Shift+Tab")]);
  await chooser.setFiles({ name: "moths.toml", mimeType: "text/plain", buffer: Buffer.from(TINY) });
  await until(async () => /species\.moth/.test(await murmur.scenario()));
  await murmur.step(5);
  const state = await murmur.state();

  await murmur.set("species.moth.noise", 0.5);
  const scenario = await downloadOf(page, () => clickControl(page, /^Save scenario/, "Shift+Tab"));
  assert.deepEqual([scenario.name, String(scenario.buffer)], ["moths.toml", `${TINY}noise = 0.5\n`]);
  await clickControl(page, /^Enlarge Polarisation/, "Shift+Tab");
  const plots = await downloadOf(page, () => clickControl(page, /^Save as CSV/, "Shift+Tab"));
  assert.equal(plots.name, "moths.csv");
  // The noise was changed after the last step, so the rows have its old value.
  assert.match(String(plots.buffer), /^step,moth_polarisation,moth_mean_speed,species\.moth\.noise\n[05],0\.\d+,1,0\n/);
  await clickControl(page, /^Build tab/);
  const checkpoint = await downloadOf(page, () => clickControl(page, /^Save checkpoint/, "Shift+Tab"));
  assert.equal(checkpoint.name, "moths.ckpt");

  await page.setViewportSize({ width: 320, height: 240 });
  await drop(page, "bad.toml", Buffer.from("version = 1\nwrold = 3"));
  await until(() => showsError(page));
  assert.equal(await murmur.state(), state);
  await murmur.load("shy");
  await drop(page, checkpoint.name, checkpoint.buffer);
  await until(async () => (await murmur.state()) === state);
  assert.equal(await murmur.stepCount(), 5);
});

test("on a Mac, Cmd+Z undoes", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=shy", { userAgent: "Mozilla/5.0 (Macintosh)" });
  const scenario = await murmur.scenario();
  await page.keyboard.press("c");
  await until(async () => (await murmur.scenario()) !== scenario);
  await page.keyboard.press("Meta+z");
  await until(async () => (await murmur.scenario()) === scenario);
});

test("the interface loads, sets, steps and reads, in the order of the calls", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=shy");
  await murmur.load(TINY);
  await murmur.set("species.moth.count", 9);
  assert.equal(rowsOf(await murmur.state()).length, 9);
  await murmur.set("species.moth.vision", { radius: 12.5 });
  assert.match(await murmur.scenario(), /radius = 12\.5/);
  await murmur.set("species.moth.vision", null);
  assert.doesNotMatch(await murmur.scenario(), /vision/);
  assert.equal(await page.evaluate("murmur.step(150), murmur.stepCount()"), 150);

  const scenario = await murmur.scenario();
  await assert.rejects(murmur.load("medow"), /did you mean `meadow`/);
  await assert.rejects(murmur.load(TINY, "x,y\n1,nothing"), /state, line 2/);
  await assert.rejects(murmur.set("species.moth.cuont", 1), /did you mean `count`/);
  await assert.rejects(murmur.set("species.moth.noise", NaN), /NaN is no value/);
  await assert.rejects(murmur.step(-1), /whole number of steps/);
  await assert.rejects(page.evaluate("murmur.load(7)"), /expected a string/);
  assert.deepEqual([await murmur.scenario(), await murmur.stepCount()], [scenario, 150]);
});
