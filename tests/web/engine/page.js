// A page of a made-up site that holds the project's files, and some of a test's own.

import { existsSync } from "node:fs";
import { newPage, projectPath } from "../app/viewer.js";

export const ROOT = "https://flock.test/project/";

/** @typedef {typeof import("murmur/app/engine.js")} Engine */

/**
 * As `newPage`. `asked` gathers the paths that it has fetched.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {Record<string, string | Buffer>} [files] by their paths
 * @param {import("../app/viewer.js").Options} [options]
 */
export async function newSite(test, browser, files = {}, options = {}) {
  const { page, errors } = await newPage(test, browser, options);
  /** @type {string[]} */
  const asked = [];
  await page.route(`${ROOT}**`, (route) => {
    const path = decodeURIComponent(route.request().url().slice(ROOT.length));
    asked.push(path);
    if (path in files) return route.fulfill({ body: files[path], contentType: "text/html" });
    return route.fulfill(existsSync(projectPath(path)) ? { path: projectPath(path) } : { status: 404 });
  });
  return { page, errors, asked };
}

/** @param {string} body */
export const pageWith = (body) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="dist/engine.js"></script>
  <body style="margin: 0">${body}`;

/**
 * Opens an empty page. `inPage` runs a function there, which gets the engine's module.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {Record<string, string | Buffer>} [files]
 */
export async function openEngine(test, browser, files = {}) {
  const site = await newSite(test, browser, { "index.html": pageWith(""), ...files });
  await site.page.goto(`${ROOT}index.html`);
  /** @type {<T, Given>(run: (engine: Engine, given: Given) => Promise<T>, given?: Given) => Promise<T>} */
  const inPage = (run, given) =>
    site.page.evaluate(`import("./dist/engine.js").then((engine) => (${run})(engine, ${JSON.stringify(given)}))`);
  return { ...site, inPage };
}

/**
 * The steps of the nth `<murmur-flock>` that matches.
 * @param {import("playwright-core").Page} page
 * @returns {Promise<number>}
 */
export const stepOf = (page, nth = 0) =>
  page.evaluate(async (nth) => (await document.querySelectorAll("murmur-flock")[nth].simulation)?.step ?? -1, nth);

/** @param {import("playwright-core").Page} page */
export const untilShown = (page, nth = 0) =>
  page.evaluate(async (nth) => {
    const flock = await document.querySelectorAll("murmur-flock")[nth].simulation;
    if (!flock) throw new Error("it has no flock");
    await flock.shown;
  }, nth);
