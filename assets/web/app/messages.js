// Lets pages of the origins that the address names call `window.murmur` by `postMessage`, as docs/web.md describes.

/**
 * Returns what is wrong with the address, if anything is.
 * @param {import("./interface.js").Murmur} murmur
 * @returns {string | undefined}
 */
export function answerMessages(murmur) {
  const named = new URLSearchParams(location.search).getAll("origin");
  // Every sandboxed frame and every file has the origin "null", so that names nobody.
  const origins = named.map((text) => (URL.canParse(text) ? new URL(text).origin : "null"));
  addEventListener("message", async ({ origin, source, data }) => {
    if (origin === "null" || !origins.includes(origin) || typeof data?.method !== "string") return;
    const answer = await call(murmur, data.method, data.args ?? []).then(
      (result) => ({ id: data.id, result }),
      (error) => ({ id: data.id, error: String(error.message) }),
    );
    /** @type {Window | null} */ (source)?.postMessage(answer, origin);
  });
  const wrong = named[origins.indexOf("null")];
  return wrong === undefined ? undefined : `origin: expected one such as https://example.org, found \`${wrong}\``;
}

/** @param {import("./interface.js").Murmur} murmur @param {string} method @param {unknown} values */
async function call(murmur, method, values) {
  if (!Object.hasOwn(murmur, method)) {
    throw new Error(`there is no method \`${method}\`; expected one of ${Object.keys(murmur).join(", ")}`);
  }
  if (!Array.isArray(values)) throw new TypeError("args: expected an array");
  return Reflect.get(murmur, method)(...values);
}
