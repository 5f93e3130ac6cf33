// Drags, pinches and double taps, alike for a mouse and for fingers.

/** @typedef {{x: number, y: number}} Point in CSS pixels from the window's corner */

/**
 * @typedef {object} Gestures
 * @property {(from: Point, to: Point) => void} drag
 * @property {(from: Point, to: Point, growth: number) => void} [pinch] the points are midway between the fingers
 * @property {() => void} doubleTap
 */

/** A finger that strays no further than this has tapped, and a second tap lands within three times as much. */
const TAP_PIXELS = 10;
const DOUBLE_TAP_MILLISECONDS = 400;

/** @param {PointerEvent} event @returns {Point} */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });
/** @param {Point} one @param {Point} other */
const gap = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
/** @param {Point} one @param {Point} other */
const middle = (one, other) => ({ x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 });

/** These replace any that `target` had. @param {HTMLElement | SVGElement} target @param {Gestures} gestures */
export function followGestures(target, { drag, pinch, doubleTap }) {
  /** @type {Map<number, {start: Point, now: Point}>} */
  const pointers = new Map();
  /** @type {Point & {time: number} | undefined} */
  let lastTap;

  target.onpointerdown = (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { start: pointOf(event), now: pointOf(event) });
  };
  target.onpointermove = (event) => {
    const pointer = pointers.get(event.pointerId);
    if (!pointer) return;
    const [from, to] = [pointer.now, (pointer.now = pointOf(event))];
    const other = [...pointers.values()].find((each) => each !== pointer)?.now;
    if (!other) drag(from, to);
    else pinch?.(middle(from, other), middle(to, other), Math.max(gap(to, other), 1) / Math.max(gap(from, other), 1));
  };
  // Not every browser makes a dblclick of two taps.
  target.onpointerup = (event) => {
    const [start, point] = [pointers.get(event.pointerId)?.start, pointOf(event)];
    pointers.delete(event.pointerId);
    const isTap = event.pointerType !== "mouse" && event.isPrimary && start && gap(start, point) < TAP_PIXELS;
    const isSoon = lastTap && event.timeStamp - lastTap.time < DOUBLE_TAP_MILLISECONDS;
    if (isTap && lastTap && isSoon && gap(lastTap, point) < 3 * TAP_PIXELS) doubleTap();
    lastTap = isTap ? { ...point, time: event.timeStamp } : undefined;
  };
  target.onpointercancel = (event) => pointers.delete(event.pointerId);
  target.ondblclick = doubleTap;
}
