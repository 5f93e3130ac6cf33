// Fingers on a phone, and its keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { fingersOn } from "../fingers.js";
import { findControl, frames, openViewer, until, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** @type {(page: import("playwright-core").Page, control: RegExp) => Promise<void>} */
async function tapControl(page, control) {
  const { x, y } = await findControl(page, control);
  await page.keyboard.press("Escape");
  await frames(page);
  await page.touchscreen.tap(x, y);
  await frames(page);
}

test("on a phone, fingers scare, pinch, drag and work the overlay", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=shy", PHONE);
  const { send, slide } = await fingersOn(page, () => frames(page));
  const camera = async () => (await murmur.scenario()).split("[camera]")[1]?.split("\n\n")[0] ?? "";
  await murmur.set("look.inspect", null);
  const scenario = await murmur.scenario();
  const stepFromStart = async () => {
    await murmur.load(scenario);
    await frames(page);
    await murmur.step();
    return murmur.state();
  };

  await murmur.pause();
  const calm = await stepFromStart();
  await send("touchStart", [[180, 320]]);
  assert.notEqual(await stepFromStart(), calm);
  await send("touchEnd", []);
  assert.equal(await stepFromStart(), calm);

  await slide([[150, 320], [120, 320]], [[210, 320], [240, 320]]);
  const pinched = await camera();
  assert(Math.abs(Number(pinched.match(/zoom = (.*)/)?.[1]) - 2) < 0.01, pinched);
  await page.keyboard.press("8");
  await frames(page);
  await slide([[150, 320], [230, 320]]);
  assert.notEqual(await camera(), pinched);

  for (const control of [/^Controls/, /^Step/]) await tapControl(page, control);
  assert.equal(await murmur.stepCount(), 2);
});

test("a pinch paints nothing, a swipe only scrolls, and a tapped number raises the keyboard", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=worms", PHONE);
  const { slide } = await fingersOn(page, () => frames(page));
  await murmur.pause();
  await page.keyboard.press("5");
  await slide([[150, 220], [120, 220]], [[210, 220], [240, 220]]);
  const scenario = await murmur.scenario();
  assert.match(scenario, /zoom = (2|1\.9)/);
  assert.doesNotMatch(scenario, /obstacles/);

  await tapControl(page, /^Controls/);
  const slider = await findControl(page, /^Alignment: slider/);
  await slide([[slider.x, slider.y], [slider.x + 8, slider.y - 70]]);
  assert.equal(await murmur.scenario(), scenario);
  assert((await findControl(page, /^Alignment: slider/)).y < slider.y - 30, "the panel has not scrolled");

  // Safari raises its keyboard only for a focus that comes while the tap is being handled.
  await page.evaluate(`addEventListener("touchend", () => (window.focusedInTap = document.activeElement.inputMode))`);
  await tapControl(page, /^Alignment: spin button/);
  assert.equal(await page.evaluate("focusedInTap"), "decimal");
  // A phone's keyboard sends no keys, only text. This is a percentage of the preset's 0.02.
  await page.keyboard.insertText("62,5");
  await page.getByRole("button", { name: "Done" }).tap();
  await until(async () => /alignment = \{ weight = 0\.0125,/.test(await murmur.scenario()));
  assert(await page.locator("#typing").isHidden());
});
