// The pace of the flock, on a clock that the test moves frame by frame.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { frames, openViewer, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

/**
 * Plays a preset of 60 steps a second, with one frame at each of `times`, in milliseconds.
 * @param {import("node:test").TestContext} test
 * @param {number[]} times
 * @param {number} [readBackTime] how long each read-back takes on that clock
 */
async function play(test, times, readBackTime = 0) {
  const { page, murmur } = await openViewer(test, browser, "?embed&preset=shy", {
    viewport: { width: 64, height: 64 },
  });
  await page.evaluate("window.now = Math.ceil(performance.now()); performance.now = () => now; 0");
  // From this the viewer learns that a step takes no time.
  await murmur.step();
  await frames(page);
  const drawn = await page.evaluate(
    async ({ times, readBackTime }) => {
      const scope = /** @type {any} */ (window);
      const [start, before, { mapAsync }] = [scope.now, scope.gpu.frames, scope.GPUBuffer.prototype];
      /** @type {Set<{ due: number, deliver: () => void }>} */
      const readBacks = new Set();
      scope.GPUBuffer.prototype.mapAsync = function (/** @type {number[]} */ ...range) {
        const mapped = mapAsync.apply(this, range);
        return new Promise((resolve) =>
          readBacks.add({ due: scope.now + readBackTime, deliver: () => resolve(mapped) }),
        );
      };
      const { queue } = scope.gpu.devices[0];
      const workDone = queue.onSubmittedWorkDone.bind(queue);
      /** @type {Promise<void>[]} */
      const reports = [];
      queue.onSubmittedWorkDone = () => reports[reports.push(workDone()) - 1];
      /** @type {FrameRequestCallback | undefined} */
      let frame;
      scope.requestAnimationFrame = (/** @type {FrameRequestCallback} */ callback) => ((frame = callback), 0);
      await scope.murmur.play();
      for (const time of times) {
        scope.now = start + time;
        const due = frame;
        frame = undefined;
        due?.(scope.now);
        // The viewer must hear that its steps are done before the clock moves, or it would take them for slow.
        await Promise.all([...reports.splice(0), workDone()]);
        await new Promise((resolve) => setTimeout(resolve));
        readBacks.forEach((readBack) => readBack.due <= scope.now && readBacks.delete(readBack) && readBack.deliver());
      }
      scope.GPUBuffer.prototype.mapAsync = mapAsync;
      return scope.gpu.frames - before;
    },
    { times, readBackTime },
  );
  return { drawn, steps: (await murmur.stepCount()) - 1, state: await murmur.state() };
}

/**
 * Half a second, and a little more so that rounding can't lose the last step.
 * @param {number} hertz
 */
const halfSecond = (hertz) => [...Array.from({ length: hertz / 2 }, (_, frame) => (1000 * frame) / hertz), 501];

test("displays of 30, 60 and 144 Hz give the same state after the same time", async (test) => {
  const runs = [];
  for (const hertz of [30, 60, 144]) runs.push(await play(test, halfSecond(hertz)));
  assert.deepEqual(
    runs.map(({ steps }) => steps),
    [30, 30, 30],
  );
  assert.equal(new Set(runs.map(({ state }) => state)).size, 1);
});

test("an hour's sleep is a few steps, and its backlog is dropped", async (test) => {
  assert.equal((await play(test, [0, 3_600_000, 3_600_020])).steps, 7);
});

test("read-back that takes 100 ms costs no frame and no step", async (test) => {
  const { drawn, steps } = await play(test, halfSecond(60), 100);
  assert.deepEqual({ drawn, steps }, { drawn: 31, steps: 30 });
});
