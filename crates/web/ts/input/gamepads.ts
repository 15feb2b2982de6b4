import { act } from "../player/actions.js";
import type { App } from "../player/app.js";
import { pageHasFocus } from "../view/focus.js";
import { BUTTON_NAMES } from "./names.js";

/** How far a stick must lean to move through a menu. */
const LEAN = 0.6;
const FIRST_REPEAT_MS = 400;
const REPEAT_MS = 120;

/** The page's players, with the one that last had the focus first. That one gets the gamepads. */
let players: App[] = [];

/** Gamepads have no events for their buttons, so this remembers them and finds the changes. */
export class Gamepads {
  #pressed = new Map<number, boolean[]>();
  #direction: string | undefined;
  #nextRepeat = Infinity;

  constructor(
    readonly app: App,
    connection: AbortSignal,
  ) {
    const others = (): App[] => players.filter((other) => other !== app);
    players.push(app);
    app.host.addEventListener("focusin", () => (players = [app, ...others()]), {
      signal: connection,
    });
    connection.addEventListener("abort", () => (players = others()));
  }

  poll(now: number): void {
    const { app } = this;
    const before = this.#pressed;
    this.#pressed = new Map();
    let steers = app.view.screen !== "playing";
    const gamepads = this.#ours();
    for (const { index, axes, buttons } of gamepads) {
      app.game?.player.stick(index, axes[0] ?? 0, axes[1] ?? 0);
      const pressed = BUTTON_NAMES.map((_, button) => buttons[button]?.pressed ?? false);
      this.#pressed.set(index, pressed);
      for (const [button, name] of BUTTON_NAMES.entries()) {
        if (pressed[button] === (before.get(index)?.[button] ?? false)) continue;
        if (!pressed[button]) app.game?.player.button(index, name, false);
        else if (app.bindings.take("gamepad", name)) steers = false;
        else this.#press(index, name);
      }
    }
    for (const index of before.keys()) {
      if (!this.#pressed.has(index)) app.game?.player.unplug(index);
    }

    const direction = gamepads.map(directionOf).find(Boolean);
    const isNew = direction !== this.#direction;
    this.#direction = direction;
    if (!steers || !direction) {
      this.#nextRepeat = Infinity;
    } else if (isNew || now >= this.#nextRepeat) {
      this.#nextRepeat = now + (isNew ? FIRST_REPEAT_MS : REPEAT_MS);
      app.view.setDevice("gamepad");
      app.view.focus.steer(direction);
    }
  }

  /** Menus have the same buttons whatever is bound, so that no change can lock the visitor out. */
  #press(gamepad: number, name: string): void {
    const { app } = this;
    const { view } = app;
    view.setDevice("gamepad");
    if (view.screen === "playing") view.focus.take();
    const action = app.game?.player.button(gamepad, name, true);
    if (view.screen === "playing") act(app, action ?? "");
    else if (name === "a" || name === "start") view.focus.steer("Choose");
    else if (name === "b" || name === "x") act(app, "back");
    else if (action === "menu" && view.screen !== "home") act(app, action);
    app.wakeSound();
  }

  #ours(): Gamepad[] {
    try {
      const gamepads = navigator.getGamepads().filter((gamepad) => gamepad !== null);
      if (gamepads.length === 0 || !pageHasFocus()) return [];
      return players.find(({ host }) => host.offsetWidth > 0) === this.app ? gamepads : [];
    } catch {
      // A frame may be denied gamepads, and a page that is not secure may lack them.
      return [];
    }
  }
}

function directionOf({ axes: [x = 0, y = 0], buttons }: Gamepad): string | undefined {
  const leans = Object.entries({ Up: -y, Down: y, Left: -x, Right: x });
  const first = BUTTON_NAMES.indexOf("dpup");
  return leans.find(([, lean], n) => lean > LEAN || buttons[first + n]?.pressed)?.[0];
}
