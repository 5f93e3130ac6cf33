// Touches that go through the browser's own input, so that it may take them for a scroll as a phone would.

/**
 * @param {import("playwright-core").Page} page
 * @param {() => Promise<void>} [settle] follows each touch
 */
export async function fingersOn(page, settle) {
  const session = await page.context().newCDPSession(page);
  /** @param {"touchStart" | "touchMove" | "touchEnd"} type @param {number[][]} points @param {number} [timestamp] */
  const send = (type, points, timestamp) =>
    session
      .send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })), timestamp })
      .then(settle);
  return {
    send,
    /** Each finger goes from one point to another. @param {number[][][]} paths */
    async slide(...paths) {
      const at = (/** @type {number} */ share) =>
        paths.map(([from, to]) => from.map((start, axis) => start + (to[axis] - start) * share));
      await send("touchStart", at(0));
      for (const share of [0.25, 0.5, 0.75, 1]) await send("touchMove", at(share));
      await send("touchEnd", []);
    },
    /** The taps carry their own times, so a busy machine can't part them. @param {number[]} point */
    async doubleTap(point) {
      const now = Date.now() / 1000;
      for (const start of [now, now + 0.1]) {
        await send("touchStart", [point], start);
        await send("touchEnd", [], start + 0.03);
      }
    },
  };
}
