// The player as a guest in someone else's page, and while it loads.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { frames, press } from "./browser.js";
import { counter } from "./counter.js";
import { GAMEPAD, Pad, tap } from "./devices.js";
import { exportTo, folder, visit } from "./site.js";

const SCRIPT = `<script type="module" src="player.js"></script>`;
const PLAYER = `<nes-player src="counter/game.nes" label="Counter"></nes-player>`;

exportTo("counter", counter(), "Counter");

function host(t: TestContext, html: string, options?: Parameters<typeof visit>[2]): Promise<Page> {
  writeFileSync(join(folder, "host.html"), `<!doctype html><title>Host</title>${html}`);
  return visit(t, "host.html", options);
}

test("in a frame it leaves the focus, the gamepad and the scrolling to the page", async (t) => {
  const frame = `<iframe src="counter/" width="500" height="440" sandbox="allow-scripts allow-same-origin"></iframe>`;
  const html = `<input id="name"><script>document.querySelector("input").focus()</script><br>
    ${frame}<input id="next"><div style="height: 3000px"></div>`;
  const page = await host(t, html, { before: GAMEPAD });
  const inner = page.frames()[1]!;
  const hint = inner.getByText("Click here to control the game");
  await inner.locator("#cover").waitFor();
  await tap(inner, Pad.Start);
  await page.keyboard.type("Ann");
  assert.equal(await page.locator("#name").inputValue(), "Ann");

  await page.keyboard.press("Tab");
  await inner.locator("#cover :focus").waitFor();
  const scrollers = ["ArrowDown", "PageDown", "End"];
  for (const key of [
    ...scrollers,
    "Enter",
    ...scrollers,
    "Space",
    "Escape",
    ...scrollers,
    "Escape",
  ]) {
    await page.keyboard.press(key);
  }
  await inner.locator("#root[data-screen=playing]").waitFor();
  assert.equal(await page.evaluate("scrollY"), 0);
  assert.equal(await hint.isVisible(), false);
  // Through the bar's four buttons.
  for (let n = 0; n < 5; n++) await page.keyboard.press("Tab");
  await page.locator("#next:focus").waitFor();
  await hint.click({ force: true });
  await hint.waitFor({ state: "hidden" });
});

test("a gamepad works one player of a page: the first, or the one last used", async (t) => {
  const page = await host(t, SCRIPT + PLAYER + PLAYER, { before: GAMEPAD });
  const paused = `[...document.querySelectorAll("nes-player")].map((player) => player.paused)`;
  for (const n of [0, 1]) await page.locator("#cover").nth(n).waitFor();
  await tap(page, Pad.Start);
  assert.deepEqual(await page.evaluate(paused), [false, true]);
  await press(page, "Play");
  await tap(page, Pad.LB);
  assert.deepEqual(await page.evaluate(paused), [false, true]);
  assert.deepEqual([await page.title(), new URL(page.url()).hash], ["Host", ""]);
});

test("it fits the screen and a flex row, takes any size, and keeps Play readable", async (t) => {
  const styled = (style: string): string => PLAYER.replace(">", ` style="${style}">`);
  const long = styled("width: 320px; height: 280px; --nes-accent: navy");
  const html = `${SCRIPT}${PLAYER}
    <div style="display: flex; width: 500px">${PLAYER}</div>
    ${styled("width: 300px; height: 2000px")}
    ${long.replace("Counter", "A very long title. ".repeat(40))}`;
  const page = await host(t, html, { viewport: { width: 1280, height: 600 } });
  await page.locator("#cover").nth(3).waitFor();
  const sizes = await page
    .locator("#root")
    .evaluateAll((roots) => roots.map((root) => [root.clientWidth, root.clientHeight]));
  assert.deepEqual(sizes, [
    [1264, 540],
    [500, 444],
    [300, 2000],
    [320, 280],
  ]);
  const card = (await page.locator(".card").last().boundingBox())!;
  const play = page.locator(".card .main").last();
  const { y, height } = (await play.boundingBox())!;
  assert.ok(y + height < card.y + card.height);
  assert.equal(await play.evaluate((button) => getComputedStyle(button).color), "lch(100 0 0)");
});

test("with `history`, the address and the tab name the game, and Back returns to the list", async (t) => {
  const page = await visit(t, "");
  const where = async (): Promise<string[]> => [new URL(page.url()).hash, await page.title()];
  await page.getByRole("link", { name: "Maze" }).click();
  await press(page, "Play");
  assert.deepEqual(await where(), ["#maze.nes", "Maze – nestegg"]);
  await page.goBack();
  await page.locator("#home").waitFor();
  assert.deepEqual(await where(), ["", "nestegg"]);
  await page.goForward();
  await frames(page, 2);
  await page.reload();
  await page.locator("#cover").getByText("Maze").waitFor();
  await page.goBack();
  await page.locator("#home").waitFor();
});

test("a slow connection shows that the game is loading, also with no final slash", async (t) => {
  const page = await visit(t, "blank.html");
  const arrives = async (file: string): Promise<() => void> => {
    let release = (): void => undefined;
    const released = new Promise<void>((done) => (release = done));
    await page.route(`**/${file}`, (route) => released.then(() => route.continue()), { times: 1 });
    return release;
  };
  const files = {
    "#waiting": await arrives("player.js"),
    "#loading": await arrives("core_bg.wasm"),
  };
  await page.goto(new URL("/counter?v=2", page.url()).href, { waitUntil: "commit" });
  for (const [shown, release] of Object.entries(files)) {
    await page.locator(shown).getByText("Loading…").waitFor();
    assert.equal(await page.locator("#failure").isVisible(), false);
    release();
  }
  await page.locator("#cover").waitFor();
  assert.match(page.url(), /\/counter\/\?v=2$/);

  const release = await arrives("eggs.nes");
  await page.goto(new URL("/", page.url()).href);
  await page.getByRole("link", { name: "Eggs" }).click();
  await page.locator("#loading").waitFor();
  release();
  await page.locator("#loading").waitFor({ state: "hidden" });
});

test("a frame that is sandboxed too tightly says what it needs", async (t) => {
  const page = await host(t, `<iframe src="counter/" sandbox="allow-scripts"></iframe>`);
  await page.frames()[1]!.getByText("allow-same-origin").waitFor();
});
