// Murmuration for pages, as docs/pages.md describes it. Later releases must keep all of engine.d.ts working.

import { FlockElement } from "./engine/element.js";

export { presets, Simulation } from "./engine/simulation.js";
export { FlockElement };

// A server that renders pages may import this too.
if (globalThis.customElements && !customElements.get("murmur-flock")) {
  customElements.define("murmur-flock", FlockElement);
}
