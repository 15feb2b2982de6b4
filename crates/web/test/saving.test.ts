// Battery saves, save states and resuming, as the menu and the keys offer them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import { frames, peek, press, untilRam } from "./browser.js";
import { COUNT, counter } from "./counter.js";
import {
  countTo,
  download,
  go,
  listedCounts,
  open,
  openMenu,
  pick,
  rows,
  saveState,
  start,
  startBy,
  warning,
} from "./saves.js";
import { exportTo, visit } from "./site.js";

exportTo("first", counter(1), "Egg Hunt");

async function drop(page: Page, name: string, count: number): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ({ name, count }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(0x2000).fill(count)], name));
      return transfer;
    },
    { name, count },
  );
  await page.locator("nes-player").dispatchEvent("drop", { dataTransfer });
}

test("play continues where it was left, and Undo does not take the visit back", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await countTo(page, 1);
  await page.reload();
  assert.equal(await startBy(page, "Continue"), 1);
  await countTo(page, 2);
  await page.keyboard.press("Control+KeyZ");
  await page.getByText("There is nothing to undo").waitFor();
  assert.equal(await peek(page, COUNT), 2);
});

test("Continue returns to a state that was loaded while paused", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await countTo(page, 1);
  await saveState(page);
  await countTo(page, 3);
  await page.keyboard.press("KeyP");
  // As when the tab is hidden for a while.
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  await page.keyboard.press("F9");
  await untilRam(page, COUNT, 1);
  await page.reload();
  assert.equal(await startBy(page, "Continue"), 1);
});

test("a state survives a reload, and the save that it replaces is kept", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await countTo(page, 1);
  await saveState(page);
  await countTo(page, 3);
  await go(page, "first/");
  await page.keyboard.press("F9");
  await untilRam(page, COUNT, 1);
  await openMenu(page);
  assert.deepEqual(await listedCounts(page, "In use"), [1]);
  assert.deepEqual(await listedCounts(page, "Backup"), [3]);
  await press(page, "Undo the load");
  await untilRam(page, COUNT, 3);
});

test("F9 loads the last state though the clock has been set back", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await saveState(page);
  await page.evaluate(() => {
    const now = Date.now.bind(Date);
    Date.now = (): number => now() - 86_400_000;
  });
  await countTo(page, 2);
  await saveState(page);
  await countTo(page, 3);
  assert.equal(await go(page, "first/"), 3);
  await page.keyboard.press("F9");
  await untilRam(page, COUNT, 2);
});

test("a double click on Delete deletes one state, and that can be undone", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  for (const count of [1, 2, 3]) {
    await countTo(page, count);
    await saveState(page);
  }
  await openMenu(page);
  await rows(page, "states").first().getByText("Delete").dblclick({ delay: 50 });
  assert.equal(await rows(page, "states").count(), 2);
  await press(page, "Undo the deletion");
  await rows(page, "states").nth(2).getByText("Delete").click();
  await go(page, "first/");
  await openMenu(page);
  assert.equal(await rows(page, "states", "Delete").count(), 2);
  await rows(page, "states").nth(1).getByText("Load").click();
  await untilRam(page, COUNT, 2);
});

test("rewinding past a save says so, and keeps that save", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await countTo(page, 2);
  await page.keyboard.down("Backspace");
  await page.getByText("Rewinding undid a save").waitFor();
  await untilRam(page, COUNT, 0);
  await page.keyboard.up("Backspace");
  await openMenu(page);
  await rows(page, "saves", "Backup").getByText("Use").click();
  await untilRam(page, COUNT, 2);
  assert.equal(await go(page, "first/"), 2);
});

test("a save that is not understood is kept and named", async (t) => {
  const small = counter();
  // NES 2.0, with 128 bytes of battery RAM.
  small.set([0x08, 0, 0, 0x10], 7);
  exportTo("small", small, "Small");
  const page = await visit(t, "small/");
  await start(page);
  await countTo(page, 2);
  exportTo("small", counter(), "Small");
  assert.equal(await go(page, "small/"), 0);
  await warning(page, "its 128 bytes");
  await countTo(page, 1);
  await openMenu(page);
  const { file } = await download(rows(page, "saves", "Set aside").getByText("Download"));
  assert.deepEqual([file.length, file[0]], [128, 2]);
});

test("a .sav that is empty or does not fit changes nothing, and a success ends the error", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await countTo(page, 2);
  await pick(page, "save", "game.sav", Buffer.alloc(0));
  await warning(page, "the file is empty");
  await pick(page, "save", "game.sav", Buffer.alloc(100, 9));
  await warning(page, "its 100 bytes");
  await frames(page, 3);
  assert.equal(await peek(page, COUNT), 2);
  await pick(page, "save", "game.sav", Buffer.alloc(0x2000, 7));
  await untilRam(page, COUNT, 7);
  assert.equal(await page.getByRole("alert").isVisible(), false);
  assert.equal(await go(page, "first/"), 7);
  await openMenu(page);
  assert.deepEqual(await listedCounts(page), [7, 2]);
});

test("a dropped .sav is loaded, also in place of Continue", async (t) => {
  const page = await visit(t, "");
  await page.getByText("Open a ROM").waitFor();
  await drop(page, "game.sav", 5);
  await page.getByText("Start a game first").waitFor();
  await go(page, "first/");
  await page.reload();
  await page.locator("#cover").waitFor();
  await drop(page, "Egg Hunt.SAV", 5);
  await untilRam(page, COUNT, 5);
  await press(page, "Pause");
  assert.equal(await startBy(page, "Paused"), 5);
});

test("a download is named after an exported game's title, or as nesrun looks for it", async (t) => {
  const page = await visit(t, "first/");
  const name = async (): Promise<string> => {
    await start(page);
    await openMenu(page);
    return (await download(page.getByText("Download .sav"))).name;
  };
  assert.equal(await name(), "Egg Hunt.sav");
  await open(page, "");
  await pick(page, "game", "Pack v1.2.zip", Buffer.from(zipSync({ "inner.nes": counter() })));
  assert.equal(await name(), "Pack v1.2.sav");
  await pick(page, "game", "game.nes", counter(3));
  assert.equal(await name(), "game.sav");
});
