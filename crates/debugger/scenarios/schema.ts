// Checks messages against the protocol's JSON schema, of which `npm test` installs debugpy's copy.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import Ajv from "ajv-draft-04";

const IN_DEBUGPY = "debugpy/_vendored/pydevd/_pydevd_bundle/_debug_adapter/debugProtocol.json";
const path =
  process.env.DAP_SCHEMA ?? join(import.meta.dirname, "node_modules/.debugpy", IN_DEBUGPY);

// The schema has keywords of its own, such as `_enum`, and formats such as `int32`.
const ajv = new Ajv({ strict: false, validateFormats: false });
ajv.addSchema(JSON.parse(readFileSync(path, "utf8")) as object, "dap");

function definitionOf(message: Dap.Response | Dap.Event): string {
  const capital = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);
  if ("event" in message) return `${capital(message.event)}Event`;
  return message.success ? `${capital(message.command)}Response` : "ErrorResponse";
}

/** What is wrong with a message from the adapter, if anything. */
export function faultIn(message: Dap.Response | Dap.Event): string | undefined {
  const definition = definitionOf(message);
  if (ajv.validate(`dap#/definitions/${definition}`, message)) return undefined;
  return `${definition}: ${ajv.errorsText()} in ${JSON.stringify(message)}`;
}
