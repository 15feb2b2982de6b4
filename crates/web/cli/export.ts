import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { Console, init } from "../ts/console.js";
import { describe } from "./errors.js";
import { isSameFile, writeAll } from "./files.js";
import template from "./page.html";

const INDEX = "index.html";
const MARK = '<meta name="generator" content="nestegg-web"';
/** What the build put beside this command. */
const PLAYER = new URL("page/", import.meta.url);

export interface Request {
  rom: string;
  title: string;
  /** By default that of the earlier export which this one replaces, or else a new one. */
  id: string | undefined;
  out: string;
  force: boolean;
}

export interface Exported {
  folder: string;
  zip: string;
  id: string;
}

/** Writes a game's page as a folder and a zip, by the rule of `docs/files.md`. */
export async function exportGame(request: Request): Promise<Exported> {
  const folder = resolve(request.out);
  const zip = `${folder}.zip`;
  const { files, game, region } = await gameAndPlayer(request.rom);
  const inFolder = pageInFolder(folder);
  const inZip = readZip(zip);
  const { title } = request;
  const id = request.id ?? idOf(inFolder) ?? idOf(inZip?.page) ?? newId(title, game);
  files[INDEX] = Buffer.from(fill({ title, id, region }));
  const outputs = new Map(Object.entries(files).map(([name, file]) => [join(folder, name), file]));
  outputs.set(zip, zipSync(files, { level: 9 }));

  for (const path of outputs.keys()) {
    if (isSameFile(path, request.rom)) throw new Error(`${path} is the game; choose another --out`);
  }
  if (!request.force) {
    const advice = "is not an earlier export; choose another --out, or pass --force";
    // Whatever else an earlier export's folder has gained is left as it is.
    if (!isEmpty(folder) && !isOurs(inFolder)) throw new Error(`${folder} ${advice}`);
    // A zip is replaced whole, so one that has gained other files is no longer ours.
    const isOurZip =
      isOurs(inZip?.page) && inZip?.names.every((name) => Object.hasOwn(files, name));
    if (!isEmpty(zip) && !isOurZip) throw new Error(`${zip} ${advice}`);
  }
  writeAll(outputs);
  return { folder, zip, id };
}

async function gameAndPlayer(
  rom: string,
): Promise<{ files: Record<string, Uint8Array>; game: Uint8Array; region: string }> {
  const player = readdirSync(PLAYER).map((it) => [it, readFileSync(new URL(it, PLAYER))] as const);
  const files: Record<string, Uint8Array> = Object.fromEntries(player);
  await init(files["core_bg.wasm"]);
  try {
    const [found, limit] = [statSync(rom, { throwIfNoEntry: false }), Console.maxFileSize()];
    if (!found?.isFile()) throw new Error("there is no such file");
    if (found.size > limit) throw new Error(`it is over the limit of ${limit >> 20} MiB`);
    const game = readFileSync(rom);
    // The file's name may hold its region, and the page has another name for it.
    const { region } = await Console.open(game, { name: basename(rom) });
    return { files: { ...files, "game.nes": game }, game, region };
  } catch (cause) {
    throw new Error(describe(cause as Error, rom), { cause });
  }
}

function fill(texts: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) =>
    (texts[name] ?? "").replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`),
  );
}

function isOurs(page: string | undefined): boolean {
  return page?.includes(MARK) ?? false;
}

function idOf(page: string | undefined): string | undefined {
  const id = isOurs(page) ? page?.match(/\sgame-id="([^"]+)"/)?.[1] : undefined;
  return id?.replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
}

/** The hash tells apart two authors' games with one title, and gives a repeatable export. */
function newId(title: string, game: Uint8Array): string {
  return `${title} ${createHash("sha256").update(game).digest("hex").slice(0, 8)}`;
}

/** Whether nothing is at the path, or an empty folder or zip. */
function isEmpty(path: string): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  return found?.isDirectory() ? readdirSync(path).length === 0 : !found?.size;
}

function pageInFolder(folder: string): string | undefined {
  const path = join(folder, INDEX);
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

/** The names in a zip and its page, if it can be read. */
function readZip(zip: string): { names: string[]; page: string } | undefined {
  try {
    if (statSync(zip).size > 2 * Console.maxFileSize()) return undefined;
    const names: string[] = [];
    const unpacked = unzipSync(readFileSync(zip), {
      filter: ({ name, originalSize }) => {
        names.push(name);
        return name === INDEX && originalSize < 1 << 20;
      },
    });
    return { names, page: new TextDecoder().decode(unpacked[INDEX]) };
  } catch {
    return undefined;
  }
}
