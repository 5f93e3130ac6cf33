import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { launch, open } from "./browser.js";
import { fingersOn } from "./fingers.js";
import { murmur, pathOf, urlOf, write } from "./murmur.js";
import {
  SCENARIO_WITH_MARKUP, assertMarkupIsText, changesFrom, drag, passes, pictureOf, pixelsOf, reaches, returnsTo,
  settledPicture, stepOf,
} from "./watching.js";

const browser = await launch(["--disable-gpu"]);
after(() => browser.close());
await murmur("render worms --steps 300 --out worms.html");

/** @param {string} name */
const openOffline = (name) => open(browser, urlOf(name), { offline: true });

/** @param {import("playwright-core").Page} page @param {number} step */
async function pauseAt(page, step) {
  await page.getByRole("button", { name: "Pause" }).click();
  await page.fill("#scrubber", String(step - 1));
  await reaches(page, step);
}

test("it plays, pauses, seeks, loops and shows the run's own state", async () => {
  const { page, errors } = await openOffline("worms.html");
  await passes(page, 2);
  await changesFrom(page, await pictureOf(page));

  // This step is in the second chunk.
  await pauseAt(page, 290);
  const { stdout } = await murmur("run worms --steps 290 --out -");
  const boids = stdout.trim().split("\n").slice(1).map((row) => row.split(",").map(Number));
  const [width, height] = await page.$eval("canvas", (canvas) => [canvas.width, canvas.height]);
  const places = (/** @type {boolean} */ isFed) =>
    boids
      .filter((boid) => boid[7] > 0 === isFed)
      .map(([, , x, y]) => [width / 2 + ((x - 500) * height) / 1000, (y * height) / 1000]);
  const isNear = (/** @type {number[][]} */ others) => (/** @type {number[]} */ [x, y]) =>
    others.some(([otherX, otherY]) => Math.hypot(x - otherX, y - otherY) < 6);
  const [gold, blue] = [await pixelsOf(page, 0xffd700), await pixelsOf(page, 0x558cf4)];
  assert(gold.length > 0 && gold.every(isNear(places(true))), "gold is not where the fed boids are");
  assert(blue.length > 0 && blue.every(isNear(places(false))), "blue is not where the others are");
  assert([...places(true), ...places(false)].every(isNear([...gold, ...blue])), "a boid is missing");
  assert((await pixelsOf(page, 0xffc0cb)).length > 20, "no worms are drawn");
  assert.equal(await stepOf(page), 290);

  await page.keyboard.press("ArrowLeft");
  await reaches(page, 289);
  await page.selectOption("#speed", "2");
  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction(() => Number(document.getElementById("step")?.innerText) < 200);
  assert.deepEqual(errors, []);
  await page.close();
});

test("a file that is cut short or damaged says so, and plays what it has", async () => {
  const whole = readFileSync(pathOf("worms.html"), "utf8");
  const { page, errors } = await openOffline("worms.html");
  await passes(page, 1);
  assert.equal(await page.innerText("#notice"), "");
  const show = (/** @type {string} */ text) => (write("cut.html", text), page.goto(urlOf("cut.html")));

  const [first, second] = [...whole.matchAll(/<script type="text\/plain"/g)].map(({ index }) => index);
  const end = whole.lastIndexOf("</script>");
  for (const length of [second - 1, second, second + 30, second + 500, end + 4]) {
    await show(whole.slice(0, length));
    await passes(page, 1);
    assert.equal(await page.innerText("#notice"), "This file was cut short. It plays up to step 256.");
    assert.equal(await page.getAttribute("#scrubber", "max"), "255");
  }
  const early = ["<style>", "<nav>", '"imports"', '"header"', 'import "murmur'].map((mark) => whole.indexOf(mark) + 9);
  for (const length of [...early, first, first + 500]) {
    await show(whole.slice(0, length));
    assert.match(await page.innerText("body"), /cut short before its first frame/, `at ${length}`);
  }
  assert.deepEqual(errors, []);

  await show(`${whole.slice(0, first + 500)}${"A".repeat(40)}${whole.slice(first + 540)}`);
  await page.waitForSelector("#notice:has-text('damaged')");
  await page.close();
});

test("Pause stops on the labelled step, and buttons move by a frame", async () => {
  const { page } = await openOffline("worms.html");
  const press = (/** @type {string} */ name) => page.getByRole("button", { name }).click();
  await page.selectOption("#speed", "0.1");
  for (let round = 0; round < 3; round++) {
    await passes(page, await stepOf(page));
    await press("Pause");
    const [paused, step] = [await settledPicture(page), await stepOf(page)];
    await press("Next frame");
    await reaches(page, step + 1);
    await press("Previous frame");
    await reaches(page, step);
    assert((await pictureOf(page)) === paused, `the pause was not on step ${step}`);
    await press("Play");
  }
  await page.close();
});

test("with reduced motion it waits to be played", async () => {
  const { page } = await open(browser, urlOf("worms.html"), { reducedMotion: "reduce" });
  await reaches(page, 1);
  assert((await settledPicture(page)) === (await settledPicture(page)), "it moves");
  assert.equal(await stepOf(page), 1);
  await page.getByRole("button", { name: "Play" }).click();
  await passes(page, 2);
  await page.close();
});

test("Space and the arrows work from the speed list and the scrubber", async () => {
  const { page } = await open(browser, urlOf("worms.html"), { reducedMotion: "reduce" });
  await reaches(page, 1);
  for (const control of ["#scrubber", "#speed"]) {
    await page.focus(control);
    const step = await stepOf(page);
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
    await reaches(page, step + 2);
    for (const label of ["Pause", "Play"]) {
      await page.keyboard.press("Space");
      assert.equal(await page.innerText("#play"), label);
    }
    await settledPicture(page);
  }
  assert.equal(await page.inputValue("#speed"), "1");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.inputValue("#speed"), "2");
  await page.close();
});

test("a 3D replay orbits, and says that it is a sample", async () => {
  await murmur("render predators-3d --count 5000 --steps 30 --max-megabytes 1 --out cube.html");
  const { page, errors } = await openOffline("cube.html");
  await pauseAt(page, 20);
  assert.match(await page.innerText("#sampling"), /showing 2,\d+ of 5,\d+ boids, sampled by id/);
  const before = await pictureOf(page);
  await drag(page, [600, 300], [700, 320]);
  await changesFrom(page, before);
  await page.dblclick("canvas");
  await returnsTo(page, before);
  assert.deepEqual(errors, []);
  await page.close();
});

test("a replay's camera tracks a species, across a seam too", async () => {
  for (const edges of ["open", "wrap"]) {
    write("far.toml", `world = { size = [100, 100], edges = "${edges}" }
      camera = { track = "near", zoom = 4 }
      species.other = { count = 5, start = { centre = [50, 50], size = [4, 4] } }
      [species.near]
      count = 40
      speed = { min = 1, max = 1 }
      start.line = { position = [78, 18], position_step = [0.1, 0.1], velocity = [1, 0], velocity_step = [0, 0] }
      look = { colour = "#00ff00", length = 2 }`);
    await murmur("render far.toml --steps 30 --out far.html");
    const { page, errors } = await openOffline("far.html");
    await pauseAt(page, 19);
    const [width, height] = await page.$eval("canvas", (canvas) => [canvas.width, canvas.height]);
    const green = await pixelsOf(page, 0x00ff00);
    const isCentred = green.every(([x, y]) => Math.hypot(x - width / 2, y - height / 2) < height / 3);
    assert(green.length > 100 && isCentred, edges);
    assert.deepEqual(errors, []);
    await page.close();
  }
});

test("a replay follows the keyed camera, obstacles and colours, under the user's own zoom", async () => {
  write("bar.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"><rect width="4" height="1"/></svg>');
  write("story.toml", `world = { size = [100, 100], edges = "open" }
    look = { outline = false, obstacle_colour = "#ff0000" }
    obstacles = [
      { shape = "ball", centre = [50, 20], radius = 5 },
      { shape = "picture", file = "bar.svg", centre = [50, 80], size = [24, 6] },
    ]
    timeline = [
      { key = "camera.centre", steps = [0, 20], values = [[50, 50], [450, 50]] },
      { key = "obstacles.0.centre", steps = [0, 20], values = [[50, 20], [430, 20]] },
      { key = "obstacles.1.centre", steps = [0, 20], values = [[50, 80], [470, 80]] },
      { key = "obstacles.1.rotation", steps = [0, 20], values = [[0, 0, 0], [0, 0, 90]] },
      { key = "species.boid.look.colour", steps = [0, 20], values = ["#0000ff", "#00ff00"] },
    ]
    [species.boid]
    count = 1
    avoid.weight = 0
    start.line = { position = [50, 50], position_step = [0, 0], velocity = [20, 0], velocity_step = [0, 0] }
    look.length = 8`);
  await murmur("render story.toml --steps 20 --out story.html");
  const { page, errors } = await openOffline("story.html");
  await pauseAt(page, 20);
  const [width, height] = await page.$eval("canvas", (canvas) => [canvas.width, canvas.height]);
  /** The box round a colour on one side of the middle, in the world's units from the middle. */
  const boxOf = async (/** @type {number} */ colour, side = 0) => {
    const places = (await pixelsOf(page, colour)).map(([x, y]) => [x - width / 2, y - height / 2]);
    const own = places.filter(([x]) => x * side >= 0);
    const along = (/** @type {number} */ axis) => own.map((place) => (100 * place[axis]) / height);
    return [Math.min(...along(0)), Math.max(...along(0)), Math.min(...along(1)), Math.max(...along(1))];
  };
  /** @type {(found: number[], wanted: number[]) => void} */
  const assertNear = (found, wanted) => assert(wanted.every((at, side) => Math.abs(found[side] - at) < 1), `${found}`);
  assertNear(await boxOf(0x00ff00), [-4, 4]);
  assertNear(await boxOf(0xff0000, -1), [-25, -15, -35, -25]);
  assertNear(await boxOf(0xff0000, 1), [17, 23, 18, 42]);
  await page.keyboard.press("-");
  await settledPicture(page);
  assertNear(await boxOf(0xff0000, -1), [-20, -12, -28, -20]);
  assert.deepEqual(errors, []);
  await page.close();
});

test("a scenario's text stays text", async () => {
  write("markup.toml", SCENARIO_WITH_MARKUP);
  await murmur("render markup.toml --steps 10 --out markup.html");
  const { page, errors } = await openOffline("markup.html");
  await assertMarkupIsText(page);
  await passes(page, 1);
  assert.deepEqual(errors, []);
});

test("a replay has only the living, over their field", async () => {
  write(
    "living.toml",
    `world.size = [200, 100]
look = { background = "#000000", outline = false }
species.boid = { count = 0, arrivals = 1, lifespan = 3, look = { colour = "#ffffff", length = 8 } }
[fields.heat]
cells = [2, 1]
look = { range = [0, 9], colours = ["#0000ff", "#ff0000"] }
wgsl = "fn grow(value: f32, position: Vector) -> f32 { return select(0.0, time, position.x > 100.0); }"`,
  );
  await murmur("render living.toml --steps 200 --out living.html");
  const { page, errors } = await openOffline("living.html");
  await passes(page, 1);
  await pauseAt(page, 20);
  const middle = (await page.$eval("canvas", (canvas) => canvas.width)) / 2;
  const [hot, cold] = [await pixelsOf(page, 0xff0000), await pixelsOf(page, 0x0000ff)];
  assert(hot.length > 1000 && hot.every(([x]) => x > middle), "the heat is misplaced");
  assert(cold.length > 1000 && cold.every(([x]) => x < middle), "the cold is misplaced");
  assert((await pixelsOf(page, 0xffffff)).length > 50, "no boid is drawn");
  assert.deepEqual(await page.locator("#legend li").allTextContents(), ["boid 3", "heat: 09"]);
  assert.deepEqual(errors, []);
  await page.close();
});

test("a file that is still loading plays what it has, and then the rest", async (context) => {
  const whole = readFileSync(pathOf("worms.html"), "utf8");
  const cut = whole.lastIndexOf('<script type="text/plain"') + 500;
  let finish = () => {};
  const server = createServer((_, response) => {
    response.writeHead(200, { "Content-Type": "text/html" }).write(whole.slice(0, cut));
    finish = () => response.end(whole.slice(cut));
  }).listen(0, "127.0.0.1");
  await new Promise((listening) => server.once("listening", listening));
  const page = await browser.newPage();
  context.after(() => page.close().then(() => server.close()));
  await page.goto(`http://127.0.0.1:${server.address().port}/`, { waitUntil: "commit" });
  await page.waitForSelector("#notice:text-is('This file is still loading. It plays up to step 256.')");
  await passes(page, 5);
  finish();
  await page.waitForSelector("#notice:empty", { state: "attached" });
  await pauseAt(page, 300);
});

test("on a small phone the scrubber has a row and stays under a finger, and Space always plays", async () => {
  const { page } = await open(browser, urlOf("worms.html"), { viewport: { width: 320, height: 568 }, hasTouch: true });
  await passes(page, 2);
  const [box, fingers] = [await page.locator("#scrubber").boundingBox(), await fingersOn(page)];
  assert(box.width > 280);
  await fingers.send("touchStart", [[box.x + box.width / 2, box.y + box.height / 2]]);
  await fingers.send("touchMove", [[box.x + box.width / 2 + 20, box.y + box.height / 2]]);
  await passes(page, 150);
  const held = await settledPicture(page);
  assert.equal(await settledPicture(page), held);
  await fingers.send("touchEnd", []);
  await changesFrom(page, held);

  await page.getByRole("button", { name: "Next frame" }).click();
  await page.keyboard.press("Space");
  assert.equal(await page.innerText("#play"), "Pause");
});

test("in 3D a boid of any size goes behind a ball, a box or a mesh", async () => {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => `v ${[1, 2, 4].map((bit) => (corner & bit ? 15 : -15)).join(" ")}`);
  const faces = ["1 2 4 3", "5 6 8 7", "1 2 6 5", "3 4 8 7", "1 3 7 5", "2 4 8 6"].map((face) => `f ${face}`);
  write("cube.obj", [...corners, ...faces].join("\n"));
  for (const shape of ['"ball", radius = 20', '"box", size = [30, 30, 30]', '"mesh", file = "cube.obj"']) {
    const kind = (name, colour, x, z, length) => `[species.${name}]
      count = 4
      start = { centre = [${x}, 50, ${z}], size = [0.01, 0.01, 0.01], heading = [1, 0, 0], speed = 0.001 }
      look = { colour = "${colour}", length = ${length} }\n`;
    write("behind.toml", `world.size = [100, 100, 100]
      obstacles = [{ shape = ${shape}, centre = [50, 50, 50] }]
      look = { background = "#000000", haze = 0, outline = false }
      camera = { yaw = 0, pitch = 0 }
      ${kind("far", "#ff0000", 50, 10, 12) + kind("small", "#ff0000", 45, 10, 1) + kind("near", "#00ff00", 58, 90, 5)}`);
    await murmur("render behind.toml --steps 1 --out behind.html");
    const { page, errors } = await openOffline("behind.html");
    await reaches(page, 1);
    const seen = async (colour) => (await settledPicture(page).then(() => pixelsOf(page, colour))).length > 0;
    assert.deepEqual([await seen(0xff0000), await seen(0x00ff00)], [false, true], shape);
    await drag(page, [300, 300], [900, 300]);
    assert.deepEqual([await seen(0xff0000), await seen(0x00ff00), errors], [true, false, []], shape);
    await page.close();
  }
});

test("birds that sit have closed wings, face across their wire, and stand on top of it", async () => {
  // The wire runs along x, and the camera is aimed at its middle.
  write("wire.toml", `dt = 0.05
    world = { size = [4, 4, 4], edges = "bounce" }
    obstacles = [{ shape = "capsule", from = [1.9, 2, 2], to = [2.1, 2, 2], radius = 0.002, perch = true }]
    look = { background = "#000000", haze = 0, outline = false }
    camera = { position = [5, 2, 2], target = [2, 2, 2] }
    [species.sparrow]
    count = 1
    speed = { min = 0.01, max = 0.01 }
    start = { centre = [2, 2.2, 2], size = [0.01, 0.01, 0.01], heading = [0, 0, 1] }
    perch = { urge = 0, rest = [100, 100], spacing = 0.4 }
    attributes = { perched = 1 }
    look = { shape = "bird", length = 0.3, colour = "#ff0000" }`);
  const birdWith = async (perched) => {
    await murmur(`render wire.toml --set species.sparrow.attributes.perched=${perched} --skip 20 --steps 1 --out wire.html`);
    const { page, errors } = await openOffline("wire.html");
    await reaches(page, 21);
    await settledPicture(page);
    const [pixels, middle] = [await pixelsOf(page, 0xff0000), await page.$eval("canvas", ({ height }) => height / 2)];
    const [width, height] = [0, 1].map((axis) => {
      const along = pixels.map((pixel) => pixel[axis]);
      return Math.max(...along) - Math.min(...along);
    });
    await page.close();
    assert.deepEqual(errors, []);
    return { width, height, shareAbove: pixels.filter(([, y]) => y <= middle).length / pixels.length };
  };
  const [flying, sitting] = [await birdWith(0), await birdWith(1)];
  const told = JSON.stringify({ flying, sitting });
  assert(sitting.height < 0.5 * flying.height && sitting.width > sitting.height && sitting.shareAbove > 0.98, told);
});
