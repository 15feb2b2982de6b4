/** Between rows, a pixel sideways counts for this much of a pixel up or down. */
const SIDEWAYS = 0.01;
/** The pixels that stay in view beyond a control, so that its heading shows. */
const MARGIN = 60;

/** A frame that lacks the focus can't see what the visitor is doing, so it must keep out of it. */
export function pageHasFocus(): boolean {
  return self === top || document.hasFocus();
}

/** Moves the focus among the controls on the screen. It never scrolls the page around the player. */
export class Focus {
  constructor(
    readonly host: HTMLElement,
    readonly root: HTMLElement,
  ) {}

  /** Puts the focus on the screen's first control, or else where the game gets the keys. */
  take(): void {
    this.#moveTo(this.#controls()[0] ?? this.root);
  }

  /** What `autofocus` asks for, unless the visitor has put the focus elsewhere. */
  takeIfFree(): void {
    const isFree = pageHasFocus() && document.activeElement === document.body;
    if (this.host.hasAttribute("autofocus") && isFree) this.take();
  }

  /** Keeps the focus in the player while `change` hides or replaces controls. */
  keepThrough(change: () => void, next?: HTMLElement): void {
    const hadFocus = this.host.matches(":focus-within");
    change();
    if (!hadFocus) return;
    if (next && isShown(next)) this.#moveTo(next);
    else this.take();
  }

  /** Takes `Choose`, `Up`, `Down`, `Left`, `Right`, `PageUp`, `PageDown`, `Home` or `End`. */
  steer(move: string): void {
    const closes = this.root.querySelectorAll<HTMLElement>(".warned #alert button");
    const controls = [...this.#controls(), ...closes];
    const present = controls.find(isFocused);
    if (move === "Choose") {
      const chosen = present ?? controls[0];
      this.#moveTo(chosen);
      chosen?.click();
    } else if (!present || move === "Home" || move === "PageUp") {
      this.take();
    } else if (move === "End" || move === "PageDown") {
      this.#moveTo(controls.at(-1));
    } else if (move === "Up" || move === "Down") {
      this.#moveTo(nextRow(present, controls, move === "Down"));
    } else if (move === "Left" || move === "Right") {
      const step = move === "Left" ? -1 : 1;
      if (!present.matches("[type=range]")) {
        return this.#moveTo(controls[controls.indexOf(present) + step]);
      }
      (present as HTMLInputElement).stepUp(step);
      present.dispatchEvent(new Event("input"));
    }
  }

  /** The page's links come first, as they do on the screen. */
  #controls(): HTMLElement[] {
    const all = [
      ...this.host.querySelectorAll<HTMLElement>("a[href], button"),
      ...this.root.querySelectorAll<HTMLElement>(".panel :is(button, input)"),
    ];
    return all.filter(isShown);
  }

  #moveTo(control: HTMLElement | undefined): void {
    if (!control) return;
    const isSteered = this.root.dataset.device === "gamepad";
    control.focus({ preventScroll: true, ...(isSteered && { focusVisible: true }) });
    const sheet = [...this.root.querySelectorAll(".sheet")].find(isShown);
    if (!sheet) return;
    const inner = control.getBoundingClientRect();
    const outer = sheet.getBoundingClientRect();
    const above = Math.min(inner.top - MARGIN - outer.top, 0);
    sheet.scrollTop += above || Math.max(inner.bottom + MARGIN - outer.bottom, 0);
  }
}

function isShown(element: Element): boolean {
  return element.getClientRects().length > 0;
}

function isFocused(control: Element): boolean {
  return (control.getRootNode() as Document).activeElement === control;
}

/** The nearest control in the next row. A warning lies over the rows, so it comes after them all. */
function nextRow(from: Element, controls: HTMLElement[], isDown: boolean): HTMLElement | undefined {
  const here = from.getBoundingClientRect();
  const distance = (control: Element): number => {
    const there = control.getBoundingClientRect();
    const gap = isDown ? there.top - here.bottom : here.top - there.bottom;
    return gap < -1 ? Infinity : gap + Math.abs(there.left - here.left) * SIDEWAYS;
  };
  const ahead = controls.filter((control) => distance(control) < Infinity);
  const warning = controls.find((control) => control.matches("#alert button"));
  return ahead.sort((a, b) => distance(a) - distance(b))[0] ?? warning;
}
