// Input that the canvas doesn't deliver: files, links and the clipboard.

import { loadReaders } from "./engine/readers.js";
import { picker } from "./page.js";

/** A file is read whole into WebAssembly's 4 GiB, where its boids need room too. */
const LARGEST_FILE = 2 ** 30;

/** @param {import("./murmuration.js").ViewerHandle} flock */
export function listen(flock) {
  /** @param {FileList | null} [list] */
  async function open(list) {
    const files = [...(list ?? [])];
    const [names, all] = [files.map((file) => file.name), new Blob(files)];
    if (!files.length) return;
    try {
      if (all.size > LARGEST_FILE) throw new Error("a browser opens files of at most 1 GiB");
      // A scenario's own file needs none.
      if (!names.every((name) => name.toLowerCase().endsWith(".toml"))) await loadReaders();
      const lengths = Uint32Array.from(files, (file) => file.size);
      flock.openFiles(names, lengths, new Uint8Array(await all.arrayBuffer()));
    } catch (error) {
      flock.complain(`can't read ${names.join(", ")}: ${/** @type {Error} */ (error).message}`);
    }
  }

  picker.addEventListener("change", () => {
    open(picker.files);
    // So that the same file can be chosen again after an edit.
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files);
  });
  // The twin of an input pastes and copies by itself.
  for (const type of ["paste", "copy", "cut"]) {
    document.querySelector("#typing")?.addEventListener(type, (event) => event.stopPropagation());
  }
  addEventListener("paste", ({ clipboardData }) => {
    if (clipboardData?.files.length) open(clipboardData.files);
    else flock.paste(clipboardData?.getData("text/plain") ?? "");
  });
  addEventListener("copy", () => flock.copy(false));
  addEventListener("cut", () => flock.copy(true));
  addEventListener("hashchange", () => flock.followLink());
}
