// Gamepads, fingers and displays that tests work by hand.
import type { Frame, Page } from "playwright-core";

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** For `before`. It plugs in `window.pad`. */
export const GAMEPAD = `
  window.pad = { index: 0, axes: [0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false })) };
  navigator.getGamepads = () => [window.pad, null];`;
export const Pad = {
  A: 0,
  B: 1,
  X: 2,
  Y: 3,
  LB: 4,
  Start: 9,
  Up: 12,
  Down: 13,
  Left: 14,
  Right: 15,
};

/** Presses each button for one refresh of the display. */
export async function tap(page: Page | Frame, ...buttons: number[]): Promise<void> {
  await page.evaluate(`(async () => {
    for (const button of ${JSON.stringify(buttons)}) {
      for (const pressed of [true, false]) {
        pad.buttons[button].pressed = pressed;
        await new Promise(requestAnimationFrame);
      }
    }
  })()`);
}

/** Puts fingers on these buttons of the touch controller, or with none lifts them all. */
export async function fingers(page: Page): Promise<(...buttons: string[]) => Promise<void>> {
  const device = await page.context().newCDPSession(page);
  let down: { id: number; x: number; y: number }[] = [];
  return async (...buttons) => {
    const touchPoints = [];
    for (const [id, name] of buttons.entries()) {
      const button = page.locator(`[data-button=${name}], [aria-label=${name}]`);
      const { x, y, width, height } = (await button.boundingBox())!;
      touchPoints.push({ id, x: x + width / 2, y: y + height / 2 });
    }
    const lifted = down.slice(buttons.length);
    down = touchPoints;
    await device.send(
      "Input.dispatchTouchEvent",
      lifted.length > 0
        ? { type: "touchEnd", touchPoints: lifted }
        : { type: "touchStart", touchPoints },
    );
  };
}
