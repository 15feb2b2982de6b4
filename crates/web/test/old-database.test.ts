// What the first web player (51db0c3) stored still opens. The fixture is its database and local
// storage, recorded in Chromium after playing `eggs` and the builds of the counter named below.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { gunzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { PACKAGE, peek } from "./browser.js";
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
  start,
  startBy,
} from "./saves.js";
import { exportTo, folder, visit } from "./site.js";

interface Recording {
  origin: string;
  entries: { id: string; kind: string }[];
  files: Record<string, string>;
  localStorage: Record<string, string>;
}

const FIXTURE = gunzipSync(
  readFileSync(join(PACKAGE, "test/fixtures/stored-by-51db0c3.json.gz")),
).toString();

async function returningVisitor(t: TestContext, fixture = FIXTURE): Promise<Page> {
  const page = await visit(t, "blank.html");
  await page.evaluate(async (text) => {
    const { origin } = JSON.parse(text) as Recording;
    const recording = JSON.parse(text.replaceAll(origin, location.origin)) as Recording;
    Object.assign(localStorage, recording.localStorage);
    const request = indexedDB.open("nestegg", 1);
    request.onupgradeneeded = (): void => {
      const entries = request.result.createObjectStore("entries", { keyPath: "id" });
      const files = request.result.createObjectStore("files");
      for (const index of ["game", "picked"]) entries.createIndex(index, index);
      for (const entry of recording.entries) {
        entries.put(entry);
        files.put(
          Uint8Array.from(atob(recording.files[entry.id]!), (byte) => byte.charCodeAt(0)),
          entry.id,
        );
      }
    };
    await new Promise((done) => (request.onsuccess = done));
  }, fixture);
  return page;
}

/** Loads each of the menu's states that has this text, and returns their counts. */
async function countsOfStates(page: Page, text: string): Promise<number[]> {
  const counts = [];
  for (let n = 0; n < (await rows(page, "states", text).count()); n++) {
    await rows(page, "states", text).nth(n).getByText("Load").click();
    await openMenu(page);
    counts.push(await peek(page, COUNT));
  }
  return counts;
}

test("an exported game has its save, backups, kept saves, states and resume points", async (t) => {
  // Its id was the title, and this export has a new one.
  exportTo("quest", counter(1), "Quest");
  const page = await returningVisitor(t);
  await open(page, "quest/");
  assert.equal(await startBy(page, "Continue"), 6);
  await openMenu(page);
  assert.deepEqual(await listedCounts(page), [6, 5, 7, 3, 4, 2]);
  assert.deepEqual(await listedCounts(page, "Set aside"), [7]);
  assert.deepEqual(await countsOfStates(page, "Left off"), [6, 5, 7]);
  assert.deepEqual(await countsOfStates(page, "Delete"), [3, 1]);
  await rows(page, "states").first().getByText("Delete").click();
  assert.equal(await go(page, "quest/"), 1);
  await openMenu(page);
  assert.deepEqual(await countsOfStates(page, "Delete"), [1]);
});

test("a state that was deleted and brought back hides no other", async (t) => {
  exportTo("quest", counter(1), "Quest");
  const recording = JSON.parse(FIXTURE) as Recording;
  recording.entries = recording.entries.filter(({ kind }) => kind === "state");
  const page = await returningVisitor(t, JSON.stringify(recording));
  await go(page, "quest/");
  await openMenu(page);
  await rows(page, "states", "Delete").last().getByText("Delete").click();
  await page.getByText("Undo the deletion").click();
  await go(page, "quest/");
  await openMenu(page);
  assert.deepEqual(await countsOfStates(page, "Delete"), [3, 1]);
});

test("each build has its own save and states, and a new build is asked about", async (t) => {
  for (const [build, count] of [
    [3, 2],
    [2, 1],
  ] as const) {
    exportTo("saga", counter(build), "Saga, renamed", { id: "Saga" });
    const page = await returningVisitor(t);
    await open(page, "saga/");
    assert.equal(await startBy(page, "Continue"), count);
    await openMenu(page);
    assert.deepEqual((await listedCounts(page)).sort(), [1, 2, 9]);
    assert.deepEqual(await countsOfStates(page, "Delete"), [count]);
  }
  exportTo("saga", counter(9), "Saga");
  const page = await returningVisitor(t);
  await open(page, "saga/");
  assert.equal(await answer(page, "Continue"), 2);
});

test("a write that got no further than the journal is found, and later play wins over it", async (t) => {
  exportTo("journal", counter(6), "Journal", { id: "Journal" });
  const page = await returningVisitor(t);
  await open(page, "journal/");
  assert.equal(await startBy(page, "Continue"), 5);
  await countTo(page, 6);
  assert.equal(await go(page, "journal/"), 6);
  await openMenu(page);
  assert.deepEqual(await listedCounts(page), [6, 5, 1]);
});

test("picked files, and games that are known by their address, have theirs", async (t) => {
  const page = await returningVisitor(t);
  await open(page, "");
  for (const [build, count] of [
    [4, 2],
    [5, 3],
  ] as const) {
    await pick(page, "game", `renamed ${build}.nes`, counter(build));
    assert.equal(await startBy(page, "Continue"), count);
    await openMenu(page);
    assert.deepEqual(await countsOfStates(page, "Delete"), [count]);
  }
  await pick(page, "game", "game.nes", counter(8));
  assert.equal(await answer(page, "Continue"), 3);

  await open(page, "");
  await page.getByRole("link", { name: "Eggs" }).click();
  await startBy(page, "Continue");
  await page.keyboard.press("F9");
  await page.getByText("State loaded").waitFor();

  writeFileSync(join(folder, "plain.nes"), counter(7));
  const html = `<script type="module" src="player.js"></script><nes-player src="plain.nes">`;
  writeFileSync(join(folder, "plain.html"), html);
  assert.equal(await go(page, "plain.html"), 4);
});

test("a new visitor gets no empty database, which would break pages with that player", async (t) => {
  const page = await visit(t, "");
  await pick(page, "game", "game.nes", counter());
  await start(page);
  const databases = await page.evaluate(() => indexedDB.databases());
  assert.deepEqual(
    databases.map(({ name }) => name),
    ["nestegg-places"],
  );
});
