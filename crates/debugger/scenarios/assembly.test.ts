import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";

import type { DebugProtocol as Dap } from "@vscode/debugprotocol";

import { banks, Editor } from "./editor.ts";

const game = banks();

async function read(editor: Editor, memoryReference: string, count: number): Promise<number[]> {
  const range = { memoryReference, count };
  const response: Dap.ReadMemoryResponse = await editor.send("readMemory", range);
  return [...Buffer.from(response.body?.data ?? "", "base64")];
}

test("a breakpoint on the first instruction is hit", async (t) => {
  const editor = await Editor.connect(t, game);
  const location = { path: game.source, line: editor.lineOf("ldx #$FF") };
  await editor.hitBreakpoint({ program: game.program, headless: true }, location);
  await assert.rejects(editor.stepOutRequest({ threadId: 1 }), /cannot return/);
});

test("breakpoints and addresses keep to their bank", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo("ldx #$22", { hitCondition: "3" });
  assert.deepEqual([await editor.number("cpu.pc"), await editor.number("laps")], [0x8000, 2]);
  const instructionReference = (await editor.frames())[0]?.instructionPointerReference ?? "";

  await editor.runTo("lda #$11");
  assert.deepEqual(await read(editor, instructionReference, 2), [0xa2, 0x22]);
  assert.deepEqual(await read(editor, "0x8000", 2), [0xa9, 0x11]);
  const breakpoints = [{ instructionReference, offset: 2 }];
  await editor.send("setInstructionBreakpoints", { breakpoints });
  const lines = await editor.walk("continue", "continue", "reverseContinue");
  assert.deepEqual(lines, ["stx mark", "stx mark", "stx mark"]);
  assert.equal(await editor.number("laps"), 3);

  await editor.send("setInstructionBreakpoints", { breakpoints: [] });
  await editor.setFunctionBreakpointsRequest({ breakpoints: [{ name: "$8000" }] });
  assert.deepEqual(await editor.walk("continue", "continue"), ["lda #$11", "ldx #$22"]);
});

test("the call stack goes through an NMI in an IRQ", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo(":   cmp nmis ; until the NMI");
  await editor.runTo("inc nmis");
  assert.deepEqual(await editor.names(), ["nmi [NMI]", "irq [IRQ]", "wait_for_irq", "reset"]);
  await editor.go("stepOut");
  assert.equal((await editor.names())[0], "irq [IRQ]");
  await editor.go("stepOut");
  await editor.go("stepOut");
  assert.equal(await editor.line(), "jmp loop");
  const lines = await editor.walk("stepBack", "next", "next");
  assert.deepEqual(lines, ["jsr wait_for_irq", "jmp loop", "lda #0"]);
});

test("stepping by instruction", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo("jsr first");
  const lines = [];
  for (const command of ["next", "stepBack", "stepBack", "stepBack", "stepBack", "stepIn"]) {
    await editor.go(command, { granularity: "instruction" });
    lines.push(await editor.line());
  }
  assert.deepEqual(lines, ["lda #1", "rts", "sta mark", "lda #$11", "jsr first", "lda #$11"]);
});

test("disassembly has names and lines, before an address too", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo("jsr second");
  const memoryReference = (await editor.frames())[0]?.instructionPointerReference ?? "";
  const around = { memoryReference, instructionOffset: -2, instructionCount: 4 };
  const found = (await editor.disassembleRequest(around)).body?.instructions ?? [];
  assert.deepEqual(
    found.map((it) => it.instruction),
    ["LDA #$01", "STA $C001 ; banks+1", "JSR $8000 ; second", "INC $02 ; laps"],
  );
  assert.deepEqual(
    [found[2]?.address, found[2]?.line],
    [memoryReference, editor.lineOf("jsr second")],
  );
  for (const memoryReference of ["0x0000", "0xFFFF"]) {
    const edge = { memoryReference, instructionOffset: -50, instructionCount: 100 };
    assert.equal((await editor.disassembleRequest(edge)).body?.instructions.length, 100);
  }
});

test("memory is written wholly or not at all", async (t) => {
  const editor = await Editor.open(t, game);
  const data = Buffer.from([1, 2]).toString("base64");
  await editor.send("writeMemory", { memoryReference: "0x0300", offset: 1, data });
  assert.deepEqual(await read(editor, "0x0300", 3), [0, 1, 2]);
  await assert.rejects(editor.send("writeMemory", { memoryReference: "0x1FFF", data }), /not RAM/);
  assert.deepEqual(await read(editor, "0x07FF", 1), [0]);
  assert.equal((await read(editor, "0xFFFE", 1e12)).length, 2);
});

test("with `allowPartial`, a write goes as far as there is RAM", async (t) => {
  const editor = await Editor.open(t, game);
  const data = Buffer.from([1, 2]).toString("base64");
  for (const [offset, bytesWritten] of [
    [0, 2],
    [1, 1],
    [2, 0],
  ]) {
    const write = { memoryReference: "0x1FFE", offset, data, allowPartial: true };
    assert.deepEqual((await editor.send("writeMemory", write)).body, { offset, bytesWritten });
  }
  assert.deepEqual(await read(editor, "0x07FE", 2), [1, 1]);
});

test("a finding stops the game in both directions, and a change can avert it", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.setExceptionBreakpointsRequest({ filters: ["jam"] });
  await editor.runTo("inc laps", { hitCondition: "30" });
  await editor.evaluate("crash = $80");
  assert.equal((await editor.go("continue")).reason, "exception");
  assert.equal((await editor.exceptionInfoRequest({ threadId: 1 })).body.exceptionId, "jam");
  await editor.go("next");
  assert.equal((await editor.go("reverseContinue")).reason, "exception");

  await editor.breakOn("bit crash");
  await editor.go("reverseContinue");
  assert.equal((await editor.go("continue")).reason, "exception");
  await editor.go("reverseContinue");
  await editor.evaluate("crash = 0");
  assert.equal((await editor.go("continue")).reason, "breakpoint");
  assert.equal(await editor.number("laps"), 31);
});

test("a game in a window pauses, and its saved game is read but never written", async (t) => {
  const savedGame = game.program.replace(/nes$/, "sav");
  const saved = Buffer.alloc(0x2000, 40);
  writeFileSync(savedGame, saved);
  const files = readdirSync(dirname(savedGame));
  const editor = await Editor.open(t, game, { headless: false, savedGame });
  await editor.runTo("bit crash", { hitCondition: "5" });
  assert.equal(await editor.number("[$6000]"), 45);
  await editor.continueRequest({ threadId: 1 });
  assert.equal((await editor.go("pause")).reason, "pause");
  await Promise.all([editor.waitForEvent("terminated"), editor.terminateRequest()]);
  assert.deepEqual([readFileSync(savedGame), readdirSync(dirname(savedGame))], [saved, files]);
});
