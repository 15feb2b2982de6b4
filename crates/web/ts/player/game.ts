import { Console } from "../console.js";
import { Player } from "../wasm/core.js";
import type { Display } from "./display.js";
import { explain, reason } from "./errors.js";
import { Shelf, hex } from "./shelf.js";
import { SAMPLE_RATE } from "./sound.js";
import * as store from "./store.js";

/** By this frame most games show their title. */
const COVER_FRAME = 120;

export interface Source {
  rom: Uint8Array;
  name: string;
  /** What its saved games are stored under. Without one it is a file that the visitor picked. */
  id?: string | undefined;
  region?: string | undefined;
}

/** One game being played, with what is stored of it. */
export class Game {
  readonly player = new Player(SAMPLE_RATE);
  readonly shelf: Shelf;
  /** Where the last visit left off, until play begins. */
  resume: Uint8Array | undefined;
  /** The frame at which that was last stored. */
  #leftAt = 0;

  private constructor(
    readonly nes: Console,
    readonly source: Source,
  ) {
    const { id } = source;
    this.shelf = id
      ? new Shelf(nes, `id ${id}`)
      : new Shelf(nes, `rom ${hex(nes.romHash)}`, nes.name);
  }

  static async open(source: Source): Promise<Game> {
    return new Game(await Console.open(source.rom, source), source);
  }

  /** Takes what earlier visits stored, and returns what the player should be told. */
  async takeFromShelf(): Promise<string[]> {
    try {
      const warnings = await this.shelf.load();
      const [left] = await this.shelf.list("resume");
      const state = left && (await store.read(left));
      if (state && Player.canResume(this.nes, state)) this.resume = state;
      this.shelf.tidy().catch(console.warn);
      return warnings;
    } catch (error) {
      return [`Saved games and states cannot be read: ${reason(error)}.`];
    }
  }

  /** Shows what play will begin with, from a console that is then thrown away. */
  async showCover(display: Display): Promise<void> {
    const copy = await Console.open(this.source.rom, this.source);
    if (this.resume) copy.loadState(this.resume);
    else while (copy.frame < COVER_FRAME) copy.runFrame();
    display.show(copy);
    copy.free();
  }

  /** Stores the saved game and the place to resume from. Both writes start at once. */
  async putAway(display: Display): Promise<void> {
    const saved = this.shelf.flush();
    const { frame } = this.nes;
    if (frame !== this.#leftAt) {
      this.#leftAt = frame;
      this.shelf.keepState("resume", display.picture()).catch(console.warn);
    }
    await saved;
  }

  /** Stores a saved game that going back has found in its way. */
  async backUp(file: Uint8Array): Promise<void> {
    const what = "Going back would replace the saved game, which cannot be backed up";
    await explain(what, () => this.shelf.backUp(file));
    this.player.backedUp(file);
  }

  /** Takes one of the player's ways back, after any backup that it needs. */
  async goBack(way: () => boolean): Promise<{ went: boolean; backedUp: boolean }> {
    const went = way();
    const file = this.player.takeBackup();
    if (!file) return { went, backedUp: false };
    await this.backUp(file);
    return { went: way(), backedUp: true };
  }

  free(): void {
    this.nes.free();
    this.player.free();
  }
}
