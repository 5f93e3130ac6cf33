// The program under test: the one that MURMUR names, or else the debug build.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

const MURMUR = path.resolve(process.env.MURMUR ?? path.join(process.env.CARGO_TARGET_DIR ?? "target", "debug/murmur"));
const folder = mkdtempSync(path.join(tmpdir(), "murmur-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** The path of a file in the folder that the program runs in. @param {string} name */
export const pathOf = (name) => path.join(folder, name);

/** @param {string} name */
export const urlOf = (name) => pathToFileURL(pathOf(name)).href;

/** @param {string} name @param {string | Uint8Array} contents */
export const write = (name, contents) => writeFileSync(pathOf(name), contents);

/** Runs the program, which must succeed. @param {string} line split at spaces */
export const murmur = (line) => promisify(execFile)(MURMUR, line.split(" "), { cwd: folder });

/**
 * Starts `murmur serve`, to be stopped when the test ends.
 * @param {import("node:test").TestContext} test @param {string} line split at spaces @param {string} [port]
 */
export async function serve(test, line, port = "0") {
  const child = spawn(MURMUR, ["serve", ...line.split(" "), "--port", port], { cwd: folder });
  const ended = once(child, "exit");
  const signal = (/** @type {NodeJS.Signals} */ name) => child.kill(name);
  const stop = () => (signal("SIGCONT"), signal("SIGINT"), ended);
  test.after(stop);
  let messages = "";
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      messages += chunk;
      const found = messages.match(/(http:\S+) on /);
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(messages)));
  });
  return { url, stop, signal };
}
