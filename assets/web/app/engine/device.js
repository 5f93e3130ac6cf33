// The engine's WebAssembly, and the device that all flocks of a page share. Neither is touched until a flock needs it.

/** @typedef {typeof import("../murmuration_engine.js")} Core */
/** @typedef {import("../murmuration_engine.js").Device} Device */
/** @typedef {{ opening: Promise<Device>, device?: Device, users: number, isKept: boolean }} Shared */
/** @typedef {Awaited<ReturnType<typeof leaseDevice>>} Lease */

/** @type {Promise<Core> | undefined} */
let loading;
/** @type {Shared | undefined} */
let present;

export function loadCore() {
  loading ??= import("../murmuration_engine.js").then((core) => core.default().then(() => core));
  // A later flock tries again.
  loading.catch(() => (loading = undefined));
  return loading;
}

export async function requireWebGpu() {
  if (present || (await globalThis.navigator?.gpu?.requestAdapter())) return;
  throw new DOMException("this browser offers no WebGPU, which also needs HTTPS or localhost", "NotSupportedError");
}

/**
 * The device is destroyed once every lease of it is released, unless one has called `keep`.
 * @param {Core} core
 */
export async function leaseDevice(core) {
  if (present?.device?.hasFailed()) present = undefined;
  const shared = (present ??= { opening: core.Device.open(), users: 0, isKept: false });
  shared.users += 1;
  const release = () => {
    if (--shared.users > 0 || shared.isKept) return;
    if (present === shared) present = undefined;
    shared.device?.webgpu().destroy();
    shared.device?.free();
  };
  try {
    shared.device = await shared.opening;
  } catch (error) {
    release();
    throw error;
  }
  return { device: shared.device, release, keep: () => (shared.isKept = true) };
}
