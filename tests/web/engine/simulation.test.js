// `Simulation`, held against the command.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { assertCase, readCase, rowsOf, watchBuffers, WEBGPU } from "../app/viewer.js";
import { launch } from "../browser.js";
import { murmur, pathOf, write } from "../murmur.js";
import { openEngine } from "./page.js";

const browser = await launch(WEBGPU);
after(() => browser.close());

test("it takes the reference's step, and its arrays are those of the state", async (test) => {
  const { inPage } = await openEngine(test, browser);
  for (const name of ["predators-2d", "nearest"]) {
    const { state, ...arrays } = await inPage(
      async ({ Simulation }, [scenario, init]) => {
        const flock = await Simulation.create(scenario, { init });
        await flock.run(1);
        const [ids, positions, velocities] = [await flock.ids(), await flock.positions(), await flock.velocities()];
        return { state: await flock.state(), ids, positions, velocities, neighbours: await flock.neighbours() };
      },
      [readCase(name, "scenario.toml"), readCase(name, "before.csv")],
    );
    assertCase(name, state);
    const columns = (/** @type {string[]} */ ...names) =>
      rowsOf(state).flatMap((row) => names.filter((own) => own in row).map((own) => row[own]));
    assert.deepEqual(arrays, {
      ids: Float64Array.from(columns("id")),
      positions: Float32Array.from(columns("x", "y", "z")),
      velocities: Float32Array.from(columns("vx", "vy", "vz")),
      neighbours: Uint32Array.from(columns("neighbours")),
    });
  }
});

test("its checkpoint opens in the command, which measures the same, also in a crowd", async (test) => {
  const { inPage } = await openEngine(test, browser);
  for (const [count, isCrowded] of /** @type {const} */ ([[1000, false], [6000, true]])) {
    const { metrics, checkpoint, resumed, size } = await inPage(
      async ({ Simulation }, { count, isCrowded }) => {
        const flock = await Simulation.create("vicsek", { count, seed: 3, set: { "species.boid.noise": 90 } });
        await flock.run(20);
        if (isCrowded) await flock.assign(null, { positions: (await flock.positions()).map((part) => part / 1000) });
        const checkpoint = await flock.checkpoint();
        const resumed = (await Simulation.create(checkpoint)).step;
        return { metrics: await flock.metrics({ link: 0.5 }), checkpoint, resumed, size: String(await flock.get("world.size")) };
      },
      { count, isCrowded },
    );
    write("own.ckpt", checkpoint);
    await murmur("run own.ckpt --steps 0 --out own.csv");
    await murmur(`measure own.csv --link 0.5 --wrap ${size} --out measures.csv`);
    const [expected] = rowsOf(readFileSync(pathOf("measures.csv"), "utf8").replace(/,(?=,|\n)/g, ",NaN"));
    const shared = Object.entries(expected).filter(([name]) => name in metrics.boid && !["step", "time"].includes(name));
    assert(resumed === 20 && ["polarisation", "nearest_distance", "largest_flock"].every((name) => name in metrics.boid));
    for (const [name, value] of shared) {
      const own = metrics.boid[name];
      // The bound is that of tests/all/instrument/metrics.rs.
      assert(Object.is(own, value) || Math.abs(own - value) < 1e-5 * Math.max(value, 1), `${name}: ${own} for ${value}`);
    }
  }
});

test("set, assign, record and reset act in their order, and a bad call changes nothing", async (test) => {
  const { inPage } = await openEngine(test, browser);
  const seen = await inPage(async ({ Simulation }) => {
    const flock = await Simulation.create("vicsek", { count: "0.1k", seed: "dusk" });
    const start = await flock.positions();
    flock.set({ "species.boid.noise": 0, "species.boid.vision.radius": 0.001 });
    flock.assign([7, 2], { positions: [[1, 1], [2, 2]], velocities: [0, 0.03] });
    const { step, positions } = await flock.record(5, 2);
    const refusals = await Promise.all(
      [
        flock.set("species.boid.nois", 1),
        flock.assign([100], { positions: [1, 1] }),
        flock.assign([1], { positions: [1, NaN] }),
        flock.run(-1),
        flock.attribute("age"),
        flock.takeEvents(),
        Simulation.create("vicsec"),
        Simulation.create("vicsek", Object({ cuont: 5 })),
      ].map((call) => call.then(String, (error) => error.message)),
    );
    const [steps, noise] = [flock.step, await flock.get("species.boid.noise")];
    await flock.reset();
    const isBack = String(await flock.positions()) === String(start) && flock.step === 0;
    await flock.destroy();
    const afterwards = await flock.count().catch((error) => error.message);
    return { step, moved: positions[2].slice(14, 16), refusals, steps, noise, isBack, afterwards };
  });
  assert.deepEqual([seen.step, seen.steps, seen.noise, seen.isBack], [[0, 2, 4], 5, 0, true]);
  assert(Math.hypot(seen.moved[0] - 1, seen.moved[1] - 1.12) < 1e-5, String(seen.moved));
  const causes = [/`noise`/, /id 100/, /boid 1: its position/, /whole number/, /`age`/, /events: true/, /`vicsek`/, /`cuont`/];
  causes.forEach((cause, index) => assert.match(seen.refusals[index], cause));
  assert.match(String(seen.afterwards), /destroyed/);
});

test("a living world gives its attributes, its fields and every event, whether it is run or played", async (test) => {
  const { inPage } = await openEngine(test, browser);
  const seen = await inPage(async ({ Simulation }) => {
    const flock = await Simulation.create("wolves", { count: 100, events: true });
    const before = await flock.count();
    await flock.run(30);
    await flock.set("species.wolf.count", Number(await flock.get("species.wolf.count")));
    while (flock.step < 60) {
      flock.advance(0.05);
      await new Promise(requestAnimationFrame);
    }
    const kinds = (await flock.takeEvents()).map(({ event_type }) => event_type);
    const [born, died] = ["BoidBorn", "BoidDied"].map((kind) => kinds.filter((own) => own === kind).length);
    const [ids, parents] = [await flock.ids(), await flock.parents()];
    await flock.assign([ids[3]], { attributes: { energy: 77 } });
    const [name] = Object.keys(await flock.get("fields"));
    await flock.setField(name, 0.25);
    const [energy, field] = [await flock.attribute("energy"), new Set(await flock.field(name))];
    const children = parents.filter((parent) => parent >= 0).length;
    return { before, born, died, ids: ids.length, children, energy: energy[3], field: [...field] };
  });
  assert(seen.born > 50 && seen.died > 50 && seen.children > 20, JSON.stringify(seen));
  assert.deepEqual([seen.ids, seen.energy, seen.field], [seen.before + seen.born - seen.died, 77, [0.25]]);
});

const FLOOR = "mtllib floor.mtl\nusemtl red\nv -90 0 -90\nv 90 0 -90\nv 90 0 90\nv -90 0 90\nf 1 2 3 4\n";
const HALL = `world = { size = [100, 100, 100], edges = "bounce" }
species.moth = { count = 5 }
obstacles = [{ shape = "mesh", file = "models/my floor.obj", centre = [50, 0, 50] }]`;

test("the readers and a scenario's files are fetched only when it needs them, and never for a link", async (test) => {
  const ring = readFileSync(new URL("../../models/ring-draco.glb", import.meta.url));
  const { inPage, asked, errors } = await openEngine(test, browser, {
    "scenes/hall.toml": HALL,
    "scenes/models/my floor.obj": FLOOR,
    "scenes/models/floor.mtl": "newmtl red\nKd 1 0 0\n",
    "scenes/ring.glb": ring,
  });
  await inPage(async ({ Simulation }) => void (await Simulation.create("starlings", { count: 50 })));
  assert(!asked.some((path) => path.includes("murmuration_readers")));

  const link = `https://flock.test/#flock=1.${deflateSync(HALL).toString("base64url")}`;
  await assert.rejects(inPage(({ Simulation }, link) => Simulation.create(link).then(String), link), /my floor.obj/);
  assert(!asked.some((path) => path.includes("floor")));

  const seen = await inPage(async ({ Simulation }) => {
    const flock = await Simulation.create("scenes/hall.toml");
    await flock.set("species.moth.look.model", "ring.glb");
    const { data } = await flock.picture(64, 48);
    const red = data.filter((level, index) => index % 4 === 0 && level > 100 && data[index + 1] < 50).length;
    const lacking = await flock.set("obstacles.0.file", "lost.stl").catch((error) => error.message);
    const letters = await Simulation.create("letters", { count: 300, set: { "goals.0.text": "I" } });
    await letters.run(300);
    const across = (await letters.positions()).filter((_, index) => index % 2 === 0);
    const width = (Math.max(...across) - Math.min(...across)) / Number(await letters.get("world.size.0"));
    return { red, lacking, width };
  });
  assert(seen.red > 300 && seen.width < 0.2, JSON.stringify(seen));
  assert.match(String(seen.lacking), /lost.stl.*status 404/);
  assert.match(errors.splice(0).join(), /^[^,]*404[^,]*$/);
  assert.equal(asked.filter((path) => path.endsWith("readers_bg.wasm")).length, 1);
});

test("a frame of a loop of one's own makes no buffer", async (test) => {
  const { page, inPage } = await openEngine(test, browser);
  await watchBuffers(page, "(?!.*(Staging|Readback))");
  const made = await inPage(async ({ Simulation }) => {
    const flock = await Simulation.create("predators-3d");
    const sizes = [];
    for (let frame = 0; frame < 6; frame++) {
      await flock.assign([0], { positions: [frame, 1, 1] });
      flock.push({ position: [frame, 5, 5], radius: 9, weight: 1 });
      flock.advance(0.1);
      flock.poses();
      sizes.push(Reflect.get(window, "held").size);
    }
    return { sizes, steps: flock.step };
  });
  assert(made.steps > 0 && made.sizes[0] > 10 && made.sizes[5] === made.sizes[1], JSON.stringify(made));
});

test("a canvas passes from flock to flock, and is left as it was", async (test) => {
  const { inPage } = await openEngine(test, browser);
  const seen = await inPage(async ({ Simulation }) => {
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style.width = "200px";
    const create = () => Simulation.create("shy", { canvas, count: 50, paused: true });
    const [unshown, sizes] = [await create(), [canvas.clientHeight]];
    await unshown.destroy();
    const [first, second] = [await create(), await create()];
    await Promise.all([second.play(), second.shown, first.destroy()]);
    for (const start = second.step; second.step < start + 5; ) await new Promise(requestAnimationFrame);
    const { opacity } = getComputedStyle(canvas);
    await second.destroy();
    return [await unshown.shown, opacity, ...sizes, canvas.width, canvas.style.cssText];
  });
  assert.deepEqual(seen, [false, "1", 100, 300, "width: 200px;"]);
});

test("a living flock plays on under a call in every frame, and its events leave no buffers behind", async (test) => {
  const { page, inPage } = await openEngine(test, browser);
  const copies = await watchBuffers(page, "(EventLog|Assigner)");
  await inPage(async ({ Simulation }) => {
    const flock = await Simulation.create("wolves", { count: 100, events: true });
    while (flock.step < 20) {
      flock.assign(null, { velocities: [1, 0] });
      await new Promise(requestAnimationFrame);
      flock.advance(0.05);
    }
    await flock.destroy();
  });
  assert.equal(await copies(), 0);
});
