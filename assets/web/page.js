// The text that both pages have.

/** @import { Header } from "murmur/packed.js" */

/** @template {Element} T @param {string} id @param {new () => T} kind */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
  return found;
}

/** @param {string} id @param {string} text */
export function setText(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

export const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;

/** @param {Header} header */
export function introduce(header) {
  document.title = `${header.title} · Murmuration`;
  setText("title", header.title);
  setText("description", header.description);
}

/** A population that can change may have fewer members than records. @param {Header} header */
export function tellOfSampling(header) {
  const shown = header.species.reduce((sum, species) => sum + Math.min(species.shown, species.count), 0);
  const count = header.species.reduce((sum, species) => sum + species.count, 0);
  const samples = [
    ...(shown < count ? [`${grouped(shown)} of ${grouped(count)} boids`] : []),
    ...(header.worm_stride > 1 ? [`1 in ${grouped(header.worm_stride)} worms`] : []),
  ];
  setText("sampling", samples.length > 0 ? `showing ${samples.join(" and ")}, sampled by id` : "");
}
