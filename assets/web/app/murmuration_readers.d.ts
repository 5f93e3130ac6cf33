// The module that `scripts/web` generates from src/geometry/readers/served.rs.

export default function instantiate(): Promise<unknown>;
export function answer(name: string, values: Uint8Array, files: { fetch: (name: string) => Uint8Array }): Uint8Array;
