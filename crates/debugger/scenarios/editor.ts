// A scripted editor, and the games that it debugs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestContext } from "node:test";

import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol as Dap } from "@vscode/debugprotocol";

import { faultIn } from "./schema.ts";

const target = process.env.CARGO_TARGET_DIR ?? "../../../target";
export const NESRUN = resolve(process.env.NESRUN ?? join(target, "debug/nesrun"));
export const scratch = realpathSync(mkdtempSync(join(tmpdir(), "nestegg ")));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export interface Game {
  program: string;
  source: string;
}

function newFolder(name: string): string {
  return join(mkdtempSync(join(scratch, "game ")), name);
}

function copy(name: string): string {
  const folder = newFolder(name);
  cpSync(join(import.meta.dirname, "games", name), folder, { recursive: true });
  return folder;
}

/** A project's folder, which the adapter has to build. */
export function coins(): Game {
  const program = copy("coins");
  return { program, source: join(program, "coins.c") };
}

export function branches(): Game {
  const program = copy("branches");
  return { program, source: join(program, "branches.c") };
}

export function scroller(): Game {
  const program = newFolder("scroller");
  execFileSync(NESRUN, ["new", program, "--template", "scroller"], { stdio: "ignore" });
  return { program, source: join(program, "game.c") };
}

export function banks(): Game {
  const cwd = copy("banks");
  execFileSync("ca65", ["-g", "banks.s"], { cwd });
  execFileSync("ld65", "-C banks.cfg --dbgfile banks.dbg -o banks.nes banks.o".split(" "), { cwd });
  return { program: join(cwd, "banks.nes"), source: join(cwd, "banks.s") };
}

type Stop = Dap.StoppedEvent["body"];
type Wanted = Omit<Dap.SourceBreakpoint, "line">;

/** Each test that uses one also checks every message from the adapter against the schema. */
export class Editor extends DebugClient {
  output = "";
  lines: string[];
  private readonly replies = new Map<string, Dap.Response>();
  private readonly faults: string[] = [];

  constructor(readonly game: Game) {
    const env = { ...process.env, SDL_VIDEODRIVER: "dummy", SDL_AUDIODRIVER: "dummy" };
    super(NESRUN, "debug", "nestegg", { env: { ...env, XDG_CONFIG_HOME: scratch } }, true);
    this.defaultTimeout = 60_000;
    this.lines = readFileSync(game.source, "utf8").split("\n");
    this.on("output", (event: Dap.OutputEvent) => (this.output += event.body.output));

    // `DebugClient` hands on neither failed replies nor unknown events, but all pass through here.
    const client = this as unknown as { dispatch: (text: string) => void };
    const dispatch = client.dispatch.bind(this);
    client.dispatch = (text): void => {
      const message = JSON.parse(text) as Dap.Response | Dap.Event;
      const fault = faultIn(message);
      if (fault) this.faults.push(fault);
      if ("command" in message) this.replies.set(message.command, message);
      dispatch(text);
    };
  }

  lastReply<Reply extends Dap.Response>(command: string): Reply {
    assert.ok(this.replies.has(command), command);
    return this.replies.get(command) as Reply;
  }

  static async connect(context: TestContext, game: Game): Promise<Editor> {
    const editor = new Editor(game);
    await editor.start();
    context.after(async () => {
      await editor.stop();
      assert.deepEqual(editor.faults, []);
    });
    return editor;
  }

  /** An editor whose game is stopped at its first instruction. */
  static async open(
    context: TestContext,
    game: Game,
    options: object = {},
    client: object = {},
  ): Promise<Editor> {
    const editor = await Editor.connect(context, game);
    const initialized = new Promise((done) => editor.once("initialized", done));
    await editor.initializeRequest({ adapterID: "nestegg", ...client });
    const launch = { program: game.program, headless: true, stopOnEntry: true, ...options };
    await editor.send("launch", launch);
    await initialized;
    assert.equal((await editor.go("configurationDone")).reason, "entry");
    return editor;
  }

  /** Sends a request, and waits for the game to stop. */
  async go(command: string, args: object = {}): Promise<Stop> {
    const [stopped] = await Promise.all([
      this.waitForEvent("stopped"),
      this.send(command, { threadId: 1, ...args }),
    ]);
    return (stopped as Dap.StoppedEvent).body;
  }

  /** The text of the line that each of these requests stops on. */
  async walk(...commands: string[]): Promise<(string | undefined)[]> {
    const lines = [];
    for (const command of commands) {
      await this.go(command);
      lines.push(await this.line());
    }
    return lines;
  }

  lineOf(text: string): number {
    const index = this.lines.findIndex((line) => line.trim() === text);
    assert.notEqual(index, -1, text);
    return index + 1;
  }

  /** Replaces the source's breakpoints with one on this line, or with none. */
  async breakOn(text?: string, wanted: Wanted = {}): Promise<Dap.Breakpoint | undefined> {
    const breakpoints = text === undefined ? [] : [{ line: this.lineOf(text), ...wanted }];
    const source = { path: this.game.source };
    return (await this.setBreakpointsRequest({ source, breakpoints })).body.breakpoints[0];
  }

  async runTo(text: string, wanted: Wanted = {}): Promise<void> {
    assert.equal((await this.breakOn(text, wanted))?.verified, true);
    assert.equal((await this.go("continue")).reason, "breakpoint");
    assert.equal(await this.line(), text);
    await this.breakOn();
  }

  async watch(name: string, wanted: Partial<Dap.DataBreakpoint> = {}): Promise<void> {
    const { dataId } = (await this.dataBreakpointInfoRequest({ name })).body;
    assert.ok(dataId);
    const { body } = await this.setDataBreakpointsRequest({ breakpoints: [{ dataId, ...wanted }] });
    assert.equal(body.breakpoints[0]?.verified, true);
  }

  async frames(): Promise<Dap.StackFrame[]> {
    return (await this.stackTraceRequest({ threadId: 1 })).body.stackFrames;
  }

  async names(): Promise<string[]> {
    return (await this.frames()).map((frame) => frame.name);
  }

  /** The text of the innermost frame's line, if that is in the game's own source. */
  async line(): Promise<string | undefined> {
    const [frame] = await this.frames();
    return frame?.source?.path === this.game.source
      ? this.lines[frame.line - 1]?.trim()
      : undefined;
  }

  async evaluate(expression: string, frameId?: number): Promise<string> {
    return (await this.evaluateRequest({ expression, frameId, context: "repl" })).body.result;
  }

  async number(expression: string, frameId?: number): Promise<number> {
    return parseInt(await this.evaluate(expression, frameId));
  }

  /** The reference of a scope of the innermost frame, or of a variable somewhere inside it. */
  async reference(scope: string, ...path: string[]): Promise<number> {
    const { scopes } = (await this.scopesRequest({ frameId: 1 })).body;
    let found: Dap.Scope | Dap.Variable | undefined = scopes.find((it) => it.name === scope);
    for (const name of path) {
      const variablesReference: number = found?.variablesReference ?? 0;
      const { variables } = (await this.variablesRequest({ variablesReference })).body;
      found = variables.find((it) => it.name === name);
    }
    assert.ok(found);
    return found.variablesReference;
  }

  async values(scope: string, ...path: string[]): Promise<Record<string, number>> {
    const variablesReference = await this.reference(scope, ...path);
    const { variables } = (await this.variablesRequest({ variablesReference })).body;
    return Object.fromEntries(variables.map((it) => [it.name, parseInt(it.value)]));
  }
}
