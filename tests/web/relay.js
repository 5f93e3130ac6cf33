// A link to a test's own server that can die without a word, as a network does.

import { once } from "node:events";
import { connect, createServer } from "node:net";

/** @param {import("node:test").TestContext} test @param {string} url the server's */
export async function relay(test, url) {
  /** @type {import("node:net").Socket[]} */
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) sockets.push(socket.on("error", () => socket.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}/`,
    /** The connections that are open stay so, but pass nothing on. New ones work. */
    sever: () => sockets.forEach((socket) => socket.unpipe()),
  };
}
