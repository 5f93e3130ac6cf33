// The viewer in a frame, on a page of another origin.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { fingersOn } from "../fingers.js";
import { frames, newPage, remote, SITE, until, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

const BLOG = "https://blog.test";

/**
 * @param {import("node:test").TestContext} test
 * @param {string} query the frame's
 */
async function openArticle(test, query) {
  const viewport = { width: 360, height: 400 };
  const { page } = await newPage(test, browser, { viewport, hasTouch: true, reducedMotion: "reduce" });
  const body = `<body style="margin: 0; height: 5000px"><a href="#">before</a>
    <iframe src="${SITE}${query}" width="340" height="300"></iframe><a href="#">after</a>
    <script>const answers = []; onmessage = ({ data }) => answers.push(data);</script>`;
  await page.route(`${BLOG}/`, (route) => route.fulfill({ body, contentType: "text/html" }));
  await page.goto(`${BLOG}/`);
  const murmur = remote(page.frames()[1]);
  await murmur.pause();
  return { page, murmur };
}

/** @param {import("playwright-core").Page} page */
const focused = (page) => page.evaluate(() => document.activeElement?.textContent);

test("the wheel, a swipe and keys scroll the page, and Tab passes through", async (test) => {
  const { page, murmur } = await openArticle(test, "?embed&preset=worms");
  const [scenario, { slide }] = [await murmur.scenario(), await fingersOn(page, () => frames(page))];
  const ways = [
    () => page.mouse.move(170, 200).then(() => page.mouse.wheel(0, 100)),
    () => page.mouse.click(170, 200).then(() => page.keyboard.press("PageDown")),
    () => page.mouse.click(170, 200).then(() => page.keyboard.press("Space")),
    async () => {
      await page.mouse.click(170, 200);
      for (const key of ["s", "c", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    },
    () => slide([[170, 280], [170, 130]]),
  ];
  for (const scroll of ways) {
    await scroll();
    await until(() => page.evaluate("scrollY > 50"));
    // Scrolling may coast on.
    await until(async () => {
      await page.evaluate("scrollTo(0, 0)");
      await frames(page, 10);
      return page.evaluate("scrollY === 0");
    });
    assert.equal(await murmur.scenario(), scenario, String(scroll));
  }
  await page.getByText("before").focus();
  for (const [key, end] of [["Tab", "after"], ["Shift+Tab", "before"]]) {
    for (let press = 0; press < 2; press++) await page.keyboard.press(key).then(() => frames(page));
    await until(async () => (await focused(page)) === end);
  }

  await slide([[150, 150], [120, 150]], [[210, 150], [240, 150]]);
  assert.match(await murmur.scenario(), /zoom = (2|1\.9)/);
});

test("Tab leaves a frame that shows the overlay, after its last control", async (test) => {
  const { page } = await openArticle(test, "?preset=worms");
  await page.getByText("before").focus();
  const seen = [];
  for (;;) {
    await page.keyboard.press("Tab").then(() => frames(page, 5));
    if ((await focused(page)) === "after") break;
    const control = await page.frames()[1].locator("#focus").textContent();
    assert(!seen.includes(control), `the focus is trapped among ${seen.join("; ")}`);
    seen.push(control);
  }
  assert(seen.length >= 4, "the controls were passed over");
  assert.match(seen.join("; "), /Controls/);
  assert.match(seen.join("; "), /Inspect/);
});

test("a page drives it by messages, if the address names that page's origin", async (test) => {
  const calls = [
    { id: 1, method: "set", args: ["species.boid.count", 9] },
    { id: 2, method: "step", args: [3] },
    { id: "three", method: "stepCount" },
    { id: 4, method: "set", args: ["wrold", 1] },
    { id: 5, method: "constructor" },
  ];
  /** @param {string} origin */
  const send = async (origin) => {
    const { page, murmur } = await openArticle(test, `?embed&preset=worms&origin=${origin}`);
    await page.evaluate((calls) => calls.forEach((call) => window[0].postMessage(call, "https://flock.test")), calls);
    await frames(page, 10);
    return { page, steps: await murmur.stepCount() };
  };
  const { page } = await send(BLOG);
  await until(() => page.evaluate("answers.length === 5"));
  /** @type {{ id: unknown, result?: unknown, error?: string }[]} */
  const answers = await page.evaluate("answers");
  const answer = (/** @type {unknown} */ id) => answers.find((answer) => answer.id === id);
  assert.deepEqual([answer(1)?.error, answer("three")?.result], [undefined, 3]);
  assert.match(`${answer(4)?.error} ${answer(5)?.error}`, /did you mean `world`.* no method `constructor`/);

  for (const origin of ["https://other.test", "*"]) {
    const { page, steps } = await send(origin);
    assert.deepEqual([steps, await page.evaluate("answers")], [0, []]);
  }
});
