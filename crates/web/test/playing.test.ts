import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import { Button } from "../ts/console.js";
import { ROOT, builtIn, frame, frames, peek, press, untilRam } from "./browser.js";
import { PAD, clock, counter } from "./counter.js";
import { PHONE, fingers } from "./devices.js";
import { exportTo, visit } from "./site.js";

/** The built-in games' flag for a win, and the left edge of the mole in `rooms`. */
const WON = 0x07ff;
const MOLE_X = 0x08;

exportTo("counter", counter(), "Counter");
exportTo("pal", counter(), "Counter", { name: "counter (Europe).nes" });

for (const game of ["eggs", "maze", "rooms", "jump"]) {
  test(`${game} is won by its script, with the native build's RAM`, async (t) => {
    const path = join(ROOT, "homebrew", game, "win.in");
    const script = readFileSync(path, "utf8");
    const length = parseInt(script.trim().split("\n").at(-1)!) + 1;
    const page = await visit(t, "");
    const ram = await page.evaluate(
      async ({ game, script, length, module }) => {
        const { Console } = (await import(module)) as typeof import("../ts/console.js");
        const nes = await Console.open(await (await fetch(`${game}.nes`)).arrayBuffer());
        nes.setScript(script);
        while (nes.frame < length) nes.runFrame();
        return [...nes.ram()];
      },
      { game, script, length, module: "/console.js" },
    );
    const replay = join(
      process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"),
      "debug/examples/replay",
    );
    const native = execFileSync(replay, [builtIn(game), path, String(length)]);
    assert.equal(Buffer.from(ram).toString("hex"), native.toString().trim());
    assert.equal(ram[WON], 1);
  });
}

async function enterMine(page: Page, start: () => Promise<void>): Promise<number> {
  await page.getByRole("link", { name: "Mole Mine" }).click();
  await press(page, "Play");
  await frames(page, 60);
  await start();
  await frames(page, 70);
  return peek(page, MOLE_X);
}

test("keys move the player, and sound comes out after the first gesture and after a move", async (t) => {
  // Listens to whatever is connected to the speakers.
  const before = `
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (to) {
      if (to === this.context.destination) connect.call(this, (window.ear = new AnalyserNode(this.context)));
      return connect.call(this, to);
    };`;
  const page = await visit(t, "", { before });
  assert.equal(await page.evaluate("window.ear"), undefined);
  assert.ok((await enterMine(page, () => page.keyboard.press("Enter"))) > 16);
  await page.keyboard.down("ArrowLeft");
  await untilRam(page, MOLE_X, 16);

  const loudness = `(() => {
    const heard = new Float32Array(2048);
    ear.getFloatTimeDomainData(heard);
    return Math.max(...heard) - Math.min(...heard);
  })()`;
  await page.waitForFunction(`${loudness} > 0.05`);
  await page.evaluate(async () => {
    const player = document.querySelector("nes-player")!;
    player.remove();
    await new Promise((done) => setTimeout(done, 100));
    document.body.append(player);
  });
  await page.waitForFunction("ear.context.state === 'running'");
  await page.locator("#root").press("KeyM");
  await page.waitForFunction(`${loudness} === 0`);
});

test("touches move the player", async (t) => {
  const page = await visit(t, "", PHONE);
  const touch = await fingers(page);
  assert.ok((await enterMine(page, () => touch("Start").then(() => touch()))) > 16);
  await touch("Left");
  await untilRam(page, MOLE_X, 16);
});

test("two thumbs press two buttons, however the phone is held", async (t) => {
  const page = await visit(t, "counter/", PHONE);
  const touch = await fingers(page);
  await press(page, "Play");
  for (const viewport of [
    PHONE.viewport,
    { width: 780, height: 360 },
    { width: 340, height: 300 },
  ]) {
    await page.setViewportSize(viewport);
    assert.ok((await page.locator("#stage").boundingBox())!.width >= 340);
    await touch("Right", "B");
    await untilRam(page, PAD, Button.Right | Button.B);
    await touch();
    await untilRam(page, PAD, 0);
  }
});

test("every key reaches its button, the later of two opposites wins, and none sticks", async (t) => {
  const page = await visit(t, "counter/");
  await press(page, "Play");
  const { A, B, Select, Start, Up, Down, Left, Right } = Button;
  const keys = { KeyX: A, KeyZ: B, ShiftRight: Select, Enter: Start, NumpadEnter: Start };
  for (const [key, button] of Object.entries({ ...keys, ArrowUp: Up, ArrowDown: Down })) {
    await page.keyboard.down(key);
    await untilRam(page, PAD, button);
    await page.keyboard.up(key);
    await untilRam(page, PAD, 0);
  }
  await page.keyboard.down("ArrowLeft");
  await untilRam(page, PAD, Left);
  await page.keyboard.down("ArrowRight");
  await untilRam(page, PAD, Right);
  await page.locator("#root").blur();
  await untilRam(page, PAD, 0);
});

test("the console's rate is kept on any display, locks to one that is near it, and a hidden tab stands still", async (t) => {
  const before = `
    let waiting = [], now = 0;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.refresh = (hertz, seconds) => {
      for (let n = 0; n < hertz * seconds; n++) {
        now += 1000 / hertz;
        for (const callback of waiting.splice(0)) callback(now);
      }
    };`;
  for (const [path, rate] of Object.entries({ "counter/": 60.0988, "pal/": 50.007 })) {
    const page = await visit(t, path, { before });
    await page.getByRole("button", { name: "Play" }).press("Enter");
    const framesIn = async (hertz: number, seconds: number): Promise<number> => {
      const first = await frame(page);
      await page.evaluate(`refresh(${hertz}, ${seconds})`);
      return (await frame(page)) - first;
    };
    for (const hertz of [30, 60, 75, 144]) {
      assert.ok(Math.abs((await framesIn(hertz, 3)) - rate * 3) < 1.5, `${path} at ${hertz} Hz`);
    }
    if (path === "counter/") {
      await framesIn(59.94, 10);
      // By the clock, these 1,800 refreshes would have 1,805 frames.
      assert.equal(await framesIn(59.94, 30.02), 1800);
    }
    const setHidden = (value: boolean): Promise<void> =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);
    await setHidden(true);
    assert.equal(await framesIn(60, 10), 0);
    await setHidden(false);
    assert.ok(Math.abs((await framesIn(60, 1)) - rate) < 1.5);
  }
});

test("it pauses and says so, rewinds, and fills the screen", async (t) => {
  const page = await visit(t, "counter/");
  await press(page, "Play");
  await frames(page, 30);
  await page.keyboard.press("KeyP");
  await page.getByRole("button", { name: "Paused" }).waitFor();
  const paused = await frame(page);
  await page.keyboard.press("KeyN");
  assert.equal(await frame(page), paused + 1);
  await page.keyboard.down("Backspace");
  await page.waitForFunction(`document.querySelector("nes-player").console.frame < ${paused - 5}`);
  await press(page, "Full screen");
  await page.waitForFunction("document.fullscreenElement?.localName === 'nes-player'");
});

test("a bad ROM gets a message, and a good one then opens, also from a zip", async (t) => {
  const page = await visit(t, "");
  const pick = (name: string, buffer: Buffer): Promise<void> =>
    page.locator("#pick_game").setInputFiles({ name, buffer, mimeType: "" });
  await pick("<b>notes.nes", Buffer.from("These are not the bytes of a game."));
  await page.getByRole("alert").getByText("Cannot open <b>notes.nes: ").waitFor();
  await pick("two.zip", Buffer.from(zipSync({ "a.nes": counter(), "b.nes": counter() })));
  await page.getByRole("alert").getByText("holds 2 such files").waitFor();
  const damaged = Buffer.from(zipSync({ "a.nes": counter() }, { level: 0 }));
  damaged[1000] = 1;
  await pick("damaged.zip", damaged);
  await page.getByRole("alert").getByText("the zip file is damaged").waitFor();
  const files = {
    "games/Counter (Europe).NES": counter(),
    "._Counter.nes": counter(),
    "Counter.nsf": counter(),
  };
  await pick("counter.zip", Buffer.from(zipSync(files)));
  await press(page, "Play");
  await frames(page, 2);
  assert.equal(await page.getByRole("alert").isVisible(), false);
  assert.equal(await page.evaluate("document.querySelector('nes-player').console.region"), "pal");

  await page.evaluate("document.querySelector('nes-player').setAttribute('src', 'gone.nes')");
  await page.getByRole("alert").getByText("gone.nes: the server answers 404").waitFor();
  await frames(page, 2);
});

test("a console's overclock gives the game more time, and a wrong one is refused", async (t) => {
  const page = await visit(t, "");
  const results = await page.evaluate(
    async ({ rom, module }) => {
      const { Console } = (await import(module)) as typeof import("../ts/console.js");
      const passes = async (overclock: number): Promise<number> => {
        const nes = await Console.open(new Uint8Array(rom), { overclock, noSpriteLimit: true });
        while (nes.frame < 8) nes.runFrame();
        return nes.noSpriteLimit ? nes.ram()[1]! : 0;
      };
      return Promise.all([0, 262, 1001, 0.5].map((lines) => passes(lines).catch(String)));
    },
    { rom: [...clock()], module: "/console.js" },
  );
  const [plain, doubled, ...refusals] = results;
  assert.ok(Math.abs(Number(doubled) / Number(plain) - 2) < 0.15, String(results));
  assert.deepEqual(
    refusals,
    Array(2).fill("Error: the overclock is a whole number from 0 to 1000"),
  );
});

test("the title stays text", async (t) => {
  const title = `</title><i>"Tom's" &amp; {id} $& 卵`;
  exportTo("title", counter(), title);
  const page = await visit(t, "title/");
  assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), title);
  assert.equal(await page.title(), title);
});
