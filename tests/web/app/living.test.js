// A population that changes, where the host can't wait for the GPU.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { frames, openViewer, WEBGPU } from "./viewer.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

const DOUBLING = `world.size = [300, 300]
fields.food.cells = [30, 30]
[species.cell]
count = 3
custom.wgsl = '''fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
    deposit(fields.food, 1.0);
    breed(*next, me.position, random_direction(me, 0u));
    return Vector();
}'''`;

/** @param {string} csv */
const countOf = (csv) => csv.trim().split("\n").length - 1;

test("a population doubles in every step, and an edit keeps it", async (test) => {
  const { page, murmur, errors } = await openViewer(test, browser, "?embed&preset=vicsek");
  await murmur.pause();
  await murmur.load(DOUBLING);
  await murmur.step(12);
  await frames(page);
  assert.equal(countOf(await murmur.state()), 3 << 12);

  await murmur.set("species.cell.count", 10);
  assert.equal(await murmur.stepCount(), 12);
  await murmur.step(1);
  assert.equal(countOf(await murmur.state()), 2 * ((3 << 12) + 7));
  assert.deepEqual(errors, []);
});
