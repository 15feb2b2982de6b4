import { HEIGHT, WIDTH } from "../console.js";
import type { Player } from "../wasm/core.js";
import css from "./view.css";
import html from "./view.html";

export type Screen = "loading" | "failed" | "home" | "question" | "cover" | "playing" | "menu";

/** A row of a list. Its buttons do what has their name here, and one with nothing is left out. */
export type Item = { time: number; note: string; picture?: Uint32Array | undefined } & {
  [name in "load" | "delete" | "use" | "download"]?: (() => void) | undefined;
};

const NOTICE_MS = 2000;

/** The element's shadow tree. Text from outside goes in only through `textContent`. */
export class View {
  readonly root: HTMLElement;
  readonly #shadow: ShadowRoot;
  #noticeTimer = 0;
  #trouble = "";
  #isTroubleClosed = false;

  constructor(host: HTMLElement) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.#shadow = host.attachShadow({ mode: "open" });
    this.#shadow.adoptedStyleSheets = [sheet];
    this.#shadow.innerHTML = html;
    this.root = this.part("root");
    this.flag("touch", matchMedia("(pointer: coarse)").matches);
    this.flag("can-fill-screen", document.fullscreenEnabled);
  }

  part<T extends HTMLElement = HTMLElement>(id: string): T {
    return this.#shadow.getElementById(id) as T;
  }

  /** Sets a class that the style sheet shows and hides things by. */
  flag(name: string, isOn: boolean): void {
    this.root.classList.toggle(name, isOn);
  }

  get screen(): Screen {
    return this.root.dataset.screen as Screen;
  }

  set screen(screen: Screen) {
    this.root.dataset.screen = screen;
  }

  /** Puts the focus on the screen's first button, or else where the game gets the keys. */
  focus(): void {
    (this.#buttons()[0] ?? this.root).focus({ preventScroll: true });
  }

  /** Works the screen's buttons by a gamepad's action. */
  steer(action: string): void {
    const buttons = this.#buttons();
    const at = buttons.findIndex((it) => it === this.#shadow.activeElement);
    if (action === "a" || action === "start") buttons[Math.max(at, 0)]?.click();
    if (action === "down" || action === "right") buttons[(at + 1) % buttons.length]?.focus();
    if (action === "up" || action === "left") buttons.at(Math.max(at, 0) - 1)?.focus();
  }

  #buttons(): HTMLElement[] {
    const all = this.root.querySelectorAll<HTMLElement>(".panel button");
    return [...all].filter((button) => button.offsetParent !== null);
  }

  /** Shows good news for a moment, in place of any earlier warning. */
  say(text: string): void {
    this.warn("");
    const notice = this.part("notice");
    notice.textContent = text;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = window.setTimeout(() => (notice.textContent = ""), NOTICE_MS);
  }

  /** It stays until it is closed or replaced. An empty text leaves only the lasting trouble. */
  warn(text: string): void {
    if (text === "" && !this.#isTroubleClosed) text = this.#trouble;
    this.part("warning").textContent = text.charAt(0).toUpperCase() + text.slice(1);
    this.flag("warned", text !== "");
  }

  /** Sets the warning that holds until its cause is gone, or with an empty text ends it. */
  setTrouble(text: string): void {
    if (text === this.#trouble) return;
    this.#trouble = text;
    this.#isTroubleClosed = false;
    this.warn("");
  }

  closeWarning(): void {
    this.#isTroubleClosed = true;
    this.warn("");
  }

  setUndo(label: string | undefined): void {
    this.part("undo").textContent = label ?? "";
  }

  setTitle(title: string): void {
    for (const place of this.root.querySelectorAll(".title")) place.textContent = title;
  }

  nameKeys(player: Player): void {
    for (const key of this.root.querySelectorAll<HTMLElement>("kbd[data-key]")) {
      const [table = "", action = ""] = key.dataset.key?.split(".") ?? [];
      key.textContent = player.keyFor(table, action) ?? "none";
    }
  }

  /** Fills a list from its template. */
  list(id: "states" | "saves" | "offers", items: Item[]): void {
    const rows = items.map((item) => {
      const row = document.importNode(this.part<HTMLTemplateElement>(`${id}-row`).content, true);
      const style = { dateStyle: "short", timeStyle: "medium" } as const;
      row.querySelector("time")?.append(new Date(item.time).toLocaleString(undefined, style));
      row.querySelector(".note")?.append(item.note);
      if (item.picture) {
        const pixels = new Uint8ClampedArray(item.picture.buffer as ArrayBuffer);
        const context = row.querySelector("canvas")?.getContext("2d");
        context?.putImageData(new ImageData(pixels, WIDTH, HEIGHT), 0, 0);
      }
      for (const button of row.querySelectorAll("button")) {
        const act = item[button.name as "load"];
        if (!act) button.remove();
        // The second click of a double click lands on whichever row has moved there.
        button.onclick = ({ detail }): void => (detail > 1 ? undefined : act?.());
      }
      return row;
    });
    if (this.part(id).matches(":focus-within")) this.focus();
    this.part(id).replaceChildren(...rows);
  }
}
