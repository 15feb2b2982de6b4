// One browser and one server for a file of tests, and a new profile for each test.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type TestContext, after } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { serve } from "../cli/serve.js";
import { DEMO, command, launch } from "./browser.js";

export const folder = mkdtempSync(join(tmpdir(), "nestegg-web-"));
cpSync(DEMO, folder, { recursive: true });
writeFileSync(join(folder, "blank.html"), "");
const { url, server } = await serve(folder, 0);
export const { port } = new URL(url);
const browser = await launch();

after(async () => {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
});

export function exportTo(
  out: string,
  rom: Uint8Array,
  title: string,
  { name = "rom.nes", id = "" } = {},
): void {
  writeFileSync(join(folder, name), rom);
  const options = ["--title", title, "--out", out, ...(id ? ["--id", id] : [])];
  const { status, stderr } = command(folder, "export", name, ...options);
  assert.equal(status, 0, stderr);
}

/** The test fails if any of the profile's pages throws, or asks another site for anything. */
export async function visit(
  test: TestContext,
  path: string,
  options: BrowserContextOptions & { before?: string } = {},
): Promise<Page> {
  const profile = await browser.newContext({ viewport: { width: 640, height: 560 }, ...options });
  const faults: string[] = [];
  profile.on("weberror", (it) => faults.push(it.error().message));
  profile.on("request", (it) => {
    if (!it.url().replace("blob:", "").startsWith(url)) faults.push(it.url());
  });
  test.after(async () => {
    await profile.close();
    assert.deepEqual(faults, []);
  });
  // tsx names functions by this helper, also in those that are sent to the page.
  await profile.addInitScript(`globalThis.__name = (it) => it; ${options.before ?? ""}`);
  const page = await profile.newPage();
  await page.goto(url + path);
  return page;
}
