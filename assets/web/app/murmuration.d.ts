// The module that `scripts/web` generates from src/viewer/web, so that the page can be checked without a build.

export default function instantiate(source: { module_or_path: Response }): Promise<unknown>;
export function check(browser: string, say: (text: string) => void): Promise<boolean>;
export function start(page: object): Promise<ViewerHandle>;

export interface ViewerHandle {
  openFiles(names: string[], lengths: Uint32Array, bytes: Uint8Array): void;
  addFile(name: string, bytes: Uint8Array): void;
  followLink(): void;
  paste(text: string): void;
  copy(isCut: boolean): void;
  tappedField(): string | undefined;
  fill(text: string): void;
  leaveField(): void;
  passesOnTab(isBackwards: boolean): boolean;
  keep(isLeaving: boolean): void;
  complain(message: string): void;
  load(scenario: string, state?: string, frame?: string, columns?: string): Promise<void>;
  set(key: string, json: string): Promise<void>;
  pause(): void;
  play(): void;
  step(steps: number): Promise<void>;
  stepCount(): number;
  scenario(): string;
  state(): Promise<string>;
  warnings(): Promise<string[]>;
}
