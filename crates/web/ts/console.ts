/// <reference lib="esnext.disposable" preserve="true" />
import instantiate, { Core, type InitInput } from "./wasm/core.js";

/** The buttons of a pad. Join them with `|`. */
export const Button = {
  A: 1,
  B: 2,
  Select: 4,
  Start: 8,
  Up: 16,
  Down: 32,
  Left: 64,
  Right: 128,
} as const;

/** The picture's size in pixels. */
export const WIDTH = 256;
export const HEIGHT = 240;

export interface Options {
  /** The ROM's file name, in which a tag such as `(Europe)` may give the region. */
  name?: string | undefined;
  /** `ntsc`, `pal` or `dendy`, in place of the game's own. */
  region?: string | undefined;
  /** Samples of sound a second; 48,000 by default. */
  sampleRate?: number | undefined;
  /** Shows more than eight sprites on a line, so that games flicker less. */
  noSpriteLimit?: boolean | undefined;
  /** Extra scanlines of CPU time in each frame, up to 1000, against slowdown. */
  overclock?: number | undefined;
}

let started: Promise<WebAssembly.Memory> | undefined;

/**
 * Loads the emulator, once. `Console.open` does so by itself, from beside this file; call this
 * first to give another address, or the bytes of `core_bg.wasm`, as Node.js needs.
 */
export function init(wasm?: InitInput): Promise<WebAssembly.Memory> {
  started ??= instantiate(wasm === undefined ? undefined : { module_or_path: wasm }).then(
    (exports) => exports.memory,
    (cause: unknown) => {
      started = undefined;
      const why = cause instanceof WebAssembly.CompileError ? "a newer browser" : "core_bg.wasm";
      throw new Error(`the emulator cannot start without ${why}`, { cause });
    },
  );
  return started;
}

/** A console with a game in it. It has no clock: a frame runs when you call `runFrame`. */
export class Console extends Core {
  readonly #memory: WebAssembly.Memory;

  private constructor(memory: WebAssembly.Memory, rom: Uint8Array, options: Options) {
    super(rom, options.name ?? "", options.region, options.sampleRate);
    this.#memory = memory;
    if (options.noSpriteLimit) this.noSpriteLimit = true;
    if (options.overclock !== undefined) this.overclock = options.overclock;
  }

  /** Powers on. Rejects if `rom` is not a game that runs. */
  static async open(rom: Uint8Array | ArrayBuffer, options: Options = {}): Promise<Console> {
    return new Console(
      await init(),
      rom instanceof Uint8Array ? rom : new Uint8Array(rom),
      options,
    );
  }

  /** The picture as RGBA, for `ImageData`. It is not a copy: only read it, before any other call. */
  pixels(): Uint8ClampedArray<ArrayBuffer> {
    const start = this.drawRgba();
    return new Uint8ClampedArray(this.#memory.buffer, start, WIDTH * HEIGHT * 4);
  }
}
