// A pupil on a phone.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { downloadOf, findControl, frames, openViewer, rowsOf, until, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

test("a lesson sets the noise, and an experiment finds where order gives way", async (test) => {
  const { page, murmur } = await openViewer(test, browser, "?preset=vicsek", PHONE);
  const tap = async (control, key) => {
    const { x, y } = await findControl(page, control, key);
    await page.touchscreen.tap(x, y);
    await frames(page);
  };
  for (const control of [/^Start the lesson/, /^Next/, /^Next/]) await tap(control);
  assert.match(await murmur.scenario(), /^noise = 330/m);

  await tap(/^Experiment/, "Shift+Tab");
  await tap(/^Run/);
  const { x, y } = await findControl(page, /^Save as CSV/);
  await findControl(page, /^(Stop|Run)/);
  await until(async () => {
    // The button has the focus, and is named anew once the experiment has ended.
    for (const key of ["Shift+Tab", "Tab"]) await page.keyboard.press(key).then(() => frames(page));
    return /^Run/.test(await page.locator("#focus").textContent());
  });
  const rows = rowsOf((await downloadOf(page, () => page.touchscreen.tap(x, y))).buffer.toString());
  const order = (noise) => rows.filter((row) => row["species.boid.noise"] === noise).map((row) => row.boid_polarisation);
  assert(rows.length === 39 && Math.min(...order(60)) > 0.85 && Math.max(...order(300)) < 0.12, JSON.stringify(rows));

  await tap(/^Watch Noise 90,/);
  await until(async () => /^noise = 90/m.test(await murmur.scenario()));
});
