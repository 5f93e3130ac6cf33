// What the live page says when it isn't live.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "./browser.js";
import { serve } from "./murmur.js";
import { relay } from "./relay.js";
import { passes, stepOf } from "./watching.js";

/** @import { Page } from "playwright-core" */

const browser = await launch(["--disable-gpu"]);
after(() => browser.close());

/** A live page whose clock the test can move. @param {string} url */
async function openLive(url) {
  const { page } = await open(browser, "about:blank");
  await page.clock.install();
  await page.goto(url);
  await passes(page, 3);
  return page;
}

/** Hurries the clock until the page is in this state, and gives its reason. @param {Page} page @param {string} state */
async function reasonFor(page, state) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
    const [now, reason] = await page.locator("#connection, #notice").allTextContents();
    if (now === state) return reason;
    await page.clock.fastForward(1000);
  }
  assert.fail(`the page never said "${state}"`);
}

test("a server that hangs is not called live, and is again once it goes on", async (context) => {
  const server = await serve(context, "worms");
  const page = await openLive(server.url);
  await page.waitForSelector(".rate:not(:empty)");
  server.signal("SIGSTOP");
  assert.match(await reasonFor(page, "stalled"), /No frame is coming/);
  assert.equal((await page.locator("#pace, .rate").allTextContents()).join(""), "", "old rates are still up");
  assert.equal(await reasonFor(page, "reconnecting"), "The server does not answer.");

  server.signal("SIGCONT");
  await page.waitForSelector("#connection.live");
  assert.equal(await page.innerText("#notice"), "");
  await passes(page, await stepOf(page));
  await page.close();
});

test("a connection that dies without closing is replaced", async (context) => {
  const link = await relay(context, (await serve(context, "worms")).url);
  const page = await openLive(link.url);
  link.sever();
  await reasonFor(page, "stalled");
  const step = await stepOf(page);
  let sockets = 0;
  page.on("websocket", () => sockets++);
  for (let second = 0; second < 60 && sockets === 0; second++) await page.clock.fastForward(1000);
  await page.waitForSelector("#connection.live");
  await passes(page, step);
  await page.close();
});

test("a refused page gives the server's reason, and gets in once there is room", async (context) => {
  const { url } = await serve(context, "worms --max-clients 1");
  const first = await openLive(url);
  const { page } = await open(browser, url);
  await page.waitForSelector("#connection.refused");
  assert.match(await page.innerText("#notice"), /the limit of --max-clients 1 is reached/);
  await first.close();
  await page.waitForSelector("#connection.live");

  // The browser takes any such name for this machine, but the server doesn't know it as its own.
  const otherName = url.replace(/\/\/[^:]+/, "//flock.localhost");
  await page.goto(otherName);
  await page.waitForSelector("#connection.refused");
  assert.match(await page.innerText("#notice"), /a page of `http:\/\/flock\.localhost:\d+`; --allow-origin/);
  await page.close();
});
