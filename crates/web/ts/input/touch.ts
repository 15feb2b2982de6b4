import { Button } from "../console.js";

/** The share of the cross's width, from its middle, in which a thumb presses nothing. */
const DEAD_ZONE = 0.08;
/** A direction counts from this share of the other: diagonals get less room than straights. */
const DIAGONAL = 0.55;
/** Thumbs miss by about this many pixels, and one between A and B presses both. */
const SLACK = 10;

function directions(cross: Element, { clientX, clientY }: PointerEvent): number {
  const { left, top, width, height } = cross.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width - 0.5, (clientY - top) / height - 0.5];
  if (Math.hypot(x, y) < DEAD_ZONE) return 0;
  const across = Math.abs(x) > Math.abs(y) * DIAGONAL ? (x < 0 ? Button.Left : Button.Right) : 0;
  const along = Math.abs(y) > Math.abs(x) * DIAGONAL ? (y < 0 ? Button.Up : Button.Down) : 0;
  return across | along;
}

function isOver(button: Element, { clientX: x, clientY: y }: PointerEvent): boolean {
  const { left, right, top, bottom } = button.getBoundingClientRect();
  return x > left - SLACK && x < right + SLACK && y > top - SLACK && y < bottom + SLACK;
}

/** Works the pad on the screen. A thumb may slide, and keeps the cross when it strays off it. */
export function listenToTouches(pad: HTMLElement, onChange: (buttons: number) => void): void {
  const buttons = Array.from(pad.querySelectorAll<HTMLElement>("[data-button]"), (element) => ({
    element,
    bit: Button[element.dataset.button as keyof typeof Button],
  }));
  const fingers = new Map<number, { cross: Element | null; bits: number }>();

  function report(): void {
    const held = [...fingers.values()].reduce((all, { bits }) => all | bits, 0);
    for (const { element, bit } of buttons) element.classList.toggle("held", (held & bit) !== 0);
    onChange(held);
  }

  function move(event: PointerEvent): void {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    finger.bits = finger.cross
      ? directions(finger.cross, event)
      : buttons.reduce((all, { element, bit }) => (isOver(element, event) ? all | bit : all), 0);
    report();
  }

  pad.addEventListener("pointerdown", (event) => {
    const target = event.target as Element;
    target.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, { cross: target.closest(".cross"), bits: 0 });
    move(event);
  });
  pad.addEventListener("pointermove", move);
  for (const end of ["pointerup", "pointercancel"] as const) {
    pad.addEventListener(end, (event) => {
      fingers.delete(event.pointerId);
      report();
    });
  }
  pad.addEventListener("contextmenu", (event) => event.preventDefault());
}
