// The module that `scripts/web` generates from src/viewer/web, so that the page can be checked without a build.

export default function instantiate(source: { module_or_path: Response }): Promise<unknown>;
export function check(browser: string, say: (text: string) => void): Promise<boolean>;
export function start(page: object): Promise<ViewerHandle>;

export interface ViewerHandle {
  openFiles(names: string[], lengths: Uint32Array, bytes: Uint8Array): void;
  flock(): FlockHandle;
  files(): Files;
  followLink(): void;
  paste(text: string): void;
  copy(isCut: boolean): void;
  tappedInput(): string | undefined;
  fill(text: string): void;
  leaveInput(): void;
  passesOnTab(isBackwards: boolean): boolean;
  keep(isLeaving: boolean): void;
  complain(message: string): void;
}

// The engine for pages has these too, from src/page.

export class Files {
  add(name: string, bytes: Uint8Array): void;
  free(): void;
}

export class Start {
  static fromText(text: string): Start;
  static fromSettings(json: string): Start;
  static fromFile(name: string, bytes: Uint8Array): Start;
  with(json: string, state?: string): this;
}

export interface FlockHandle {
  load(start: Start): Promise<void>;
  set(keys: string[], values: string[]): Promise<void>;
  pause(): void;
  play(): void;
  step(steps: number): Promise<void>;
  stepCount(): number;
  scenario(): string;
  state(): Promise<string>;
  warnings(): Promise<string[]>;
  free(): void;
}
