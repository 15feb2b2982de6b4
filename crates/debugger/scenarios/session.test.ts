import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";

import type { DebugProtocol as Dap } from "@vscode/debugprotocol";

import { banks, Editor, NESRUN } from "./editor.ts";
import { faultIn } from "./schema.ts";

const game = banks();

function message(command: string, args: object = {}): string {
  const body = JSON.stringify({ seq: 1, type: "request", command, arguments: args });
  return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

const start =
  message("initialize") +
  message("launch", { program: game.program, headless: true }) +
  message("configurationDone");

test("a bad request is refused, and the session goes on", async (t) => {
  const editor = await Editor.connect(t, game);
  await assert.rejects(editor.stackTraceRequest({ threadId: 1 }), /no game/);
  await assert.rejects(editor.launch({}), /program/);
  await assert.rejects(editor.launch({ program: "nowhere.nes" }), /nowhere\.nes/);
  const launch = { program: game.program, headless: true };
  await assert.rejects(editor.launch({ ...launch, args: ["--help"] }), /--help/);
  await editor.launch({ ...launch, args: ["--ram-fill", "ff"] });
  assert.equal(await editor.number("laps"), 255);
  await assert.rejects(editor.send("restartFrame", { frameId: 1 }), /not supported/);
  await assert.rejects(editor.scopesRequest({ frameId: 99 }), /gone/);
  await assert.rejects(editor.variablesRequest({ variablesReference: 0 }));
  await assert.rejects(editor.send("readMemory", { memoryReference: "0", count: -1 }));
  assert.equal((await editor.threadsRequest()).body.threads.length, 1);
});

test("a malformed or oversized message ends it with one line", () => {
  for (const bad of [
    "hello\n",
    "Content-Length: many\r\n\r\n",
    "Content-Length: 99999999999\r\n\r\n",
    "Content-Length: 3\r\n\r\n{]}",
    "Content-Length: 2\r\n\r\n{}",
    `Content-Length: 9999\r\n\r\n${"[".repeat(9999)}`,
    "x:".repeat(9999),
  ]) {
    const { status, stderr } = spawnSync(NESRUN, ["debug"], { input: start + bad });
    assert.equal(status, 1, bad);
    assert.match(String(stderr), /^nesrun: .*\n$/);
  }
});

test("the end of its input ends it, and its output is nothing but messages", () => {
  for (const end of ["", "Content-Length: 50\r\n\r\n{"]) {
    const { status, stdout, stderr } = spawnSync(NESRUN, ["debug"], { input: start + end });
    assert.deepEqual([status, String(stderr)], [0, ""]);
    assert.match(String(stdout), /^(Content-Length: \d+\r\n\r\n\{.*\}){4}$/);
    for (const text of String(stdout)
      .split(/Content-Length: \d+/)
      .slice(1)) {
      assert.equal(faultIn(JSON.parse(text) as Dap.Event), undefined);
    }
  }
});

test("a closed output, or `disconnect`, ends it while its input is open", async () => {
  for (const closes of [true, false]) {
    const adapter = spawn(NESRUN, ["debug"]);
    if (closes) adapter.stdout.destroy();
    adapter.stdin.write(closes ? start : start + message("disconnect"));
    assert.deepEqual(await once(adapter, "exit"), [0, null]);
  }
});

test("the check against the schema finds a bad message", () => {
  const reply = { seq: 1, type: "response", request_seq: 1, command: "next", success: false };
  assert.match(faultIn(reply) ?? "", /body/);
  const event = { seq: 1, type: "event", event: "stopped", body: {} };
  assert.match(faultIn(event) ?? "", /reason/);
});

test("pausing a stopped game keeps the references to variables", async (t) => {
  const editor = await Editor.open(t, game);
  const variablesReference = await editor.reference("Registers");
  await editor.go("pause");
  assert.ok((await editor.variablesRequest({ variablesReference })).body.variables.length > 0);
});

test("setting the program counter makes the editor read the stack again", async (t) => {
  const editor = await Editor.open(t, game, {}, { supportsInvalidatedEvent: true });
  await editor.runTo("jsr first");
  const areasAfter = async (change: string): Promise<unknown> => {
    const [event] = await Promise.all([
      editor.waitForEvent("invalidated"),
      editor.evaluate(change),
    ]);
    return (event as Dap.InvalidatedEvent).body.areas;
  };
  assert.deepEqual(await areasAfter("laps = 1"), ["variables"]);
  assert.deepEqual(await areasAfter("cpu.pc = cpu.pc + 3"), ["stacks", "variables"]);
  assert.equal(await editor.line(), "lda #1");
});
