/** What a setting can hold. */
export type Value = number | string | boolean | Value[] | { [name: string]: Value };

/**
 * A preset's name, a link, TOML, all settings as an object, the address of a `.toml` or `.ckpt` file, or such a file's
 * contents.
 */
export type Source = string | URL | Blob | BufferSource | { [name: string]: Value };

/** Numbers for each boid, one after another or in an array each. One vector or number stands for all. */
export type Numbers = number | ArrayLike<number> | ArrayLike<number>[];

export interface Options {
  /** Of the largest species, such as `20000` or `"20k"`. The world grows to keep the density. */
  count?: number | string;
  seed?: number | string;
  /** Changes by dotted key, which apply after the count. */
  set?: Record<string, Value>;
  /** CSV with the boids to start from. The next three say how to read it. */
  init?: string;
  frame?: number | string;
  columns?: string;
  trustTracks?: boolean;
  /** Meshes, pictures and rules by the names that the scenario has for them. Others are fetched. */
  files?: Record<string, Blob | BufferSource | string>;
  /** Gives up on a flock that is still being made. */
  signal?: AbortSignal;
  /** Keeps the events, for {@link Simulation.takeEvents}. */
  events?: boolean;
  /** The flock then warms up and plays on it by itself. Its size is the one that CSS gives it. Any earlier flock leaves it. */
  canvas?: HTMLCanvasElement;
  /** Leaves the background out of the canvas. */
  transparent?: boolean;
  /** Shows one frame on the canvas, and waits for {@link Simulation.play}. */
  paused?: boolean;
  /** Hears why the flock on the canvas has stopped. By default that is reported as an uncaught error. */
  onError?: (error: Error) => void;
}

export interface Assignment {
  positions?: Numbers;
  velocities?: Numbers;
  attributes?: Record<string, Numbers>;
}

/** A frame is the flock at one step. */
export interface Recording {
  step: number[];
  ids: Float64Array[];
  positions: Float32Array[];
  velocities: Float32Array[];
}

/** A line of the command's events file, with its contents beside its type. */
export interface FlockEvent {
  event_type: string;
  t: number;
  [name: string]: Value | null;
}

export interface Push {
  position: ArrayLike<number>;
  /** With it, the push comes from the whole line in this direction, as that of a mouse does in 3D. */
  axis?: ArrayLike<number>;
  radius: number;
  /** Negative attracts. */
  weight: number;
}

/** Both buffers bind as storage or vertex buffers. A later call may give others, and then these are destroyed. */
export interface Poses {
  /**
   * Four `vec4f` for each pose: its position and length, its forward direction and wing phase, its up direction and
   * wing amplitude, and its linear colour and the bits of its id. The length is 0 where there is no boid.
   */
  buffer: GPUBuffer;
  /** For each pose, a float for each of {@link Simulation.attributeNames}. */
  attributes: GPUBuffer;
  count: number;
  /** Each species' poses, by its name. */
  species: Record<string, { first: number; count: number }>;
}

export function presets(): Promise<string[]>;

/**
 * A flock on the GPU. The calls that give a promise run in the order in which they were made. A bad one rejects with
 * its cause, and changes nothing. Arrays are copies, in id order.
 */
export class Simulation {
  private constructor();
  /** Without WebGPU, it rejects with a `DOMException` whose name is `NotSupportedError`. */
  static create(source?: Source, options?: Options): Promise<Simulation>;

  /** The steps taken so far. */
  readonly step: number;
  /** The sum of their `dt`. */
  readonly time: number;
  readonly dimensions: number;
  readonly speciesNames: string[];
  readonly attributeNames: string[];
  /** The one that all flocks of the page share. Once you have asked for it, it outlives them. */
  readonly device: GPUDevice;
  /** Resolves to true when the canvas has its first picture, or to false if it will never have one. */
  readonly shown: Promise<boolean>;

  /** Pauses, and takes some steps. */
  run(steps: number): Promise<void>;
  /** Likewise, and gives the present frame and one after each `every` steps. */
  record(steps: number, every?: number): Promise<Recording>;
  /** Starts again at step 0 with the present settings, from `init` if there was one. */
  reset(seed?: number | string): Promise<void>;
  /** The setting at a dotted key, or all of them. */
  get(key?: string): Promise<Value>;
  /** Keeps the flock. `null` removes a key. */
  set(key: string, value: Value | null): Promise<void>;
  set(changes: Record<string, Value | null>): Promise<void>;

  count(): Promise<number>;
  /** A number for each dimension of each boid. */
  positions(): Promise<Float32Array>;
  velocities(): Promise<Float32Array>;
  ids(): Promise<Float64Array>;
  /** Places in {@link Simulation.speciesNames}. */
  species(): Promise<Uint8Array>;
  neighbours(): Promise<Uint32Array>;
  fed(): Promise<Uint32Array>;
  /** Each boid's parent's id, or -1. */
  parents(): Promise<Float64Array>;
  /** Each boid's first step. */
  born(): Promise<Float64Array>;
  attribute(name: string): Promise<Float32Array>;
  /** Its cells, along x first. */
  field(name: string): Promise<Float32Array>;
  /** Changes the boids with these ids, or with `null` all of them. */
  assign(ids: ArrayLike<number> | null, columns: Assignment): Promise<void>;
  setField(name: string, values: Numbers): Promise<void>;

  /** By species, the columns of the metrics file. `link` adds those of its flocks. No value is NaN. */
  metrics(options?: { link?: number }): Promise<Record<string, Record<string, number>>>;
  /** Those since the last call. */
  takeEvents(): Promise<FlockEvent[]>;
  /** About the run so far. New ones also go to the console, after `create` and `run`. */
  warnings(): Promise<string[]>;
  picture(width: number, height: number, options?: { transparent?: boolean }): Promise<ImageData>;
  /** A `.ckpt` file, which `create`, the command and Python go on from. */
  checkpoint(): Promise<Uint8Array<ArrayBuffer>>;
  /** The scenario, as TOML. */
  scenario(): Promise<string>;
  /** The boids, as the CSV that the command writes. */
  state(): Promise<string>;

  /** Starts the clock of a flock on a canvas. */
  play(): Promise<void>;
  pause(): Promise<void>;
  /** Pushes the boids on a canvas from under a mouse or a finger, until the next call. */
  point(at: { clientX: number; clientY: number } | null, options?: { attracts?: boolean }): void;

  /** For a loop of your own: takes the steps that are due after this long, at the scenario's pace. It never waits. */
  advance(seconds: number): void;
  /** Pushes the boids from a place in their world, until the next call. */
  push(push: Push | null): void;
  /** Works out the poses for the present moment, on the GPU. */
  poses(): Poses;

  /** Frees its part of the GPU, after the calls so far. */
  destroy(): Promise<void>;
}

/** `<murmur-flock>`. It fires `load` when it shows a flock, and `error` if the fault is not a lack of WebGPU. */
export class FlockElement extends HTMLElement {
  /** The flock that its attributes ask for, or `undefined` if that can't run. */
  readonly simulation: Promise<Simulation | undefined>;
}

declare global {
  interface HTMLElementTagNameMap {
    "murmur-flock": FlockElement;
  }
}
