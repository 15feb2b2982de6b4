import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { coins, Editor, scratch, scroller } from "./editor.ts";

const game = coins();
const input = join(scratch, "press.in");
writeFileSync(input, "60 a\n61 -\n");

test("a project's folder is built, and stops on a line", async (t) => {
  const editor = await Editor.connect(t, game);
  const location = { path: game.source, line: editor.lineOf("++ticks;") };
  await editor.hitBreakpoint({ program: game.program, headless: true }, location);
});

test("a breakpoint moves on to code, or says why it cannot be set", async (t) => {
  const editor = await Editor.open(t, game);
  const moved = await editor.breakOn("void collect(void) {");
  assert.ok(moved?.verified && Number(moved.line) <= editor.lineOf("coins[i].taken = 1;"));
  for (const wanted of [{ condition: "ticks >" }, { hitCondition: "x" }, { logMessage: "{a" }]) {
    const refused = await editor.breakOn("++ticks;", wanted);
    assert.ok(refused?.message && !refused.verified);
  }
  const path = join(scratch, "coins.c");
  cpSync(game.source, path);
  const breakpoints = [{ line: editor.lineOf("++ticks;") }];
  const { body } = await editor.setBreakpointsRequest({ source: { path }, breakpoints });
  assert.match(body.breakpoints[0]?.message ?? "", /was built from/);
});

test("conditions, hit counts and log messages", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo("score += sum;", { condition: "points == 5 && sum > bonus" });
  assert.equal(await editor.number("ticks"), 5);
  await editor.runTo("++ticks;", { hitCondition: "4" });
  assert.equal(await editor.number("ticks"), 8);
  await editor.runTo("++ticks;", { condition: "tiks" });
  assert.match(editor.output, /did you mean `ticks`/);

  editor.output = "";
  const breakpoints = [
    { line: editor.lineOf("coins[i].taken = 1;"), logMessage: "coin {i > 0}", hitCondition: "%2" },
    { line: editor.lineOf("state = PLAYING;") },
  ];
  await editor.setBreakpointsRequest({ source: { path: game.source }, breakpoints });
  await editor.go("continue");
  assert.equal(editor.output, `coin ${await editor.evaluate("1 > 0")}\n`);
});

test("a function breakpoint sees the arguments", async (t) => {
  const editor = await Editor.open(t, game);
  const breakpoints = [{ name: "add", condition: "bonus == 7 && points == 3" }, { name: "ad" }];
  const { body } = await editor.setFunctionBreakpointsRequest({ breakpoints });
  assert.deepEqual(
    body.breakpoints.map((it) => it.verified),
    [true, false],
  );
  assert.equal((await editor.go("continue")).reason, "function breakpoint");
  assert.deepEqual((await editor.names()).slice(0, 3), ["add", "collect", "main"]);
  assert.deepEqual(await editor.values("Locals"), { points: 3, bonus: 7 });
  assert.equal(await editor.number("i", 2), 3);
});

test("stepping by line goes over, in, out and back", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo("add(ticks, 7);");
  await editor.go("stepIn");
  assert.equal((await editor.names())[0], "add");
  await editor.runTo("score += sum;");
  assert.deepEqual(await editor.walk("next", "stepBack", "stepBack"), [
    "return sum;",
    "score += sum;",
    "int sum = points + bonus;",
  ]);
  assert.equal(await editor.number("score"), 0);
  await editor.go("stepOut");
  assert.equal((await editor.names())[0], "collect");
  assert.equal(await editor.number("score"), 8);

  // The wait has an NMI in it.
  await editor.runTo("ne_frame_wait();");
  const frame = await editor.number("ppu.frame");
  const lines = await editor.walk("next", "next", "next", "next");
  assert.ok(lines.every((line) => line !== undefined) && lines.includes("++ticks;"), String(lines));
  assert.equal(await editor.number("ppu.frame"), frame + 1);
  const back = await editor.walk("stepBack", "stepBack", "stepBack", "stepBack");
  assert.deepEqual(back, [...lines.slice(0, 3).reverse(), "ne_frame_wait();"]);
  assert.equal(await editor.number("ppu.frame"), frame);
});

test("variables are shown with their types, and can be set", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo("return sum;", { condition: "ticks == 2" });
  assert.deepEqual(await editor.values("Locals"), { points: 2, bonus: 7, sum: 9 });
  assert.deepEqual(await editor.values("Globals", "coins", "[1]"), { x: 0, taken: 1 });
  assert.match(await editor.evaluate("state"), /^PLAYING/);
  assert.ok("scroll_x" in (await editor.values("PPU")));

  const set = async (variablesReference: number, name: string, value: string): Promise<number> =>
    parseInt((await editor.setVariableRequest({ variablesReference, name, value })).body.value);
  assert.equal(await set(await editor.reference("Globals"), "score", "300 ($11)"), 300);
  assert.equal(await set(await editor.reference("Globals", "coins", "[2]"), "x", "$10"), 16);
  assert.equal(await set(await editor.reference("Locals"), "sum", "bonus * 2"), 14);
  assert.equal(await set(await editor.reference("Registers"), "y", "5"), 5);
  await assert.rejects(set(await editor.reference("Globals"), "lives", "256"), /does not fit/);
  await editor.send("setExpression", { expression: "coins[0].x", value: "2" });
  await editor.evaluate("lives = coins[0].x + coins[2].x");
  await assert.rejects(editor.evaluateRequest({ expression: "lives = 0", context: "hover" }));
  await editor.runTo("return sum;");
  assert.deepEqual([await editor.number("score"), await editor.number("lives")], [310, 18]);
});

test("a watchpoint stops after a write, and going backwards before it", async (t) => {
  const editor = await Editor.open(t, game, { input });
  await editor.runTo("++ticks;");
  await editor.watch("lives");
  const { reason, text } = await editor.go("continue");
  assert.equal(reason, "data breakpoint");
  assert.match(text ?? "", /writes 99 \(\$63\) to \$.... lives/);
  assert.equal(await editor.number("lives"), 99);
  await editor.go("reverseContinue");
  assert.equal(await editor.number("lives"), 3);
  assert.deepEqual(await editor.walk("reverseContinue"), ["lives = 3;"]);

  await editor.watch("score", { accessType: "read", condition: "ticks == 3" });
  await editor.go("continue");
  assert.ok((await editor.names()).includes("add"));
  assert.equal(await editor.number("ticks"), 3);
});

test("who wrote this last, a minute ago?", async (t) => {
  const editor = await Editor.open(t, game, { input });
  await editor.runTo("++ticks;", { condition: "ticks == 3700" });
  await editor.evaluate("watch lives");
  const start = performance.now();
  await editor.go("reverseContinue");
  t.diagnostic(`found in ${Math.round(performance.now() - start)} ms`);
  const frame = (await editor.frames()).find((it) => it.source?.path === game.source);
  assert.equal(frame?.line, editor.lineOf("trail[place] = 99;"));
  assert.equal(await editor.number("place", frame.id), 4);

  await editor.evaluate("unwatch");
  assert.equal(await editor.number("lives"), 3);
  await editor.runTo("++ticks;");
  assert.equal(await editor.number("lives"), 99);
});

test("going backwards keeps to conditions and to changed values, and ends at power-on", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo("++ticks;", { condition: "ticks == 10" });
  await editor.evaluate("ticks = 1000");
  await editor.runTo("++ticks;", { condition: "ticks == 1050" });
  await editor.breakOn("score += sum;", { condition: "points % 1000 == 5" });
  for (const ticks of [1005, 5]) {
    assert.equal((await editor.go("reverseContinue")).reason, "breakpoint");
    assert.equal(await editor.number("ticks"), ticks);
  }
  assert.equal((await editor.go("reverseContinue")).reason, "entry");
  assert.equal(await editor.number("ppu.frame"), 0);
  await editor.go("continue");
  await editor.go("continue");
  assert.equal(await editor.number("ticks"), 1005);
});

for (const fault of ['__asm__("jmp $5000");', '__asm__("lda #$50\\n pha\\n pha\\n rts");']) {
  test(`a wild jump is shown where it is made: ${fault}`, async (t) => {
    const game = coins();
    const source = readFileSync(game.source, "utf8");
    writeFileSync(game.source, source.replace("trail[place] = 99;", fault));
    const editor = await Editor.open(t, game, { input });
    for (const command of ["continue", "reverseContinue"]) {
      assert.match((await editor.go(command)).text ?? "", /^wild-jump/);
      assert.deepEqual((await editor.names()).slice(0, 2), ["remember", "main"]);
      assert.equal(await editor.line(), fault);
      await editor.go("stepIn", { granularity: "instruction" });
      assert.equal(await editor.line(), undefined);
    }
  });
}

test("a thousand function breakpoints take less time than building the game", async (t) => {
  const start = performance.now();
  const editor = await Editor.open(t, scroller());
  const launched = performance.now();
  const breakpoints = Array.from({ length: 1000 }, (_, index) => ({
    name: [`main+${index}`, "move_hero", `game.c:${index % 100}`][index % 3] ?? "",
  }));
  await editor.setFunctionBreakpointsRequest({ breakpoints });
  const elapsed = performance.now() - launched;
  t.diagnostic(`set in ${Math.round(elapsed)} ms`);
  assert.ok(elapsed < launched - start);
});

test("the scroller's variables come first, and its actors and fields have names", async (t) => {
  const editor = await Editor.open(t, scroller());
  assert.ok(
    Object.keys(await editor.values("Globals"))
      .slice(0, 5)
      .includes("hero"),
  );
  assert.ok("kind" in (await editor.values("Globals", "ne_actors", "[7]")));
  const { dataId } = (await editor.dataBreakpointInfoRequest({ name: "ne_actors" })).body;
  const [range] = JSON.parse(dataId ?? "") as [{ start: number; end: number }];
  assert.equal(range.end + 1 - range.start, 8 * (await editor.number("sizeof(hero)")));

  const memoryReference = String(await editor.number("move_hero"));
  const { body } = await editor.disassembleRequest({ memoryReference, instructionCount: 60 });
  assert.ok(body?.instructions.some(({ instruction }) => instruction.endsWith("; hero.x")));
});

test("a struct with an unnamed bit field has its fields", async (t) => {
  const game = coins();
  const source = readFileSync(game.source, "utf8");
  writeFileSync(game.source, `${source}struct { unsigned a : 2, : 3, b : 3; } bits = { 1, 5 };\n`);
  const editor = await Editor.open(t, game);
  await editor.runTo("++ticks;");
  assert.deepEqual(await editor.values("Globals", "bits"), { a: 1, b: 5 });
});
