// The module that `scripts/web` generates from src/page, so that the engine can be checked without a build.

import { Files, FlockHandle, Start as SharedStart } from "./murmuration.js";

export { Files };
export default function instantiate(): Promise<unknown>;
export function presets(): string[];

export class Start extends SharedStart {
  static fromText(text: string): Start;
  static fromSettings(json: string): Start;
  static fromFile(name: string, bytes: Uint8Array): Start;
  isLink(): boolean;
  rehearse(files: Files): string[];
}

export class Device {
  static open(): Promise<Device>;
  webgpu(): GPUDevice;
  hasFailed(): boolean;
  free(): void;
}

export class Columns {
  constructor(positions?: Float32Array, velocities?: Float32Array);
  addAttribute(name: string, values: Float32Array): void;
}

export class SimulationHandle {
  static open(
    device: Device,
    start: Start,
    files: Files,
    canvas: HTMLCanvasElement | undefined,
    isTransparent: boolean,
    isHandheld: boolean,
    requestFrame: () => void,
  ): Promise<SimulationHandle>;
  flock(): FlockHandle;
  reset(seed?: string): Promise<void>;
  rehearseSet(keys: string[], values: string[]): string[];
  close(): void;
  free(): void;

  step(): number;
  time(): number;
  dimensions(): number;
  speciesNames(): string[];
  attributeNames(): string[];
  get(key?: string): string;
  controls(): string;
  counts(): Promise<Uint32Array>;
  positions(): Promise<Float32Array>;
  velocities(): Promise<Float32Array>;
  ids(): Promise<Float64Array>;
  species(): Promise<Uint8Array>;
  column(name: string): Promise<Uint32Array>;
  attribute(name: string): Promise<Float32Array>;
  lives(part: number): Promise<Float64Array>;
  field(name: string): Promise<Float32Array>;
  metrics(link?: number): Promise<string>;
  batchSize(): number;
  gatherEvents(): Promise<void>;
  takeEvents(): string;
  picture(width: number, height: number, transparent: boolean): Promise<Uint8Array<ArrayBuffer>>;
  checkpoint(): Promise<Uint8Array<ArrayBuffer>>;

  assign(ids: BigUint64Array | undefined, columns: Columns): Promise<string[]>;
  setField(name: string, values: Float32Array): Promise<void>;

  resize(width: number, height: number, pixelsPerPoint: number): void;
  advance(seconds: number): void;
  draw(): void;
  isWarmingUp(): boolean;
  isBusy(): boolean;
  pointAt(x: number, y: number, attracts: boolean): void;
  push(position: Float32Array, axis: Float32Array, radius: number, weight: number): void;
  stopPushing(): void;
  poses(): GPUBuffer[];
  slotEnds(): Uint32Array;
}
