import { HEIGHT, WIDTH } from "../console.js";
import controller from "./controller.css";
import { Focus } from "./focus.js";
import panels from "./panels.css";
import css from "./view.css";
import html from "./view.html";

export type Screen =
  "loading" | "failed" | "home" | "question" | "cover" | "playing" | "menu" | "controls";

/** A row of a list. Its buttons do what has their name here, and one with nothing is left out. */
export type Item = { time: number; note: string; picture?: Uint32Array | undefined } & {
  [name in "load" | "delete" | "use" | "download"]?: (() => void) | undefined;
};

const NOTICE_MS = 2000;

export function make(tag: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** The element's shadow tree. Text from outside goes in only through `textContent`. */
export class View {
  readonly root: HTMLElement;
  readonly focus: Focus;
  readonly #shadow: ShadowRoot;
  #noticeTimer = 0;
  #trouble = "";
  #isTroubleClosed = false;

  constructor(host: HTMLElement) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css + panels + controller);
    this.#shadow = host.attachShadow({ mode: "open" });
    this.#shadow.adoptedStyleSheets = [sheet];
    this.#shadow.innerHTML = html;
    this.root = this.part("root");
    this.focus = new Focus(host, this.root);
    for (const legend of this.root.querySelectorAll(".legend")) {
      legend.append(this.part<HTMLTemplateElement>("legend").content.cloneNode(true));
    }
    this.setDevice();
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

  get isInMenu(): boolean {
    return this.screen === "menu" || this.screen === "controls";
  }

  show(screen: Screen): void {
    this.focus.keepThrough(() => (this.root.dataset.screen = screen));
    // On any other screen, Tab goes straight to its buttons.
    this.root.tabIndex = screen === "playing" ? 0 : -1;
    this.focus.takeIfFree();
  }

  /** What the visitor last used decides which help is shown, or the touch controller. */
  setDevice(device?: "keyboard" | "gamepad" | "touch"): void {
    device ??= matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
    this.root.dataset.device = device;
    this.flag("touch", device === "touch");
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
    this.focus.keepThrough(() => this.warn(""));
  }

  setTitle(title: string): void {
    for (const place of this.root.querySelectorAll(".title")) place.textContent = title;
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
    const fill = (): void => this.part(id).replaceChildren(...rows);
    // Not on the next row, where a second press would delete another state.
    if (this.part(id).matches(":focus-within")) this.focus.keepThrough(fill, this.part("undo"));
    else fill();
  }
}
