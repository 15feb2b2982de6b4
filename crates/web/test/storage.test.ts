// Storage that is full, denied, unreadable, cleared or shared with another tab.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { press, untilRam } from "./browser.js";
import { COUNT, counter } from "./counter.js";
import {
  countTo,
  go,
  listedCounts,
  open,
  openMenu,
  pick,
  rows,
  saveState,
  start,
  startBy,
  stored,
  warning,
} from "./saves.js";
import { exportTo, visit } from "./site.js";

const NO_LOCAL_STORAGE = `Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("", "SecurityError"); },
});`;
const NO_DATABASE = `IDBFactory.prototype.open = () => { throw new DOMException("", "SecurityError"); };`;

exportTo("first", counter(1), "Counter");

async function secondTab(page: Page, before = ""): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.addInitScript(before);
  await tab.goto(page.url());
  return tab;
}

/** With nothing being stored, loads a `.sav`, and goes to another game and back. */
async function playOn(page: Page, trouble: string): Promise<void> {
  await pick(page, "game", "a.nes", counter(1));
  await start(page);
  await countTo(page, 1);
  await warning(page, `not saved: ${trouble}`);
  await pick(page, "save", "a.sav", Buffer.alloc(0x2000, 7));
  await page.getByText("Save loaded").waitFor();
  await untilRam(page, COUNT, 7);
  await page.keyboard.press("F5");
  await warning(page, `The state will last only until you leave: ${trouble}`);
  await pick(page, "game", "b.nes", counter(2));
  assert.equal(await start(page), 0);
  await pick(page, "game", "a.nes", counter(1));
  assert.equal(await start(page), 7);
  await warning(page, trouble);
}

test("with full storage, play goes on, and all of it is stored once there is room", async (t) => {
  const page = await visit(t, "", { before: NO_LOCAL_STORAGE });
  const device = await page.context().newCDPSession(page);
  const { origin } = new URL(page.url());
  await device.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 20_000 });
  await playOn(page, "the browser's storage is full");
  await device.send("Storage.overrideQuotaForOrigin", { origin });
  await page.getByRole("alert").waitFor({ state: "hidden" });
  await page.reload();
  await pick(page, "game", "a.nes", counter(1));
  assert.equal(await start(page), 7);
  await openMenu(page);
  assert.deepEqual(await listedCounts(page), [7, 1]);
  assert.equal(await rows(page, "states", "Delete").count(), 1);
});

test("with storage denied, play goes on", async (t) => {
  const page = await visit(t, "", { before: NO_LOCAL_STORAGE + NO_DATABASE });
  await playOn(page, "the browser allows this page no storage");
});

test("play that began while storage could not be read never replaces the save", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await countTo(page, 3);
  await stored(page);
  const blind = await secondTab(
    page,
    `window.realOpen = IDBFactory.prototype.open; ${NO_DATABASE}`,
  );
  await page.close();
  await warning(blind, "Your saves can't be read");
  assert.equal(await start(blind), 0);
  await blind.evaluate("void (IDBFactory.prototype.open = realOpen)");
  await countTo(blind, 1);
  await saveState(blind);

  const later = await secondTab(blind);
  await blind.close();
  assert.equal(await startBy(later, "Continue"), 3);
  await openMenu(later);
  assert.deepEqual(await listedCounts(later, "when storage failed"), [1]);
  assert.equal(await rows(later, "states", "Delete").count(), 1);
});

test("a game's own save opens though a relative's can't be read", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await countTo(page, 2);
  // The earlier exports' database, without the stores that it should have.
  await page.evaluate(
    `new Promise((done) => (indexedDB.open("nestegg").onsuccess = () => done()))`,
  );
  assert.equal(await go(page, "first/"), 2);
});

test("the save and the place survive when the browser drops a closing page's writes", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await page.evaluate(() => {
    IDBTransaction.prototype.commit = function (this: IDBTransaction): void {
      this.abort();
    };
  });
  await countTo(page, 2);
  await page.reload();
  assert.equal(await startBy(page, "Continue"), 2);
  await page.waitForFunction(() => localStorage.length === 0);
  assert.equal(await go(page, "first/"), 2);
});

test("without local storage, a closing page still stores its save", async (t) => {
  const page = await visit(t, "first/", { before: NO_LOCAL_STORAGE });
  await start(page);
  // The page closes before it hears that an earlier write has finished.
  await page.evaluate(`Object.defineProperty(IDBTransaction.prototype, "oncomplete", {
    set() { this.addEventListener("complete", () => (window.hasWritten = true)); },
  }); undefined`);
  await countTo(page, 1);
  await page.waitForFunction("window.hasWritten");
  await countTo(page, 2);
  await page.reload();
  assert.equal(await startBy(page, "Continue"), 2);
});

test("the save is stored again when the site's data is cleared during play", async (t) => {
  const page = await visit(t, "first/");
  await start(page);
  await countTo(page, 2);
  await saveState(page);
  const device = await page.context().newCDPSession(page);
  const { origin } = new URL(page.url());
  await device.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" });
  assert.equal(await go(page, "first/"), 2);
  await openMenu(page);
  assert.equal(await rows(page, "states", "Delete").count(), 1);
});

test("two tabs see each other's states, and each keeps its save", async (t) => {
  const one = await visit(t, "first/");
  const two = await secondTab(one);
  await start(two);
  await start(one);
  await countTo(one, 3);
  await saveState(one);
  await countTo(one, 4);
  await one.close({ runBeforeUnload: true });
  await two.waitForTimeout(500);
  await countTo(two, 1);
  await warning(two, "in the menu");
  await openMenu(two);
  assert.deepEqual(await listedCounts(two), [1, 4]);
  assert.equal(await rows(two, "states", "Delete").count(), 1);
  assert.equal(await go(two, "first/"), 1);
});

test("a tab that has heard nothing from another does not write over its save", async (t) => {
  const one = await visit(t, "first/");
  const deaf = `${NO_LOCAL_STORAGE}
    BroadcastChannel = class { postMessage() {} };
    addEventListener("storage", (event) => event.stopImmediatePropagation());`;
  const two = await secondTab(one, deaf);
  await start(two);
  await start(one);
  await countTo(one, 3);
  await stored(one);
  await pick(two, "save", "a.sav", Buffer.alloc(0x2000, 7));
  await warning(two, "Another tab saved this game too");
  await press(two, "Close");
  await open(one, "first/");
  await start(one);
  await openMenu(one);
  assert.deepEqual(await listedCounts(one), [3, 7]);
});
