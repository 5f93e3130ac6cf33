// Where the browser keeps scenarios: one for a reload of this tab, and unsaved ones for later visits.

/** In milliseconds. */
const INTERVAL = 1000;
const FOR_LATER = `murmuration ${location.pathname}`;
const TITLE = document.title;
/** @param {number} number */
const forLater = (number) => (number === 1 ? FOR_LATER : `${FOR_LATER} ${number}`);
/** Frames of one origin share the tab's storage, so each address has its own. */
const forReload = () => `murmuration ${location.href}`;

/**
 * A browser may deny a page its storage, or have no room.
 * @template T
 * @param {() => T} access
 */
function attempt(access) {
  try {
    return access();
  } catch {
    return undefined;
  }
}

/** @type {(storage: () => Storage, key: string, text?: string) => boolean} */
const store = (storage, key, text) =>
  attempt(() => (text === undefined ? storage().removeItem(key) : storage().setItem(key, text), true)) ?? false;

/** A phone that has dropped the tab to save memory goes back to it, too. */
function isReturning() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return visit.type !== "navigate" || Boolean(Reflect.get(document, "wasDiscarded"));
}

export const storage = {
  keptForReload: () => (isReturning() ? attempt(() => sessionStorage.getItem(forReload())) : undefined),
  numbersKept() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const numbers = keys.map((key) => Number(key.slice(FOR_LATER.length)) || 1);
    return Uint32Array.from(numbers.filter((number, place) => keys[place] === forLater(number))).sort().reverse();
  },
  /** @param {number} number */
  keptForLater: (number) => attempt(() => localStorage.getItem(forLater(number))),
  /** @param {string} [text] */
  keepForReload: (text) => store(() => sessionStorage, forReload(), text),
  /** @param {number} number @param {string} [text] */
  keepForLater: (number, text) => store(() => localStorage, forLater(number), text),
  /** @param {boolean} hasSome */
  markUnsaved(hasSome) {
    const title = hasSome ? `${TITLE} (unsaved work)` : TITLE;
    if (document.title !== title) document.title = title;
  },
};

/** @param {import("./murmuration.js").ViewerHandle} flock */
export function keepUpToDate(flock) {
  setInterval(() => flock.keep(false), INTERVAL);
  addEventListener("pagehide", () => flock.keep(true));
  // A phone may end a hidden page without another word.
  document.addEventListener("visibilitychange", () => document.hidden && flock.keep(true));
}
