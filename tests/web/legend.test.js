// The legend of both pages, as a replay shows it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "./browser.js";
import { murmur, urlOf, write } from "./murmur.js";
import { passes } from "./watching.js";

const browser = await launch(["--disable-gpu"]);
after(() => browser.close());

const SCENARIO = `world.size = [100, 100]
look = { background = "#ffffff", outline = false, worm_colour = "#aa00aa", worm_radius = 2 }
[species.bird]
count = 30
speed = { min = 1, max = 2 }
attributes.age = { min = 2, max = 8 }
look = { colour = "#000000", length = 6 }
[species.hawk]
count = 2
speed = { min = 1, max = 2 }
look = { colour = "#3060ff", length = 6 }
`;

/** The last frame of a short replay. @param {string} flags */
async function replayOf(flags) {
  write("flock.toml", SCENARIO);
  await murmur(`render flock.toml ${flags} --steps 10 --out flock.html`);
  const { page } = await open(browser, urlOf("flock.html"), { reducedMotion: "reduce" });
  await page.getByRole("button", { name: "Previous frame" }).click();
  await passes(page, 9);
  return page;
}

/** @param {import("playwright-core").Page} page */
const wordsOf = async (page) => (await page.locator("#legend li").allInnerTexts()).join(", ").replace(/\s+/g, " ");

/** The colours that fill a patch of the picture and are in no swatch. @param {import("playwright-core").Page} page */
const unnamedColours = (page) =>
  page.$eval("canvas", (canvas) => {
    const swatches = [...document.querySelectorAll("#legend i")].map((swatch) => swatch.getAttribute("style")).join();
    const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(image?.data.buffer ?? []);
    const isPatch = (/** @type {number} */ pixel, /** @type {number} */ at) =>
      [1, 2, canvas.width, 2 * canvas.width + 2].every((offset) => pixels[at + offset] === pixel);
    return [...new Set(pixels.filter(isPatch))]
      .map((pixel) => `rgb(${pixel & 255}, ${(pixel >> 8) & 255}, ${(pixel >> 16) & 255})`)
      .filter((colour) => !swatches.includes(colour));
  });

const BACKGROUND = "rgb(255, 255, 255)";
const WORMS = "--set worms={rate=2,lifetime=5} --set species.bird.forage={radius=30,eat_radius=5,weight=0.1}";
const ROCK = "--set obstacles=[{shape='ball',centre=[50,50],radius=10}]";
const HUNT =
  "--set species.hawk.catch={prey=['bird'],radius=9} --set species.bird.flee={from=['hawk'],radius=20,weight=1}";

for (const [what, flags, words] of [
  ["gold, worms and obstacles", `${WORMS} ${ROCK}`, "fed, worm, obstacle"],
  ["alarm, and a hunter's gold", `${HUNT} --set look.colour_by=alarm`, "predator in sight, predator close, fed"],
  ["flocks", "--set look.colour_by=flock", "a hue for each flock"],
  ["a ramp", "--set look.colour_by=speed", "speed: 1 2"],
  ["an attribute that one species lacks", "--set look.colour_by=age", "age: 2 8"],
]) {
  test(`it names ${what}`, async () => {
    const page = await replayOf(flags);
    assert.equal(await wordsOf(page), `bird 30, hawk 2, ${words}`);
    assert.deepEqual(await unnamedColours(page), [BACKGROUND]);
    await page.close();
  });
}

test("it names the corners of the looks that mix colours", async () => {
  const looks = { heading: "heading right up left down", effort: "at ease, force, speed, force and speed" };
  for (const [look, words] of Object.entries(looks)) {
    const page = await replayOf(`--set look.colour_by=${look}`);
    assert.equal(await wordsOf(page), `bird 30, hawk 2, ${words}`);
    await page.close();
  }
});

test("a dark swatch has a light rim", async () => {
  const page = await replayOf("--seed 1");
  const rims = await page.$$eval("#legend .figure", (all) => all.map((swatch) => getComputedStyle(swatch).boxShadow));
  assert.deepEqual(rims, ["rgb(207, 214, 224) 0px 0px 0px 3px", "none"]);
  await page.close();
});

test("no colour means two things, and species of one colour differ in outline", async () => {
  const byHeading = await replayOf(`${WORMS} --set look.colour_by=heading`);
  assert.doesNotMatch(await wordsOf(byHeading), /fed/);
  const page = await replayOf(`${WORMS} --set species.hawk.look={colour='#ffd700',shape='raptor'}`);
  const swatches = await page.$$eval("#legend i", (all) => all.map(({ style }) => [style.background, style.clipPath]));
  const [bird, hawk, fed] = swatches;
  assert(bird[1] !== hawk[1] && fed[0] !== hawk[0], String(swatches));
});
