// Showing which key or button does what, and changing that. A binding's id is its table and its
// action, as in `player1.a`.
import { recall, remember } from "../player/preferences.js";
import { type View, make } from "../view/view.js";
import type { Player } from "../wasm/core.js";
import { labelOfButton, labelOfKey, readLayout } from "./names.js";

type Device = "keyboard" | "gamepad";
type Choices = Record<string, string[]>;

const BUTTONS = {
  up: "Up",
  down: "Down",
  left: "Left",
  right: "Right",
  a: "A",
  b: "B",
  select: "Select",
  start: "Start",
  turbo_a: "Turbo A",
  turbo_b: "Turbo B",
};
const COMMANDS = {
  menu: "Menu",
  help: "Controls",
  pause: "Pause",
  frame_step: "Next frame",
  rewind: "Rewind",
  fast_forward: "Fast forward",
  slow_motion: "Slow motion",
  save_state: "Save a state",
  load_state: "Load the last state",
  undo: "Undo",
  reset: "Reset",
  mute: "Mute",
  volume_down: "Quieter",
  volume_up: "Louder",
  fullscreen: "Full screen",
};
/** The rows and the columns of each table on the screen. */
const TABLES = [
  [BUTTONS, { player1: "Player 1", player2: "Player 2", gamepad: "Gamepad" }],
  [COMMANDS, { keys: "Key", gamepad: "Gamepad" }],
] as const;
/** A gamepad has no spare button to cancel with. */
const WAIT_MS = 5000;

/** All of the page's players share these, also when storage is denied. */
let choices = recall<Choices>("controls") ?? {};

function deviceOf(id: string): Device {
  return id.startsWith("gamepad") ? "gamepad" : "keyboard";
}

export class Bindings {
  #player: Player | undefined;
  readonly #cells = new Map<string, { button: HTMLElement; title: string }>();
  /** The binding that the next press is for. */
  #asked: string | undefined;
  #timer = 0;

  constructor(readonly view: View) {
    for (const [rows, columns] of TABLES) {
      const headings = ["", ...Object.values(columns)].map((title) => make("th", title));
      const table = make("table", make("tr", ...headings));
      for (const [action, row] of Object.entries(rows)) {
        const cells = Object.entries(columns).map(([name, column]) =>
          make("td", this.#cell(`${name}.${action}`, `${row} (${column.toLowerCase()})`)),
        );
        table.append(make("tr", make("th", row), ...cells));
      }
      view.part("tables").append(table);
    }
    // Another player may have changed the keys, or the visitor their layout.
    view.root.addEventListener("focusin", ({ relatedTarget }) => {
      if (this.#player && !view.root.contains(relatedTarget as Node)) this.attach(this.#player);
    });
  }

  #cell(id: string, title: string): HTMLElement {
    const button = make("button");
    button.onclick = (): void => {
      this.cancel();
      this.#asked = id;
      this.#timer = window.setTimeout(() => this.cancel(), WAIT_MS);
      this.#show();
    };
    button.onblur = (): void => this.cancel();
    this.#cells.set(id, { button, title });
    return button;
  }

  attach(player: Player): void {
    this.#player = player;
    player.resetKeys();
    for (const [id, names] of Object.entries(choices)) {
      if (Array.isArray(names)) player.bind(id, names.map(String));
    }
    this.#show();
    void readLayout().then(() => this.#show());
  }

  reset(): void {
    this.#choose({});
    this.view.say("The controls are back to their defaults");
  }

  cancel(): void {
    if (!this.#asked) return;
    clearTimeout(this.#timer);
    this.#asked = undefined;
    this.#show();
  }

  /** Offers a press to the binding that waits for one, and returns whether one did. */
  take(device: Device, name: string): boolean {
    const id = this.#asked;
    if (!id) return false;
    this.cancel();
    if (device !== deviceOf(id) || (name === "Escape" && id !== "keys.menu")) return true;

    const changes = { [id]: [name] };
    const [freed] = this.#names(id);
    for (const [other, { title }] of this.#cells) {
      const [first, ...rest] = this.#names(other);
      if (other === id || deviceOf(other) !== device || ![first, ...rest].includes(name)) continue;
      if (first !== name) {
        changes[other] = this.#names(other).filter((kept) => kept !== name);
      } else if (freed) {
        changes[other] = [freed, ...rest];
        this.view.say(`Swapped with ${title}`);
      } else if (other.endsWith(".menu")) {
        this.view.say("That one opens the menu. Give the menu another first.");
        return true;
      } else {
        changes[other] = rest;
        this.view.say(`Taken from ${title}`);
      }
    }
    this.#choose({ ...choices, ...changes });
    return true;
  }

  #choose(chosen: Choices): void {
    choices = chosen;
    remember("controls", chosen);
    if (this.#player) this.attach(this.#player);
  }

  #names(id: string): string[] {
    return this.#player?.names(id) ?? [];
  }

  #labels(id: string): string[] {
    return this.#names(id).map(deviceOf(id) === "gamepad" ? labelOfButton : labelOfKey);
  }

  #show(): void {
    for (const [id, { button, title }] of this.#cells) {
      const prompt = deviceOf(id) === "gamepad" ? "Press a button…" : "Press a key…";
      button.textContent = id === this.#asked ? prompt : this.#labels(id).join(", ") || "–";
      button.setAttribute("aria-label", `${title}: ${button.textContent}`);
      button.classList.toggle("main", id === this.#asked);
    }
    for (const key of this.view.root.querySelectorAll<HTMLElement>("kbd[data-key]")) {
      const labels = key.dataset.key?.split(" ").map((id) => this.#labels(id)[0] ?? "–") ?? [];
      key.textContent = labels.join(" ").replace("Up Left Down Right", "Arrows");
    }
  }
}
