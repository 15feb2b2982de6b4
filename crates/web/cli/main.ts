#!/usr/bin/env node
import { parseArgs } from "node:util";
import { describe } from "./errors.js";
import { exportGame } from "./export.js";
import { serve } from "./serve.js";

const USAGE = `usage: nestegg-web export GAME.nes --title TITLE [--out FOLDER] [--id ID] [--force]
       nestegg-web serve [FOLDER] [--port N]

export writes FOLDER (default: web) and FOLDER.zip, for itch.io or any static host.
  --id ID   what players' saves are kept under; keep it in updates (default: the id of the
            earlier export in FOLDER, or else a new one)
  --force   write into a folder, or over a zip, that is not an earlier export
serve shows FOLDER to this computer alone, on port 8502 unless that is taken.`;

class UsageError extends Error {}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      title: { type: "string" },
      out: { type: "string", default: "web" },
      id: { type: "string" },
      force: { type: "boolean", default: false },
      port: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  const { title, out, id, force, port, help } = values;
  const [verb, path, extra] = positionals;
  if (help) return console.log(USAGE);
  if (extra !== undefined) throw new UsageError(`"${extra}" is one word too many`);

  if (verb === "export") {
    if (!path || !title?.trim()) throw new UsageError("export needs a game and a --title");
    if (!out || id === "") throw new UsageError("--out and --id cannot be empty");
    const exported = await exportGame({ rom: path, title, id, out, force });
    console.log(`Wrote ${exported.folder} and ${exported.zip}.`);
    console.log(`Players' saves are kept under the id ${JSON.stringify(exported.id)}.`);
    if (id === undefined) {
      console.log("Later exports to this folder keep that id. Give a different game another --id.");
    }
  } else if (verb === "serve") {
    if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536)) {
      throw new UsageError("--port takes a number up to 65535");
    }
    const { url } = await serve(path ?? "web", port === undefined ? undefined : Number(port));
    console.log(`Open ${url} to play. Ctrl-C stops.`);
  } else {
    throw new UsageError("say export or serve");
  }
}

main().catch((error: NodeJS.ErrnoException) => {
  const isUsage = error instanceof UsageError || error.code?.startsWith("ERR_PARSE_ARGS");
  console.error(`nestegg-web: ${describe(error)}${isUsage ? `\n\n${USAGE}` : ""}`);
  process.exitCode = isUsage ? 2 : 1;
});
