import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { PACKAGE, builtIn, command, frames, press } from "./browser.js";
import { folder, port, visit } from "./site.js";

const EXPORT = ["export", builtIn("eggs"), "--title", "Eggs"];

function scratch(): string {
  return fs.mkdtempSync(join(folder, "case-"));
}

test("the packed package installs elsewhere, has types, bundles, and exports a zip that plays", async (t) => {
  const cwd = scratch();
  const run = (program: string, ...words: string[]): string =>
    execFileSync(program, words, { cwd, encoding: "utf8" }).trim();
  fs.writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--prefer-offline", `./${run("npm", "pack", "--silent", PACKAGE)}`);

  const use = `import { Button, Console } from "nestegg-web";
    import "nestegg-web/player";
    const nes: Console | undefined = document.querySelector("nes-player")?.console;
    nes?.setButtons(1, Button.A | Button.Start);`;
  fs.writeFileSync(join(cwd, "use.ts"), use);
  run(join(PACKAGE, "node_modules/.bin/tsc"), "--noEmit", "--module", "nodenext", "use.ts");

  run(
    join(PACKAGE, "node_modules/.bin/esbuild"),
    "use.ts",
    "--bundle",
    "--log-level=error",
    "--outfile=bundle.js",
  );
  const html = `<script src="bundle.js"></script><nes-player src="/eggs.nes"></nes-player>`;
  fs.writeFileSync(join(cwd, "index.html"), html);
  const before = `AudioWorkletNode = class extends AudioWorkletNode { made = (window.hasSound = true) }`;
  const bundled = await visit(t, `${basename(cwd)}/`, { before });
  await press(bundled, "Play");
  await bundled.waitForFunction("window.hasSound");
  await frames(bundled, 2);
  await bundled.close();

  run(join(cwd, "node_modules/.bin/nestegg-web"), ...EXPORT);
  fs.mkdirSync(join(folder, "unpacked"));
  for (const [name, file] of Object.entries(unzipSync(fs.readFileSync(join(cwd, "web.zip"))))) {
    assert.deepEqual(Buffer.from(file), fs.readFileSync(join(cwd, "web", name)));
    fs.writeFileSync(join(folder, "unpacked", name), file);
  }
  const page = await visit(t, "unpacked/");
  await press(page, "Play");
  await frames(page, 60);
  const colours = await page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });
  assert.ok(colours > 4, `${colours} colours`);
});

test("a page is under 400 KB gzipped, without its game", (t) => {
  const cwd = scratch();
  command(cwd, ...EXPORT);
  const names = fs.readdirSync(join(cwd, "web")).filter((name) => name !== "game.nes");
  const sizes = names.map((name) => gzipSync(fs.readFileSync(join(cwd, "web", name))).length);
  const size = sizes.reduce((sum, it) => sum + it);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 400_000);
});

test("an earlier export is replaced, through links, and what was added to its folder stays", () => {
  const cwd = scratch();
  fs.symlinkSync("site", join(cwd, "web"));
  fs.symlinkSync("upload.zip", join(cwd, "web.zip"));
  assert.equal(command(cwd, ...EXPORT).status, 0);
  fs.writeFileSync(join(cwd, "site/cover.png"), "mine");
  assert.equal(command(cwd, "export", builtIn("maze"), "--title", "Maze").status, 0);
  assert.deepEqual(fs.readFileSync(join(cwd, "site/game.nes")), fs.readFileSync(builtIn("maze")));
  assert.equal(fs.readFileSync(join(cwd, "site/cover.png"), "utf8"), "mine");
  assert.equal(fs.readlinkSync(join(cwd, "web.zip")), "upload.zip");
});

test("an export keeps the earlier one's id, and two games with one title get different ids", () => {
  const idAfter = (cwd: string, game: string, ...words: string[]): string | undefined => {
    assert.equal(command(cwd, "export", builtIn(game), "--title", ...words).status, 0);
    return /game-id="(.*?)"/.exec(fs.readFileSync(join(cwd, "web/index.html"), "utf8"))?.[1];
  };
  const cwd = scratch();
  const id = idAfter(cwd, "eggs", 'Tom & "Co"');
  assert.equal(idAfter(cwd, "maze", "Tom v1.1"), id);
  fs.rmSync(join(cwd, "web"), { recursive: true });
  assert.equal(idAfter(cwd, "jump", "Tom v1.2"), id, "the zip has it too");
  assert.equal(idAfter(cwd, "jump", "Tom v1.2", "--id", "other"), "other");
  assert.notEqual(idAfter(scratch(), "maze", 'Tom & "Co"'), id);
});

test("any other folder or zip needs --force", () => {
  const earlier = scratch();
  command(earlier, ...EXPORT);
  const ours = unzipSync(fs.readFileSync(join(earlier, "web.zip")));
  const mine = Buffer.from("mine");
  const cases: [string, Uint8Array][] = [
    ["web/index.html", mine],
    ["web/player.js", mine],
    ["web.zip", mine],
    ["web.zip", zipSync({ "index.html": mine })],
    ["web.zip", zipSync({ ...ours, "manual.txt": mine })],
  ];
  for (const [name, file] of cases) {
    const cwd = scratch();
    fs.mkdirSync(join(cwd, "web"));
    fs.writeFileSync(join(cwd, name), file);
    const before = fs.readdirSync(cwd, { recursive: true });
    const { status, stderr } = command(cwd, ...EXPORT);
    assert.deepEqual([status, stderr.includes("is not an earlier export")], [1, true], name);
    assert.deepEqual(fs.readdirSync(cwd, { recursive: true }), before);
    assert.deepEqual(fs.readFileSync(join(cwd, name)), Buffer.from(file));
    assert.equal(command(cwd, ...EXPORT, "--force").status, 0);
  }
});

test("the game is never written over, and a bad one writes nothing", () => {
  const cwd = scratch();
  fs.writeFileSync(join(cwd, "web.zip"), fs.readFileSync(builtIn("eggs")));
  fs.writeFileSync(join(cwd, "notes.nes"), "These are not the bytes of a game.");
  const refusals = { "web.zip": /is the game/, "notes.nes": /notes\.nes: /, gone: /no such file/ };
  for (const [rom, message] of Object.entries(refusals)) {
    const { status, stderr } = command(cwd, "export", rom, "--title", "Eggs", "--force");
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.equal(command(cwd, "export", "web.zip").status, 2);
  assert.deepEqual(fs.readdirSync(cwd).sort(), ["notes.nes", "web.zip"]);
});

test("a path through a file, and a port that is taken, are explained", () => {
  const cwd = scratch();
  fs.writeFileSync(join(cwd, "notes"), "mine");
  const cases = [
    [[...EXPORT, "--out", "notes/web"], /notes.*is a file, not a folder/],
    [[...EXPORT, "--out", "notes", "--force"], /notes.*is a file, not a folder/],
    [["export", "notes/game.nes", "--title", "Eggs"], /^nestegg-web: notes.game.nes: (part|there)/],
    [["serve", folder, "--port", port], /address already in use; choose another --port/],
  ] as const;
  for (const [words, message] of cases) assert.match(command(cwd, ...words).stderr, message);
});
