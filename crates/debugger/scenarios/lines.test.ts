// The debugger's idea of when a line runs, against a copy of the game in which each line counts itself.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test, type TestContext } from "node:test";

import type { DebugProtocol as Dap } from "@vscode/debugprotocol";

import { branches, Editor, type Game, NESRUN, scratch, scroller } from "./editor.ts";

type Counts = Record<string, number>;

const COUNT = "++runs[__LINE__]";

/** How to make each kind of line count itself. The first pattern that matches is used. */
const COUNTERS: [RegExp, string][] = [
  [/^(?:static |register |unsigned |int |\/\*)/, "$&"],
  [/^(?:for|while) \(.*;$/, `{ ${COUNT}; $& }`],
  [/^(for \([^;]*;) (.+?;)/, `$1 ${COUNT}, $2`],
  [/^(?:\} )?(?:else )?(?:if|while|switch) \(/, `$&${COUNT}, `],
  [/^(else|case \w+:) (.*;)$/, `$1 { ${COUNT}; $2 }`],
  [/^&&/, `&& (${COUNT}, 1) &&`],
  [/^\|\|/, `|| (${COUNT}, 0) ||`],
  [/^([?:]) ([^;]*)/, `$1 (${COUNT}, $2)`],
  [/^[\w+-].*;$/, `{ ${COUNT}; $& }`],
];

function withCounter(line: string, above: string): string {
  if (!line.startsWith(" ")) return line;
  if (above.endsWith("&&")) return `(${COUNT}, 1) && ${line}`;
  if (above.endsWith("||")) return `(${COUNT}, 0) || ${line}`;
  const code = line.replace(/\/\*.*\*\//, "").trim();
  const counter = COUNTERS.find(([pattern]) => pattern.test(code));
  return counter ? code.replace(...counter) : line;
}

/** Names a line by its number and text, so that a failure can be read. */
function nameOf(editor: Editor, line: number): string {
  return `${line}: ${editor.lines[line - 1]?.trim()}`;
}

/** How often each line that can count itself has run, by the time that `last` is reached. */
async function trueCounts(t: TestContext, game: Game, last: string, options = {}): Promise<Counts> {
  const program = `${game.program} counted`;
  const source = join(program, basename(game.source));
  cpSync(game.program, program, { recursive: true });
  const plain = readFileSync(game.source, "utf8").split("\n");
  const counted = plain.map((line, index) => withCounter(line, plain[index - 1] ?? ""));
  writeFileSync(source, `unsigned runs[${plain.length}]; ${counted.join("\n")}`);

  const editor = await Editor.open(t, { program, source }, options);
  editor.lines = plain;
  await editor.runTo(last);
  const counts: Counts = {};
  for (const [index, line] of counted.entries()) {
    if (line.includes(COUNT) && plain[index]?.trim() !== last) {
      counts[nameOf(editor, index + 1)] = await editor.number(`runs[${index + 1}]`);
    }
  }
  return counts;
}

/** The lines whose breakpoints are moved to another. */
async function linesWithNoCode(editor: Editor, counts: Counts): Promise<string[]> {
  const set = await breakOnAll(editor, counts, [], false);
  await editor.breakOn();
  return Object.keys(counts).filter((name, index) => set[index]?.line !== parseInt(name));
}

async function breakOnAll(
  editor: Editor,
  counts: Counts,
  skipped: string[],
  log: boolean,
): Promise<Dap.Breakpoint[]> {
  const names = Object.keys(counts).filter((name) => !skipped.includes(name));
  const lines = names.map((name) => parseInt(name));
  const breakpoints = lines.map((line) => ({ line, logMessage: log ? `${line}` : undefined }));
  const source = { path: editor.game.source };
  return (await editor.setBreakpointsRequest({ source, breakpoints })).body.breakpoints;
}

/** Fails with each line that was not seen as often as it ran, and both numbers. */
function assertSeen(editor: Editor, seen: number[], counts: Counts, skipped: string[]): void {
  const tally: Counts = {};
  for (const name of seen.map((line) => nameOf(editor, line))) tally[name] = (tally[name] ?? 0) + 1;
  const wrong = Object.entries(counts)
    .filter(([name, runs]) => (tally[name] ?? 0) !== runs && !skipped.includes(name))
    .map(([name, runs]) => `${name} ran ${runs} times, seen ${tally[name] ?? 0}`);
  assert.deepEqual(wrong, []);
}

/** Returns the lines with no code. */
async function checkLogs(
  t: TestContext,
  game: Game,
  last: string,
  options = {},
): Promise<string[]> {
  const counts = await trueCounts(t, game, last, options);
  const editor = await Editor.open(t, game, options);
  const moved = await linesWithNoCode(editor, counts);
  await breakOnAll(editor, counts, moved, true);
  const name = `${basename(game.source)}:${editor.lineOf(last)}`;
  await editor.setFunctionBreakpointsRequest({ breakpoints: [{ name }] });
  editor.output = "";
  await editor.go("continue");
  const seen = editor.output.trim().split("\n").map(Number);
  t.diagnostic(`${Object.keys(counts).length} lines ran ${seen.length} times`);
  assertSeen(editor, seen, counts, moved);
  return moved;
}

async function lineNumber(editor: Editor): Promise<number> {
  return (await editor.frames())[0]?.line ?? 0;
}

const game = branches();
const END = "done = 1;";

test("a breakpoint is hit as often as its line runs", async (t) => {
  // Nothing is left of the last `break` of a `switch`, or of a case that only jumps into another.
  assert.deepEqual(await checkLogs(t, game, END), ["85: break;", "151: case 1: two(1); break;"]);
});

test("so it is in the scroller, from its title to its end", async (t) => {
  const game = scroller();
  const last = readFileSync(game.source, "utf8").match(/ne_game_won = 1;.*/)?.[0] ?? "";
  const input = join(game.program, "tests/win.in");
  assert.deepEqual(await checkLogs(t, game, last, { input }), []);
});

test("stepping in, and running backwards, stop on a line as often as it runs", async (t) => {
  const counts = await trueCounts(t, game, END);
  const editor = await Editor.open(t, game);
  await editor.runTo("for (n = 0; n < 12; ++n) {");
  const forwards = [await lineNumber(editor)];
  while (forwards.at(-1) !== editor.lineOf(END)) {
    await editor.go("stepIn");
    forwards.push(await lineNumber(editor));
  }
  const moved = await linesWithNoCode(editor, counts);
  assertSeen(editor, forwards, counts, moved);

  await breakOnAll(editor, counts, moved, false);
  const backwards = [];
  while ((await editor.go("reverseContinue")).reason === "breakpoint") {
    backwards.push(await lineNumber(editor));
  }
  const counted = forwards.filter((line) => nameOf(editor, line) in counts);
  assert.deepEqual(backwards.reverse(), counted);
});

test("stepping back through a function visits the lines of stepping over it", async (t) => {
  const editor = await Editor.open(t, game);
  const calls = ["if_else();", "shared_stores();", "shared_lines();", "loops();", "operators();"];
  for (const condition of ["n == 2", "n == 5"]) {
    for (const call of [...calls, "switches();"]) {
      await editor.runTo(call, { condition });
      await editor.go("stepIn");
      const forwards = [];
      while ((await editor.names())[0] !== "main") {
        forwards.push(await lineNumber(editor));
        await editor.go("next");
      }
      await editor.walk("stepBack", "stepIn", ...forwards.slice(1).map(() => "next"));
      const backwards = [await lineNumber(editor)];
      while (backwards.length < forwards.length) {
        await editor.go("stepBack");
        backwards.push(await lineNumber(editor));
      }
      assert.deepEqual(backwards.reverse(), forwards, call);
    }
  }
});

test("a test file's `until` agrees about when a line runs", () => {
  const lines = readFileSync(game.source, "utf8").split("\n");
  const runs = {
    "else two(3);": [0, 2, 4],
    "wide = wide + x / 2 + y;": [0, 1, 2],
    "else x = 2;": [0, 2, 4],
  };
  const cases = Object.entries(runs).map(([text, turns]) => {
    const until = `{ until = "branches.c:${lines.findIndex((line) => line.trim() === text) + 1}" }`;
    const steps = turns.map((n) => `${until}, { expect = { n = ${n} } }`);
    return `[[case]]\nname = "${text}"\nsteps = [${steps.join(", ")}]\n`;
  });
  const file = join(scratch, "until.toml");
  const rom = JSON.stringify(join(game.program, "build/branches.nes"));
  writeFileSync(file, `rom = ${rom}\n${cases.join("")}`);
  const { status, stdout, stderr } = spawnSync(NESRUN, ["test", file], { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
});
