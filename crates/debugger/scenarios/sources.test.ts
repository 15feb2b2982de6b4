// Finding a game's source files, and following them when they are edited.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { banks, coins, Editor, type Game } from "./editor.ts";

test("saving a source in a session keeps breakpoints and frames on their code", async (t) => {
  const editor = await Editor.open(t, coins());
  await editor.runTo("++ticks;");
  editor.lines.splice(editor.lineOf("collect();") - 1, 0, "        lives = 9;");
  editor.lines.splice(editor.lineOf("void remember(unsigned char place) {") - 1, 4);
  editor.lines.unshift("/* one */", "/* two */");
  writeFileSync(editor.game.source, editor.lines.join("\r\n"));

  assert.equal(await editor.line(), "++ticks;");
  for (const text of ["score += sum;", "state = PLAYING;", "ne_frame_wait();"]) {
    assert.equal((await editor.breakOn(text))?.line, editor.lineOf(text));
    await editor.runTo(text);
    assert.equal(await editor.number("score"), text === "score += sum;" ? 0 : 8);
  }
  const added = await editor.breakOn("lives = 9;");
  assert.ok(!added?.verified);
  assert.match(added?.message ?? "", /restart/);
});

/** The assembler runs in `src/`, and the ROM goes in `build/`. `name` is put in the debug file. */
function inFolders(name: string): Game {
  const root = dirname(banks().source);
  const source = join(root, "src/banks.s");
  const cwd = join(root, "build");
  for (const folder of [dirname(source), cwd, join(root, "old")]) mkdirSync(folder);
  renameSync(join(root, "banks.s"), source);
  writeFileSync(join(root, "old/banks.s"), "; another file of that name\n");
  const link = "-C ../banks.cfg --dbgfile banks.dbg -o banks.nes ../banks.o";
  execFileSync("ld65", link.split(" "), { cwd });
  const symbols = readFileSync(join(cwd, "banks.dbg"), "utf8");
  writeFileSync(join(cwd, "banks.dbg"), symbols.replace('"banks.s"', `"${name}"`));
  return { program: join(cwd, "banks.nes"), source };
}

for (const name of ["banks.s", "/home/else/game/src/banks.s", "C:\\Games\\src\\BANKS.S"]) {
  test(`a source in src/ is found when the debug file calls it ${name}`, async (t) => {
    const editor = await Editor.open(t, inFolders(name));
    await editor.runTo("jsr first");
    assert.deepEqual(await editor.walk("stepIn"), ["lda #$11"]);
  });
}
