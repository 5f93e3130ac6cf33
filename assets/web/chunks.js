// The frames of a replay, which src/output/film/replay.rs packs. Only the chunks near the playhead are unpacked.

import { shownCount } from "murmur/packed.js";
import { changed } from "murmur/scene.js";

/** @import { PackedFrame, Header } from "murmur/packed.js" */

export class Chunks {
  #header;
  #differences;
  /** @type {{script: HTMLScriptElement, first: number, frames: number, packedFrames?: Promise<PackedFrame[]>}[]} */
  #chunks = [];
  frames = 0;
  lastStep = 0;

  /** @param {Header} header @param {number[]} differences how many times each word was differenced */
  constructor(header, differences) {
    this.#header = header;
    this.#differences = differences;
  }

  /** Takes in the chunks that have arrived whole. Returns whether the file has its last line, and all before it. */
  gather() {
    const scripts = /** @type {NodeListOf<HTMLScriptElement>} */ (document.querySelectorAll("script.chunk"));
    for (const script of [...scripts].slice(this.#chunks.length)) {
      if (script.text.length !== Number(script.dataset.length)) return false;
      const frames = Number(script.dataset.frames);
      this.#chunks.push({ script, first: this.frames, frames });
      this.frames += frames;
      this.lastStep = Number(script.dataset.lastStep);
    }
    return document.getElementById("end") !== null;
  }

  /** A packed frame, and the next one if there is one. @param {number} frame */
  async pair(frame) {
    const index = this.#chunks.findLastIndex(({ first }) => first <= frame);
    const [chunk, next] = [this.#chunks[index], this.#chunks[(index + 1) % this.#chunks.length]];
    for (const other of this.#chunks) {
      if (other === chunk || other === next) other.packedFrames ??= this.#unpack(other.script, other.frames);
      else other.packedFrames = undefined;
    }
    const [packedFrames, place] = [/** @type {PackedFrame[]} */ (await chunk.packedFrames), frame - chunk.first];
    const following = packedFrames.at(place + 1) ?? (next.first > frame ? (await next.packedFrames)?.[0] : undefined);
    return { packed: packedFrames[place], following };
  }

  /** @param {HTMLScriptElement} script @param {number} frames @returns {Promise<PackedFrame[]>} */
  async #unpack(script, frames) {
    const packed = await (await fetch(`data:;base64,${script.text}`)).blob();
    const buffer = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    const [bytes, words] = [new Uint8Array(buffer), this.#differences.length];
    const [plane, frameWords] = [frames * shownCount(this.#header), words * shownCount(this.#header)];

    const boids = new Uint16Array(plane * words);
    this.#differences.forEach((rounds, word) => {
      const high = 2 * word * plane;
      for (let record = 0; record < plane; record++) {
        boids[record * words + word] = (bytes[high + record] << 8) | bytes[high + plane + record];
      }
      for (let round = rounds; round > 0; round--) {
        for (let at = round * frameWords + word; at < boids.length; at += words) boids[at] += boids[at - frameWords];
      }
    });

    const [firstStep, lastStep] = [Number(script.dataset.firstStep), Number(script.dataset.lastStep)];
    let at = boids.byteLength;
    const ofWorms = Array.from({ length: frames }, () => {
      const worms = new Uint16Array(buffer, at + 4, new DataView(buffer).getUint32(at, true));
      at += 4 + worms.byteLength;
      return worms;
    });
    const changes = JSON.parse(new TextDecoder().decode(bytes.subarray(at)));
    return ofWorms.map((worms, frame) => {
      const scene = changed(this.#header, changes[frame]);
      const step = firstStep + ((lastStep - firstStep) * frame) / Math.max(frames - 1, 1);
      return { step, boids: boids.subarray(frame * frameWords, (frame + 1) * frameWords), worms, scene };
    });
  }
}
