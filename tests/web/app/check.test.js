// `?check`, on a phone's screen.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { newPage, SITE, until, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** @param {import("playwright-core").Page} page */
const outcomesOn = async (page) => (await page.locator("#report pre").textContent())?.match(/ok(?= {6})|FAILED/g) ?? [];

test("?check passes, fits a phone and copies its report", async (test) => {
  const { page } = await newPage(test, browser, { ...PHONE, permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(`${SITE}?check`);
  // Each line is waited for by itself, so that only a hang takes too long.
  for (let line = 1; line <= 13; line++) await until(async () => (await outcomesOn(page)).length >= line);
  await page.getByText(/right results|can't be trusted/).waitFor();
  await page.getByRole("button", { name: "Copy the report" }).tap();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(report, /^murmur \S+ on Mozilla.*swiftshader.*match float64.*software driver\n\n15 of 15 checks passed/s);
  assert(await page.evaluate("cover.scrollWidth <= cover.clientWidth"), "the report is wider than the screen");
});

test("?check reports a device that fails, and goes on with another", async (test) => {
  const { page } = await newPage(test, browser);
  await page.goto(`${SITE}?check`);
  await page.getByText("radius, 2D").waitFor();
  await page.evaluate("gpu.devices.at(-1).destroy()");
  await until(async () => (await outcomesOn(page)).join().includes("FAILED,ok"));
});
