// What the menu and the keys do to a game and its saves.
import type { View } from "../view/view.js";
import { Player } from "../wasm/core.js";
import type { Display } from "./display.js";
import { explain } from "./errors.js";
import { bytesOf } from "./files.js";
import type { Game } from "./game.js";

/** What the menu offers, in scanlines. 262 doubles an NTSC game's time. */
const OVERCLOCKS = [66, 131, 262, 524, 1000];

export class Commands {
  constructor(
    readonly game: Game,
    readonly view: View,
    readonly display: Display,
  ) {}

  async saveState(): Promise<void> {
    this.game.player.saveState(this.game.nes, Date.now() / 1000);
    await explain("The state will last only until you leave", () => this.game.store());
    this.view.say("State saved");
  }

  /** By default, the last that was saved. */
  async loadState(state?: Uint8Array): Promise<void> {
    const { player, nes } = this.game;
    state ??= player.states(nes).find(({ slot }) => slot !== undefined)?.state;
    if (!state) return this.view.say("There is no save state yet");
    await explain("The state is not loaded", () => player.loadState(nes, state));
    this.#jumped("State loaded");
  }

  deleteState(slot: number): void {
    this.game.player.deleteState(this.game.nes, slot);
    this.view.say("State deleted");
  }

  undo(): void {
    this.#jumped(this.game.player.undo(this.game.nes));
  }

  powerCycle(): void {
    this.game.player.powerCycle(this.game.nes);
    this.#jumped("Switched off and on");
  }

  toggleSpriteLimit(): void {
    this.game.enhance({ noSpriteLimit: !this.game.nes.noSpriteLimit });
  }

  nextOverclock(): void {
    const next = OVERCLOCKS.find((lines) => lines > this.game.nes.overclock);
    this.game.enhance({ overclock: next ?? 0 });
  }

  async useBatterySave(file: Uint8Array | File): Promise<void> {
    const { player, nes } = this.game;
    const trouble = await explain("That save is not loaded", async () =>
      player.useBatterySave(nes, file instanceof File ? await bytesOf(file) : file),
    );
    this.#jumped("Save loaded");
    if (trouble) this.view.warn(`${trouble}.`);
  }

  #jumped(message: string): void {
    this.display.show(this.game.nes);
    this.view.say(message);
  }

  /** By default, what is in the cartridge, which needs no storage. */
  download(file = this.game.nes.savedGame()): void {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([new Uint8Array(file ?? [])]));
    link.download = this.game.saveName;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  /** Fills the menu's lists. `run` queues a command, and may then go back to the game. */
  fillMenu(run: (command: () => Promise<void> | void, next?: "playing") => void): void {
    const { game, view } = this;
    const { player, nes } = game;
    view.part("undo").textContent = player.nextUndo ?? "";
    view.part("sprite_limit").textContent = `Sprite limit: ${nes.noSpriteLimit ? "off" : "on"}`;
    const overclock = nes.overclock > 0 ? `${nes.overclock} scanlines` : "off";
    view.part("overclock").textContent = `Overclock: ${overclock}`;
    view.list(
      "states",
      player.states(nes).map(({ slot, age, state }) => {
        const picture = Player.picture(nes, state);
        return {
          time: Date.now() - age,
          note: picture ? (slot === undefined ? "Left off" : "") : "Doesn't fit this version",
          picture,
          load: picture && (() => run(() => this.loadState(state), "playing")),
          delete: slot === undefined ? undefined : () => run(() => this.deleteState(slot)),
        };
      }),
    );
    const hasBattery = nes.savedGame() !== undefined;
    view.list(
      "saves",
      game.batterySaves().map(({ bytes, time, note, isInUse }) => ({
        time,
        note,
        use:
          hasBattery && !isInUse
            ? () => run(() => this.useBatterySave(bytes), "playing")
            : undefined,
        download: () => this.download(bytes),
      })),
    );
  }
}
