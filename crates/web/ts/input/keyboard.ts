import { act } from "../player/actions.js";
import type { App } from "../player/app.js";
import { nameOfKey } from "./names.js";

/** The page around the player must not scroll by these while the player has the focus. */
const SCROLLS = /^(Arrow\w+|Page(Up|Down)|Home|End| )$/;

/** Passes keys on, and keeps from the browser only those that have a job or would scroll. */
export function listenToKeys(app: App): void {
  const { host, view } = app;
  /** By `code`, because what a key types may change before it goes up. */
  const held = new Map<string, { name: string; hasJob: boolean }>();

  function press(event: KeyboardEvent): void {
    const player = app.game?.player;
    if (!player) return;
    const repeated = event.repeat ? held.get(event.code) : undefined;
    const name = repeated?.name ?? nameOfKey(event);
    const action = repeated ? player.repeat(name) : player.key(name, true);
    if (!repeated) held.set(event.code, { name, hasJob: action !== undefined });
    if (held.get(event.code)?.hasJob) event.preventDefault();
    // A key that closed the menu must not open it again by repeating.
    if (action && (repeated || !event.repeat)) act(app, action);
  }

  function release(code: string): void {
    const key = held.get(code);
    if (key) app.game?.player.key(key.name, false);
    held.delete(code);
  }

  function releaseAll(): void {
    for (const code of held.keys()) release(code);
  }

  host.addEventListener("keydown", (event) => {
    const { key } = event;
    const target = event.composedPath()[0] as HTMLElement;
    // A field among the element's children is the page's own.
    if (event.target !== host && target.matches("input, select, textarea, :read-write")) return;
    view.setDevice("keyboard");
    app.wakeSound();
    if (!event.repeat && app.bindings.take("keyboard", nameOfKey(event))) {
      return event.preventDefault();
    }
    if (["Enter", " "].includes(key) && target.matches("button, a, summary")) {
      // A key that was held as the screen changed must not press what is now under the focus.
      if (event.repeat) event.preventDefault();
      return;
    }
    const isPlain = !event.altKey && !event.ctrlKey && !event.metaKey;
    const scrolls = isPlain && SCROLLS.test(key);
    if (scrolls) event.preventDefault();

    if (view.screen === "playing") press(event);
    else if (scrolls) view.focus.steer(key.replace("Arrow", ""));
    else if (key === "Enter" && isPlain && !event.repeat) view.focus.steer("Choose");
    else if (key === "Escape" && !event.repeat) act(app, "back");
    else if (key !== "Tab" && key !== "Escape" && view.isInMenu) press(event);
  });
  host.addEventListener("keyup", ({ code }) => {
    // macOS tells of no key that goes up while Command is down.
    if (code.startsWith("Meta")) releaseAll();
    else release(code);
  });
  host.addEventListener("focusout", releaseAll);
}
