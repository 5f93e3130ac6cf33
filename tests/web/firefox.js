// Headless Firefox with WebGPU on, driven through geckodriver. Playwright drives only a build of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const PREFERENCES = { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true };
/** In milliseconds. It only ends a test that hangs. */
const PATIENCE = 180_000;

/**
 * It closes when the test ends.
 * @param {import("node:test").TestContext} test
 */
export async function launchFirefox(test) {
  const driver = spawn("geckodriver", ["--host", "127.0.0.1", "--port", "0", "--websocket-port", "0"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(driver, "spawn").catch(() => assert.fail("the tests need firefox and geckodriver: use scripts/test"));
  const [greeting] = await once(createInterface(driver.stdout), "line");
  let session = `http://${greeting.split(" ").at(-1)}/session`;

  /** @type {(method: string, path: string, body?: object) => Promise<any>} */
  async function call(method, path, body) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(session + path, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    assert(response.ok, value?.message);
    return value;
  }

  test.after(() => call("DELETE", "").finally(() => driver.kill()));
  const options = { args: ["-headless", "--width=500", "--height=400"], prefs: PREFERENCES };
  const alwaysMatch = { "moz:firefoxOptions": options, timeouts: { script: PATIENCE } };
  session += `/${(await call("POST", "", { capabilities: { alwaysMatch } })).sessionId}`;
  return {
    /** @param {string} url */
    open: (url) => call("POST", "/url", { url }),
    /** @type {(expression: string, ...args: unknown[]) => Promise<any>} */
    evaluate: (expression, ...args) => call("POST", "/execute/sync", { script: `return ${expression}`, args }),
    /** @param {string} value */
    press(value) {
      const actions = ["keyDown", "keyUp"].map((type) => ({ type, value }));
      return call("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
    },
    /** As PNG, in base64. */
    screenshot: () => call("GET", "/screenshot"),
  };
}
