// Working the page by gamepad, keys and touch, and changing what does what.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { Button } from "../ts/console.js";
import { frames, peek, press, untilRam } from "./browser.js";
import { PAD, counter } from "./counter.js";
import { GAMEPAD, PHONE, Pad, fingers, tap } from "./devices.js";
import { openMenu, rows } from "./saves.js";
import { exportTo, visit } from "./site.js";

exportTo("counter", counter(), "Counter");

function focused(page: Page, name: string | RegExp): Promise<void> {
  return page.getByRole("button", { name }).and(page.locator(":focus")).waitFor();
}

function binding(page: Page, name: string): Locator {
  return page.getByRole("button", { name });
}

async function reaches(page: Page, key: string, button: number): Promise<void> {
  await page.keyboard.down(key);
  await untilRam(page, PAD, button);
  await page.keyboard.up(key);
  await untilRam(page, PAD, 0);
}

test("a gamepad alone chooses a game, works the menu and goes back to the list", async (t) => {
  const page = await visit(t, "", { before: GAMEPAD });
  await page.locator("a:focus").waitFor();
  await tap(page, Pad.Right, Pad.Down, Pad.A);
  await page.locator("#cover").getByText("Moon Hop").waitFor();
  await tap(page, Pad.Start);
  await page.locator("#bar").getByText("LB").waitFor();
  await tap(page, Pad.LB);
  await focused(page, "Resume");
  await tap(page, Pad.Down, Pad.Left, Pad.Left);
  assert.equal(await page.locator("#volume").inputValue(), "80");
  await tap(page, Pad.Down, Pad.Down, Pad.A, Pad.A);
  await rows(page, "states").nth(1).waitFor();
  await tap(page, Pad.Down, Pad.Right, Pad.A);
  await focused(page, "Undo the deletion");
  assert.equal(await rows(page, "states").count(), 1);
  // A stick that is held repeats.
  await page.evaluate("pad.axes[1] = -1");
  await page.locator("#menu .row").first().locator(":focus").waitFor();
  await page.evaluate("pad.axes[1] = 0");
  await tap(page, Pad.B);
  await frames(page, 2);
  await tap(page, Pad.LB, Pad.Right, Pad.Right, Pad.Right, Pad.Right, Pad.A);
  await page.locator("a:focus").waitFor();
});

test("a gamepad plays, its buttons can be changed, and it lets go when unplugged", async (t) => {
  const page = await visit(t, "counter/", { before: GAMEPAD });
  await focused(page, "Play");
  await tap(page, Pad.Start, Pad.LB, Pad.Right, Pad.Right, Pad.Right, Pad.A);
  await focused(page, "Back");
  await tap(page, ...Array<number>(5).fill(Pad.Down), Pad.Right, Pad.Right);
  await focused(page, "A (gamepad): A");
  await tap(page, Pad.A, Pad.LB);
  await binding(page, "Menu (gamepad): A, Guide").waitFor();
  await binding(page, "Pause (gamepad)").click();
  await tap(page, Pad.A);
  await page.getByText("That one opens the menu").waitFor();
  await tap(page, Pad.B, Pad.B);
  await page.evaluate(`pad.axes[0] = -1; pad.buttons[${Pad.LB}].pressed = true`);
  await untilRam(page, PAD, Button.Left | Button.A);
  await page.evaluate("pad = null");
  await untilRam(page, PAD, 0);
});

test("the keys alone choose a game and work the menu, where F5 and F1 are the player's", async (t) => {
  const page = await visit(t, "");
  await page.locator("a:focus").waitFor();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.locator("#cover").getByText("Mole Mine").waitFor();
  for (const key of ["Enter", "Escape", "ArrowRight"]) await page.keyboard.press(key);
  await focused(page, "Reset");
  await page.evaluate(`window.left = [];
    addEventListener("keydown", (event) => event.defaultPrevented || left.push(event.key))`);
  await page.keyboard.press("F5");
  await rows(page, "states").waitFor();
  for (const key of ["F1", "F1", "F12"]) await page.keyboard.press(key);
  await page.getByRole("dialog", { name: "Controls" }).waitFor();
  assert.deepEqual(await page.evaluate("left"), ["F12"]);
});

test("keys can be changed, are remembered, and go back to their defaults", async (t) => {
  const page = await visit(t, "counter/");
  await press(page, "Play");
  await page.keyboard.press("F1");
  const changes = {
    "A (player 1): X": "Space",
    "Up (player 1)": "KeyW",
    "B (player 1): Z": "Escape",
  };
  for (const [name, key] of Object.entries(changes)) {
    await binding(page, name).click();
    await page.keyboard.press(key);
  }
  await binding(page, "Up (player 2): Up").waitFor();
  assert.equal(await page.getByText("Press a key…").count(), 0);
  await page.reload();
  await page.locator("#cover").getByText("W Left Down Right").waitFor();
  await press(page, "Continue");
  await reaches(page, "Space", Button.A);
  await reaches(page, "KeyW", Button.Up);
  await reaches(page, "KeyZ", Button.B);
  await page.keyboard.press("F1");
  await press(page, "Use the defaults");
  await page.keyboard.press("F1");
  await reaches(page, "KeyX", Button.A);
});

test("the key that is named for B works on any layout, known or not", async (t) => {
  // The layout that the browser gives, the name on the page, and that key's place and character.
  const cases = [
    [{ KeyZ: "y", KeyY: "z" }, "Y", "KeyZ", "y"],
    [{ KeyZ: "w", KeyW: "z" }, "W", "KeyZ", "w"],
    [undefined, "Z", "KeyY", "z"],
    [undefined, "Z", "KeyW", "z"],
    [undefined, "Z", "KeyZ", "я"],
  ] as const;
  const before = `const layout = JSON.parse(name || "null");
    Object.defineProperty(navigator, "keyboard", {
      value: layout && { getLayoutMap: async () => new Map(Object.entries(layout)) },
    });`;
  const page = await visit(t, "blank.html", { before, viewport: { width: 720, height: 640 } });
  const device = await page.context().newCDPSession(page);
  for (const [layout, name, code, key] of cases) {
    await page.evaluate((layout) => (window.name = layout ?? ""), JSON.stringify(layout));
    await page.goto(new URL("/counter/", page.url()).href);
    await page.locator("#cover .main").click();
    await page.locator("#bar").getByText(`${name} B`).waitFor();
    await device.send("Input.dispatchKeyEvent", { type: "keyDown", code, key });
    await untilRam(page, PAD, Button.B);
    await device.send("Input.dispatchKeyEvent", { type: "keyUp", code, key: key.toUpperCase() });
    await untilRam(page, PAD, 0);
  }
  const select = await page.locator("#bar").getByText("Right Shift Select").boundingBox();
  const legend = await page.locator("#bar .legend").boundingBox();
  assert.equal(select!.y, legend!.y, "Select is on the one line that shows");
});

test("Pause works while a thumb is down, Start ends it, and a key brings its help back", async (t) => {
  const page = await visit(t, "counter/", PHONE);
  const touch = await fingers(page);
  const badge = page.getByRole("button", { name: "Paused" });
  await page.getByRole("button", { name: "Play" }).tap();
  await touch("Right");
  await touch("Right", "Pause");
  await touch("Right");
  await badge.waitFor();
  await touch();
  await touch("Start");
  await frames(page, 3);
  assert.equal(await peek(page, PAD), 0, "the game doesn't pause in its turn");
  await touch();

  assert.equal(await page.locator("#bar .legend").isVisible(), false);
  await page.keyboard.press("KeyP");
  await page.locator("#bar .legend").waitFor();
  await badge.waitFor();
  await page.keyboard.press("Enter");
  await badge.waitFor({ state: "hidden" });
});

test("the speaker ends a volume of 0, and reset and slow motion show", async (t) => {
  const page = await visit(t, "counter/", {
    before: `if (location.host) localStorage["nestegg volume"] = "0"`,
  });
  await press(page, "Play");
  await press(page, "Mute");
  await page.getByText("Volume 50").waitFor();
  await page.keyboard.press("F2");
  await page.locator("#notice").getByText("Reset").waitFor();
  await page.keyboard.press("KeyL");
  await page.locator("#slow").waitFor();
  await page.keyboard.press("KeyL");
  await page.locator("#slow").waitFor({ state: "hidden" });
});

test("the menu's sprite limit and overclock last through a power cycle, for that game", async (t) => {
  const page = await visit(t, "");
  const options = `(({ noSpriteLimit, overclock }) => [noSpriteLimit, overclock])(
    document.querySelector("nes-player").console)`;
  await page.getByRole("link", { name: "Eggs" }).click();
  await press(page, "Play");
  await openMenu(page);
  for (const name of ["Sprite limit: on", "Overclock: off", "Overclock: 66 scanlines"]) {
    await press(page, name);
  }
  await press(page, "Power off and on");
  assert.deepEqual(await page.evaluate(options), [true, 131]);
  await page.reload();
  await page.locator("#cover").waitFor();
  assert.deepEqual(await page.evaluate(options), [true, 131]);
  await page.keyboard.press("Escape");
  const maze = page.getByRole("link", { name: "Maze" });
  await maze.evaluate((link) => link.setAttribute("overclock", "20"));
  await maze.click();
  await page.locator("#cover").waitFor();
  assert.deepEqual(await page.evaluate(options), [false, 20]);
});
