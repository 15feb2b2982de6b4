// What the tests of saving share. They all play the counter.
import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { frames, peek, press } from "./browser.js";
import { COUNT } from "./counter.js";

export async function open(page: Page, path: string): Promise<void> {
  await page.goto(new URL(`/${path}`, page.url()).href);
}

/** Presses a button that starts the game, and returns the count that the game finds. */
export async function startBy(page: Page, button: string): Promise<number> {
  await press(page, button);
  await frames(page, 3);
  return peek(page, COUNT);
}

/** Powers on, which fails if the page asks a question first. */
export async function start(page: Page): Promise<number> {
  await page.locator("#cover").waitFor();
  return startBy(page, (await page.locator("#cover button:visible").last().innerText()).trim());
}

export async function go(page: Page, path: string): Promise<number> {
  await open(page, path);
  return start(page);
}

export async function answer(page: Page, button: "Continue" | "Start a new game"): Promise<number> {
  await page.locator("#question").waitFor();
  return startBy(page, button);
}

export async function countTo(page: Page, count: number): Promise<void> {
  await page.locator("#root").focus();
  while ((await peek(page, COUNT)) < count) {
    await page.keyboard.press("KeyX");
    await frames(page, 3);
  }
}

export async function saveState(page: Page): Promise<void> {
  await page.locator("#notice").evaluate((notice) => (notice.textContent = ""));
  await page.keyboard.press("F5");
  await page.getByText("State saved").waitFor();
}

export function pick(
  page: Page,
  what: "game" | "save",
  name: string,
  buffer: Buffer,
): Promise<void> {
  return page.locator(`#pick_${what}`).setInputFiles({ name, buffer, mimeType: "" });
}

export function warning(page: Page, text: string): Promise<void> {
  return page.getByRole("alert").getByText(text).waitFor();
}

export async function openMenu(page: Page): Promise<void> {
  await page.locator("#root").press("Escape");
  await page.locator("#menu").waitFor();
}

export function rows(page: Page, list: "states" | "saves", note = ""): Locator {
  return page.locator(`#${list} li`).filter({ hasText: note });
}

export async function download(button: Locator): Promise<{ name: string; file: Buffer }> {
  const [done] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: done.suggestedFilename(), file: readFileSync(await done.path()) };
}

/** The counts in the open menu's battery saves, from the top. */
export async function listedCounts(page: Page, note = ""): Promise<number[]> {
  const counts = [];
  for (const row of await rows(page, "saves", note).all()) {
    counts.push((await download(row.getByText("Download"))).file[0]!);
  }
  return counts;
}

/** Waits until the database has all that the page has played. */
export async function stored(page: Page): Promise<void> {
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  await page.waitForFunction(() => Object.keys(localStorage).every((key) => !/changes/.test(key)));
}
