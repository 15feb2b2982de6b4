// What particular editors need, and the files in `editors/` and the templates' `.vscode/`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";

import type { DebugProtocol as Dap } from "@vscode/debugprotocol";

import { banks, Editor, NESRUN, scroller } from "./editor.ts";

const game = banks();
const extension = join(import.meta.dirname, "../../../editors/vscode");

test("Helix gets no body for a step, an error's text, and the default filters", async (t) => {
  const editor = await Editor.open(t, game);
  await editor.runTo("jsr first");
  for (const command of ["stepIn", "next", "stepOut", "pause"]) await editor.go(command);
  await assert.rejects(editor.evaluate("lapz"));
  for (const command of ["configurationDone", "stepIn", "next", "stepOut", "pause"]) {
    assert.ok(!("body" in editor.lastReply(command)), command);
  }
  const refusal: Dap.ErrorResponse = editor.lastReply("evaluate");
  assert.match(refusal.body.error?.format ?? "", /did you mean `laps`/);

  await editor.evaluate("crash = $80");
  assert.equal((await editor.go("continue")).reason, "exception");
});

test("there are two exception filters, and a condition chooses kinds", async (t) => {
  const editor = await Editor.open(t, game);
  const { body }: Dap.InitializeResponse = editor.lastReply("initialize");
  assert.deepEqual(
    body?.exceptionBreakpointFilters?.map((filter) => [filter.filter, filter.default]),
    [
      ["crashes", true],
      ["findings", false],
    ],
  );
  const choose = async (condition: string): Promise<Dap.Breakpoint | undefined> => {
    const filterOptions = [{ filterId: "findings", condition }];
    const reply = await editor.setExceptionBreakpointsRequest({ filters: [], filterOptions });
    return reply.body?.breakpoints?.[0];
  };
  assert.match((await choose("open-buss"))?.message ?? "", /open-buss/);
  assert.equal((await choose("open-bus, jam"))?.verified, true);
  await editor.runTo("inc laps");
  await editor.evaluate("crash = $80");
  assert.match((await editor.go("continue")).text ?? "", /^jam/);
});

test("an editor that asks for URIs can send them, and gets them", async (t) => {
  const editor = await Editor.open(t, game, {}, { pathFormat: "uri" });
  const path = pathToFileURL(game.source).href;
  assert.match(path, /%20/);
  const breakpoints = [{ line: editor.lineOf("inc laps") }];
  await editor.setBreakpointsRequest({ source: { path }, breakpoints });
  await editor.go("continue");
  assert.equal((await editor.frames())[0]?.source?.path, path);
});

test("F5 in VS Code debugs the open folder when there is no launch.json", () => {
  type Resolve = (folder: object | undefined, configuration: object) => object | undefined;
  let resolve: Resolve = () => undefined;
  const debug = {
    registerDebugAdapterDescriptorFactory: () => {},
    registerDebugConfigurationProvider: (
      _type: string,
      provider: { resolveDebugConfiguration: Resolve },
    ) => (resolve = provider.resolveDebugConfiguration),
  };
  const manifest = JSON.parse(readFileSync(join(extension, "package.json"), "utf8")) as object;
  const exports = { activate: (context: object): unknown => context };
  const require = (name: string): object => (name === "vscode" ? { debug } : manifest);
  runInNewContext(readFileSync(join(extension, "extension.js"), "utf8"), { exports, require });
  exports.activate({ subscriptions: [] });

  assert.deepEqual(
    { ...resolve({}, { noDebug: true }) },
    {
      name: "Debug the game",
      type: "nestegg",
      request: "launch",
      program: "${workspaceFolder}",
      noDebug: true,
    },
  );
  const own = { type: "nestegg", request: "launch", program: "game.nes" };
  assert.deepEqual({ ...resolve({}, own) }, own);
});

interface Pattern {
  regexp: string;
  file?: number;
  line?: number;
  message?: number;
}
interface Task {
  command: string;
  problemMatcher: { pattern: Pattern | Pattern[] }[];
}

/** The problems that VS Code would list for a task's output, as `file:line: message`. */
function problems(task: Task, output: string): string[] {
  const lines = output.split("\n");
  return lines.flatMap((_, start) =>
    task.problemMatcher.flatMap(({ pattern }) => {
      const found: Record<string, string | undefined> = {};
      for (const [index, part] of [pattern].flat().entries()) {
        const match = new RegExp(part.regexp).exec(lines[start + index] ?? "");
        if (!match) return [];
        for (const key of ["file", "line", "message"] as const) {
          if (part[key]) found[key] = match[part[key]];
        }
      }
      return [`${found.file}:${found.line}: ${found.message}`];
    }),
  );
}

test("the template's task uses the `nestegg.nesrun` setting, and lists every tool's errors", () => {
  const { program } = scroller();
  const file = readFileSync(join(program, ".vscode/tasks.json"), "utf8");
  const [task] = (JSON.parse(file) as { tasks: [Task] }).tasks;
  assert.equal(task.command, "${config:nestegg.nesrun}");
  const faults: [string, string, RegExp][] = [
    ["more.c", "\nint a = b;", /^more\.c:2: Undefined/],
    ["more.s", "\n\nlda nope", /^more\.s:3: Symbol 'nope'/],
    ["more.c", "void nope(void);\nvoid f(void) { nope(); }", /^more\.c:2: Unresolved.*nope/],
    ["more.s", '.import _main\n.assert _main = 0, lderror, "no"', /^more\.s:2: no$/],
    ["more.c", "char big[2000];", /^build\/.*\.cfg:\d+: .*overflows/],
    ["nestegg.toml", "\nmaper = 1", /^nestegg\.toml:2: unknown field/],
  ];
  for (const [name, text, expected] of faults) {
    writeFileSync(join(program, name), text);
    const { stderr } = spawnSync(NESRUN, ["build"], { cwd: program, encoding: "utf8" });
    assert.match(problems(task, stderr)[0] ?? stderr, expected);
    rmSync(join(program, name));
  }
});
