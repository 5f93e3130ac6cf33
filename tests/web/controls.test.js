// Both pages on small screens, by finger, and by keyboard alone.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "./browser.js";
import { fingersOn } from "./fingers.js";
import { murmur, serve, urlOf, write } from "./murmur.js";
import { changesFrom, drawn, passes, returnsTo, settledPicture } from "./watching.js";

/** @import { Page } from "playwright-core" */

const browser = await launch(["--disable-gpu"]);
after(() => browser.close());

const SCREENS = [[390, 720], [390, 844], [844, 390], [1366, 680]].map(([width, height]) => ({ width, height }));
const PHONE = { viewport: SCREENS[0], hasTouch: true, isMobile: true };
const DESCRIPTION = "Small birds chase worms round a green rock, while hawks chase the birds and catch the slowest.";

// These have every kind of event, and so the fullest graph.
for (const dimensions of [2, 3]) {
  const all = (/** @type {number} */ part) => `[${Array(dimensions).fill(part)}]`;
  write(`${dimensions}d.toml`, `description = "${DESCRIPTION}"
    steps_per_second = 10
    world.size = ${all(100)}
    look = { obstacle_colour = "#00ff00", background = "#000000" }
    worms = { rate = 4, lifetime = 3 }
    obstacles = [{ shape = "ball", centre = ${all(55)}, radius = 10 }]
    species.hawk = { count = 3, speed = { min = 1, max = 2 }, catch = { prey = ["bird"], radius = 20 } }
    [species.bird]
    count = 60
    speed = { min = 1, max = 2 }
    look.length = 2
    forage = { radius = 30, eat_radius = ${dimensions ** 2}, weight = 0.1 }`);
}

/** @param {Page} page @param {string} selector */
async function middleOf(page, selector) {
  const box = await page.locator(selector).boundingBox();
  assert(box, `${selector} is not shown`);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** @param {Page} page */
async function assertAllIsInSight(page) {
  const cut = await page.$$eval("header > *, nav > *, footer li, #progress, canvas", (parts) =>
    parts.filter((part) => {
      const { left, top, right, bottom } = part.getBoundingClientRect();
      const overflows = part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1;
      return overflows || left < 0 || top < 0 || right > screen.width || bottom > screen.height;
    }).map((part) => part.id || part.textContent),
  );
  assert.deepEqual(cut, []);
  assert.equal(await page.innerText("#description"), DESCRIPTION);
}

/** The labels that touch another, or a node, or the graph's edge. @param {Page} page */
const overprinted = (page) =>
  page.$eval("#graph", (graph) => {
    const edge = graph.getBoundingClientRect();
    const parts = [...graph.querySelectorAll("text:not(:empty), circle, rect")]
      .map((part) => ({ part, box: part.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
    return parts.filter(({ part, box: { left, top, right, bottom } }) => {
      const others = parts.filter((other) => other.part !== part && !part.closest(".node")?.contains(other.part));
      const isOut = left < edge.left || top < edge.top || right > edge.right || bottom > edge.bottom;
      const touches = ({ box } = others[0]) =>
        left < box.right && box.left < right && top < box.bottom && box.top < bottom;
      return isOut || others.some(touches);
    }).map(({ part }) => part.textContent);
  });

/** How many pixels the rock covers. @param {Page} page */
async function rockArea(page) {
  await drawn(page);
  return page.$eval("canvas", (canvas) => {
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.buffer;
    // Nothing else is pure green, and in 3D the rock is shaded.
    return new Uint32Array(pixels ?? []).filter((pixel) => (pixel & 0xff00ff) === 0 && pixel & 0xc000).length;
  });
}

/** @param {Page} page */
async function assertPinchZooms(page) {
  const [fingers, [x, y], before] = [await fingersOn(page), await middleOf(page, "canvas"), await rockArea(page)];
  await fingers.slide([[x - 30, y], [x - 60, y]], [[x + 30, y], [x + 60, y]]);
  const growth = (await rockArea(page)) / before;
  assert(growth > 3 && growth < 6, `twice as wide a pinch gave ${growth} times the area`);
  assert.equal(await page.evaluate(() => visualViewport?.scale), 1);
  await fingers.doubleTap([x, y]);
  assert((await rockArea(page)) < 1.5 * before, "a double tap did not reset the view");
}

/** Whether the page cancels any of the browser's own shortcuts. @param {Page} page */
const cancelledShortcuts = (page) =>
  page.evaluate(() =>
    ["altKey", "ctrlKey", "metaKey"]
      .flatMap((held) => ["ArrowLeft", "ArrowRight", " ", "+", "-", "0"].map((key) => ({ key, [held]: true })))
      .filter((keys) => !document.dispatchEvent(new KeyboardEvent("keydown", { ...keys, cancelable: true }))),
  );

/** @param {Page} page @param {string[]} arrows */
async function assertKeysWork(page, arrows) {
  const start = await settledPicture(page);
  for (const key of [...arrows, "+", "-"]) {
    await page.keyboard.press(key);
    await changesFrom(page, start);
    await page.keyboard.press("0");
    await returnsTo(page, start);
  }
  assert.deepEqual(await cancelledShortcuts(page), []);
  await page.keyboard.press("?");
  assert.match(await page.getByRole("dialog").innerText(), /Drag\s.*arrow[^]*pinch\s\+ and −[^]*double tap\s0/i);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Controls" }).press("Enter");
  await page.getByRole("button", { name: "Close" }).press("Enter");
  assert(await page.locator("dialog").isHidden());
}

/** @param {Page} page */
async function assertNodeFollowsKeys(page) {
  const node = page.getByRole("button", { name: "WormHider, process" });
  await node.press("Enter");
  const [[x], rim] = [await middleOf(page, ".pinned circle"), () => node.locator("circle").evaluate((own) => getComputedStyle(own).stroke)];
  const pinned = await rim();
  await node.press(x > (await middleOf(page, "#graph"))[0] ? "ArrowLeft" : "ArrowRight");
  await drawn(page);
  assert(Math.abs((await middleOf(page, ".pinned circle"))[0] - x) > 5);
  await node.press("Enter");
  assert.notEqual(await rim(), pinned);
  await node.blur();
}

/** Drags a node across the graph, and then frees it. @param {Page} page */
async function assertNodeFollowsFinger(page) {
  const [node, [x, y]] = [".node:has-text('WormHider') circle", await middleOf(page, "#graph")];
  const [fingers, from] = [await fingersOn(page), await middleOf(page, node)];
  const to = [x + (from[0] < x ? 100 : -100), y];
  await fingers.slide([from, to]);
  const isThere = async () => Math.hypot(...(await middleOf(page, node)).map((at, axis) => at - to[axis])) < 3;
  await drawn(page);
  assert(await isThere(), "the node is not where the finger left it");
  assert.deepEqual(await overprinted(page), []);

  const pinned = await page.locator(node).evaluate((circle) => circle.parentElement?.getAttribute("transform"));
  await fingers.doubleTap(to);
  await page.waitForSelector(`.node[transform="${pinned}"]`, { state: "detached" });
  await assertNodeFollowsKeys(page);
}

for (const name of ["2d", "3d"]) {
  test(`the live page in ${name} fits each screen, and follows fingers and keys`, async (context) => {
    const server = await serve(context, `${name}.toml`);
    const { page, errors } = await open(browser, server.url, PHONE);
    // The layout depends on the order in which links come. After a reload they all come at once.
    await page.waitForSelector(":nth-match(.rate, 14)", { state: "attached" });
    await page.reload();
    assert(await page.locator("#graph").isHidden(), "the graph takes a phone's room");
    await page.getByRole("button", { name: "Events" }).tap();
    await page.waitForSelector(":nth-match(.node, 10)");
    for (const viewport of SCREENS) {
      await page.setViewportSize(viewport);
      await drawn(page);
      await page.waitForSelector(":nth-match(.rate:visible, 10)");
      await assertAllIsInSight(page);
      assert.deepEqual(await overprinted(page), []);
      await assertPinchZooms(page);
      await assertNodeFollowsFinger(page);
    }
    assert.deepEqual(errors, []);

    // Only the keys may change the picture now.
    await server.stop();
    await page.waitForSelector("#connection.reconnecting");
    await page.setViewportSize(SCREENS[0]);
    await assertKeysWork(page, ["ArrowUp", "Shift+ArrowRight"]);
    await page.close();
  });

  test(`a replay in ${name} fits each screen, and follows fingers and keys`, async () => {
    await murmur(`render ${name}.toml --steps 5 --out ${name}.html`);
    const { page, errors } = await open(browser, urlOf(`${name}.html`), { ...PHONE, reducedMotion: "reduce" });
    await passes(page, 0);
    await assertKeysWork(page, ["Shift+ArrowLeft", "Shift+ArrowDown"]);
    for (const viewport of SCREENS) {
      await page.setViewportSize(viewport);
      await assertAllIsInSight(page);
      await assertPinchZooms(page);
    }
    assert.deepEqual(errors, []);
    await page.close();
  });
}
