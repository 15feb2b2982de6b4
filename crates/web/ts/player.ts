// `<nes-player>`. Importing this file defines it.
import type { Console } from "./console.js";
import { Gamepads } from "./input/gamepads.js";
import { listenToKeys } from "./input/keyboard.js";
import { listenToFiles, listenToPointers } from "./input/pointers.js";
import { App } from "./player/app.js";
import { sourceOfFile } from "./player/sources.js";

/**
 * Plays the game at `src`, or else one that the visitor picks. It fires `load` when a game is
 * ready, and `error` when one cannot be opened.
 */
export class NesPlayer extends HTMLElement {
  static readonly observedAttributes = ["src"];

  readonly #app = new App(this);
  /** The `src` that was last acted on; `null` is none, and `undefined` is never. */
  #src: string | null | undefined;
  #connection: AbortController | undefined;

  constructor() {
    super();
    listenToKeys(this.#app);
    listenToPointers(this.#app);
    listenToFiles(this.#app);
  }

  /** The console of the game that is loaded. It is freed when another is. */
  get console(): Console | undefined {
    return this.#app.game?.nes;
  }

  get paused(): boolean {
    return this.#app.isPaused;
  }

  /** Opens a game. With no `id`, its saves are kept like those of a file that the visitor picks. */
  load(rom: Blob | Uint8Array, name: string, id?: string): Promise<void> {
    return this.#app.open(name, () => sourceOfFile(rom, name, id));
  }

  /**
   * Starts the game, where it was last left if that is on offer. Sound needs a gesture. While the
   * visitor is being asked which save to continue, it is the answer that starts the game.
   */
  play(): void {
    this.#app.play();
  }

  pause(): void {
    this.#app.setPaused(true);
  }

  connectedCallback(): void {
    const app = this.#app;
    const { signal } = (this.#connection = new AbortController());
    const onVisibility = (): void => (document.hidden ? app.leave() : app.wakeSound());
    document.addEventListener("visibilitychange", onVisibility, { signal });
    addEventListener("pagehide", () => app.leave(), { signal });
    addEventListener("focus", () => app.view.focus.takeIfFree(), { signal });
    addEventListener("popstate", () => app.address.follow(), { signal });
    const gamepads = new Gamepads(app, signal);
    const onFrame = (now: number): void => {
      if (signal.aborted) return;
      requestAnimationFrame(onFrame);
      if (document.hidden) return;
      gamepads.poll(now);
      app.tick(now);
    };
    requestAnimationFrame(onFrame);
    app.wakeSound();
    this.attributeChangedCallback();
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#app.leave();
  }

  attributeChangedCallback(): void {
    // Later, so that the attributes that are set with `src` are there too.
    queueMicrotask(() => {
      const app = this.#app;
      const src = this.getAttribute("src");
      if (!this.isConnected || src === this.#src) return;
      this.#src = src;
      app.view.flag("picks", !src);
      if (src) return app.openTag(this);
      if (app.game) return;
      app.address.follow();
      app.go("home");
    });
  }
}

customElements.define("nes-player", NesPlayer);

declare global {
  interface HTMLElementTagNameMap {
    "nes-player": NesPlayer;
  }
}
