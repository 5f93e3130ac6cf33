// The frames of a replay, which src/output/film/replay.rs packs. Only the reels near the playhead are unpacked.

import { shownCount } from "murmur/sketch.js";

/** @import { Sketch, Stage } from "murmur/sketch.js" */

export class Reels {
  #stage;
  #differences;
  /** @type {{script: HTMLScriptElement, first: number, frames: number, sketches?: Promise<Sketch[]>}[]} */
  #reels = [];
  frames = 0;

  /** @param {Stage} stage @param {number[]} differences how many times each word was differenced */
  constructor(stage, differences) {
    this.#stage = stage;
    this.#differences = differences;
    for (const script of /** @type {NodeListOf<HTMLScriptElement>} */ (document.querySelectorAll("script.reel"))) {
      // The file was cut off here.
      if (script.text.length !== Number(script.dataset.length)) break;
      const frames = Number(script.dataset.frames);
      this.#reels.push({ script, first: this.frames, frames });
      this.frames += frames;
    }
  }

  /** A frame's sketch, and the next one if there is one. @param {number} frame */
  async pair(frame) {
    const index = this.#reels.findLastIndex(({ first }) => first <= frame);
    const [reel, next] = [this.#reels[index], this.#reels[(index + 1) % this.#reels.length]];
    for (const other of this.#reels) {
      other.sketches = other === reel || other === next ? (other.sketches ?? this.#unpack(other.script, other.frames)) : undefined;
    }
    const [sketches, place] = [/** @type {Sketch[]} */ (await reel.sketches), frame - reel.first];
    const following = sketches.at(place + 1) ?? (next.first > frame ? (await next.sketches)?.[0] : undefined);
    return { sketch: sketches[place], following };
  }

  /** @param {HTMLScriptElement} script @param {number} frames @returns {Promise<Sketch[]>} */
  async #unpack(script, frames) {
    const packed = await (await fetch(`data:;base64,${script.text}`)).blob();
    const buffer = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    const [bytes, words] = [new Uint8Array(buffer), this.#differences.length];
    const [plane, frameWords] = [frames * shownCount(this.#stage), words * shownCount(this.#stage)];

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
    return Array.from({ length: frames }, (_, frame) => {
      const worms = new Uint16Array(buffer, at + 4, new DataView(buffer).getUint32(at, true));
      at += 4 + worms.byteLength;
      const step = firstStep + ((lastStep - firstStep) * frame) / Math.max(frames - 1, 1);
      return { step, boids: boids.subarray(frame * frameWords, (frame + 1) * frameWords), worms };
    });
  }
}
