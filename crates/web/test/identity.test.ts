// Which game a save belongs to.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { press, untilRam } from "./browser.js";
import { COUNT, counter } from "./counter.js";
import {
  answer,
  countTo,
  go,
  listedCounts,
  open,
  openMenu,
  pick,
  rows,
  saveState,
  start,
} from "./saves.js";
import { exportTo, folder, visit } from "./site.js";

test("an update with another title keeps the save, and the old ROM keeps its own", async (t) => {
  exportTo("quest", counter(1), "Quest");
  const page = await visit(t, "quest/");
  assert.equal(await start(page), 0);
  await countTo(page, 2);
  exportTo("quest", counter(2), "Quest v1.1");
  assert.equal(await go(page, "quest/index.html?v=2"), 2);
  await countTo(page, 3);
  exportTo("quest", counter(1), "Quest");
  assert.equal(await go(page, "quest/"), 2);
  await openMenu(page);
  assert.deepEqual(await listedCounts(page), [2, 3]);
});

test("two authors' games with one title never share a save", async (t) => {
  for (const id of ["", "Quest"]) {
    exportTo(`ann${id}`, counter(1), "Quest", { id });
    exportTo(`bob${id}`, counter(2), "Quest", { id });
    const page = await visit(t, `ann${id}/`);
    await start(page);
    await countTo(page, 3);
    await open(page, `bob${id}/`);
    assert.equal(await answer(page, "Start a new game"), 0);
    assert.equal(await go(page, `bob${id}/`), 0, "the question is asked once");
    await countTo(page, 1);
    assert.equal(await go(page, `ann${id}/`), 3);
    assert.equal(await go(page, `bob${id}/`), 1);
  }
});

test("an upload to a new path continues from a copy, unasked if the ROM is the same", async (t) => {
  exportTo("upload1", counter(1), "Saga", { id: "saga" });
  exportTo("upload2", counter(1), "Saga", { id: "saga" });
  exportTo("upload3", counter(2), "Saga 2.0", { id: "saga" });
  const page = await visit(t, "upload1/");
  await start(page);
  await countTo(page, 1);
  await saveState(page);
  await countTo(page, 2);
  assert.equal(await go(page, "upload2/"), 2);
  await page.keyboard.press("F9");
  await untilRam(page, COUNT, 1);
  await countTo(page, 4);

  await open(page, "upload3/");
  await page.locator("#question").press("Escape");
  await page.evaluate(() => document.querySelector("nes-player")!.play());
  await page.reload();
  assert.equal(await answer(page, "Continue"), 4, "only an answer ends the question");
  await countTo(page, 5);
  assert.equal(await go(page, "upload2/"), 4);
});

test("a new id on a page is asked about, and a wrong answer can be corrected", async (t) => {
  exportTo("renamed", counter(1), "One", { id: "one" });
  const page = await visit(t, "renamed/");
  await start(page);
  await countTo(page, 2);
  exportTo("renamed", counter(2), "Two", { id: "two" });
  await page.reload();
  assert.equal(await answer(page, "Start a new game"), 0);
  await openMenu(page);
  await rows(page, "saves", "from One").getByText("Use").click();
  await untilRam(page, COUNT, 2);
  assert.equal(await go(page, "renamed/"), 2);
});

test("the games that one page lists are not taken for each other", async (t) => {
  writeFileSync(join(folder, "a.nes"), counter(1));
  writeFileSync(join(folder, "b.nes"), counter(2));
  const html = `<script type="module" src="player.js"></script>
    <nes-player><a href="a.nes" label="A">First</a> <a href="b.nes" label="B">Second</a></nes-player>`;
  writeFileSync(join(folder, "list.html"), html);
  const page = await visit(t, "list.html");
  await page.getByText("First").click();
  await start(page);
  await countTo(page, 1);
  await openMenu(page);
  await press(page, "Other games");
  await page.getByText("Second").click();
  assert.equal(await start(page), 0);
});

test("a picked file is known by its hash, and a namesake is asked about", async (t) => {
  const page = await visit(t, "");
  const pickGame = (name: string, build: number): Promise<void> =>
    pick(page, "game", name, counter(build));
  await pickGame("game.nes", 1);
  await start(page);
  await countTo(page, 1);
  await pickGame("game.nes", 2);
  assert.equal(await answer(page, "Continue"), 1);
  await countTo(page, 2);
  await pickGame("game.nes", 3);
  assert.equal(await answer(page, "Start a new game"), 0);
  await page.reload();
  for (const [name, build, count] of [
    ["game (1).nes", 1, 1],
    ["game.nes", 3, 0],
    ["game.nes", 2, 2],
    ["other.nes", 4, 0],
  ] as const) {
    await pickGame(name, build);
    assert.equal(await start(page), count, `${name}, build ${build}`);
  }
});

test("the answer is not taken back by a place that was left before the question", async (t) => {
  const page = await visit(t, "");
  await pick(page, "game", "game.nes", counter(2));
  await start(page);
  await pick(page, "game", "game.nes", counter(1));
  await start(page);
  await countTo(page, 2);
  await pick(page, "game", "game.nes", counter(2));
  assert.equal(await answer(page, "Continue"), 2);
});

test("after an update, older states are not offered, and saves are though the battery has gone", async (t) => {
  exportTo("changed", counter(1), "Changed");
  const page = await visit(t, "changed/");
  await start(page);
  await countTo(page, 2);
  await saveState(page);
  const noBattery = counter(2);
  noBattery[6] = 0;
  exportTo("changed", noBattery, "Changed");
  await go(page, "changed/");
  await page.keyboard.press("F9");
  await page.getByText("There is no save state yet").waitFor();
  await openMenu(page);
  assert.equal(await rows(page, "states").count(), 0);
  assert.deepEqual(await listedCounts(page), [2]);
});
