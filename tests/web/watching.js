// What the tests of the live page and of the replay share.

import assert from "node:assert/strict";

/** @import { Page } from "playwright-core" */

const MARKUP = "</script><b>bold</b><!--<script>";

export const SCENARIO_WITH_MARKUP = `description = "${MARKUP}"
world.size = [100, 100]
species.boid = { count = 5, speed = { min = 1, max = 2 } }`;

/** @param {Page} page */
export async function assertMarkupIsText(page) {
  await page.waitForSelector("#legend li");
  assert.equal(await page.textContent("#description"), MARKUP);
  assert.equal(await page.locator("b:not(#step)").count(), 0);
}

/** @param {Page} page */
export const stepOf = async (page) => Number((await page.innerText("#step")).replaceAll(",", ""));

/** @param {Page} page @param {number} step */
export const passes = (page, step) =>
  page.waitForFunction((least) => Number(document.getElementById("step")?.innerText.replaceAll(",", "")) > least, step);

/** @param {Page} page */
export const pictureOf = (page) => page.$eval("canvas", (canvas) => canvas.toDataURL());

/** @param {Page} page @param {number} step */
export const reaches = (page, step) => page.waitForSelector(`#step:text-is("${step}")`);

/** Waits until the page has drawn all that it was asked to. @param {Page} page */
export const drawn = (page) =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });

/** @param {Page} page */
export const settledPicture = (page) => drawn(page).then(() => pictureOf(page));

/** @param {Page} page @param {string} picture */
export const returnsTo = (page, picture) =>
  page.waitForFunction((wanted) => document.querySelector("canvas")?.toDataURL() === wanted, picture);

/** Waits until the picture is another than `picture`. @param {Page} page @param {string} picture */
export const changesFrom = (page, picture) =>
  page.waitForFunction((before) => document.querySelector("canvas")?.toDataURL() !== before, picture);

/**
 * The pixels of the canvas that are of nearly this colour.
 * @param {Page} page @param {number} colour as 0xrrggbb
 * @returns {Promise<number[][]>} each as x and y
 */
export const pixelsOf = (page, colour) =>
  page.$eval("canvas", (canvas, rgb) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy?.drawImage(canvas, 0, 0);
    const data = copy?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    const found = [];
    const isNear = (/** @type {number} */ at, /** @type {number} */ level) => Math.abs(data[at] - (level & 255)) < 24;
    for (let at = 0; at < data.length / 4; at++) {
      if (!isNear(4 * at, rgb >> 16) || !isNear(4 * at + 1, rgb >> 8) || !isNear(4 * at + 2, rgb)) continue;
      found.push([at % canvas.width, Math.floor(at / canvas.width)]);
    }
    return found;
  }, colour);

/** @param {Page} page @param {number[]} from @param {number[]} to */
export async function drag(page, [fromX, fromY], [toX, toY]) {
  await page.mouse.move(fromX, fromY);
  await page.mouse.down();
  await page.mouse.move(toX, toY, { steps: 3 });
  await page.mouse.up();
}
