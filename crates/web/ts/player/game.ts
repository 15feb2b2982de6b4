import { Console, type Options } from "../console.js";
import { type Files, batteryKind, hex, saveAll } from "../storage/folder.js";
import * as places from "../storage/places.js";
import { Player } from "../wasm/core.js";
import type { Display } from "./display.js";
import { reason } from "./errors.js";
import { recall, remember } from "./preferences.js";
import { SAMPLE_RATE } from "./sound.js";
import type { Source } from "./sources.js";

/** By this frame most games show their title. */
const COVER_FRAME = 120;

type Enhancements = Pick<Options, "noSpriteLimit" | "overclock">;

/** A stored battery save, as the menu lists it. */
export interface BatterySave {
  bytes: Uint8Array;
  time: number;
  note: string;
  isInUse: boolean;
}

/** One game being played, with what is stored of it. */
export class Game {
  readonly player: Player;
  /** Where the last visit left off, until play begins. */
  resume: Uint8Array | undefined;

  private constructor(
    readonly nes: Console,
    readonly source: Source,
    readonly home: places.Home,
  ) {
    try {
      Object.assign(nes, recall<Enhancements>(this.#enhancementsKey));
    } catch {
      // A stored value that the console refuses must not keep the game from opening.
    }
    home.own.keepThroughReset();
    this.player = new Player(nes, home.own, home.relatives, SAMPLE_RATE);
    this.resume = this.player.resumePoint(nes);
  }

  static async open(source: Source, otherIds: string[]): Promise<Game> {
    const nes = await Console.open(source.rom, source);
    const { id, title } = source;
    const place = id ? places.onThisPage(id, title) : places.picked(hex(nes.romHash), nes.name);
    return new Game(nes, source, await places.open(place, otherIds));
  }

  get #enhancementsKey(): string {
    return `options ${this.home.own.place.key}`;
  }

  /** Makes the visitor's choice, which is remembered for this game and wins over the page's. */
  enhance(choice: Enhancements): void {
    Object.assign(this.nes, choice);
    remember(this.#enhancementsKey, { ...recall<Enhancements>(this.#enhancementsKey), ...choice });
  }

  /** Starts from a copy of an offered battery save, or else from a blank one. */
  answer(offer?: number): void {
    this.player.answer(this.nes, offer);
    // It holds the save from before the answer, and would bring that back.
    this.resume = undefined;
  }

  /** What the player has yet to be told. */
  takeNotices(): string[] {
    const { home } = this;
    const notices = this.player.takeNotices();
    if (home.failure) {
      const why = reason(home.failure);
      notices.push(`Your saves can't be read: ${why}. Playing now won't replace them.`);
    }
    if (home.own.hadConflict) {
      notices.push("Another tab saved this game too. Both saves are in the menu.");
    }
    home.failure = undefined;
    home.own.hadConflict = false;
    return notices;
  }

  /** Stores the battery save, and on leaving also the place to resume from. */
  async store(isLeaving = false): Promise<void> {
    this.player.store(this.nes, isLeaving);
    await saveAll(isLeaving);
  }

  /** The one in use, and then the latest first. Relatives' are there to correct a wrong answer. */
  batterySaves(): BatterySave[] {
    const { own, relatives } = this.home;
    const present = this.nes.savedGame();
    const savesIn = (folder: Files): BatterySave[] =>
      [...folder.files.values()].flatMap(({ name, bytes, time }) => {
        const kind = batteryKind(name);
        if (!kind || !bytes) return [];
        const isInUse = present !== undefined && indexedDB.cmp(bytes, present) === 0;
        const note = folder === own ? kind : `${kind}, from ${folder.origin}`;
        return [{ bytes, time, note: isInUse ? "In use" : note, isInUse }];
      });
    const all = [own, ...relatives].flatMap(savesIn).sort((a, b) => b.time - a.time);
    const inUse = all.filter((save) => save.isInUse).slice(0, 1);
    return [...inUse, ...all.filter((save) => !save.isInUse)];
  }

  /** What nesrun looks for beside the file. Every exported ROM is `game.nes`, so that is no name. */
  get saveName(): string {
    const { name, title } = this.source;
    const stem = name.replace(/\.\w+$/, "");
    return `${stem === "game" && title !== name ? title : stem}.sav`;
  }

  /** Shows what play will begin with. */
  async showCover(display: Display): Promise<void> {
    const copy = await Console.open(this.source.rom, this.source);
    if (this.resume) copy.loadState(this.resume);
    else while (copy.frame < COVER_FRAME) copy.runFrame();
    display.show(copy);
    copy.free();
  }

  free(): void {
    this.nes.free();
    this.player.free();
  }
}
