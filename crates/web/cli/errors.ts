import { getSystemErrorMap } from "node:util";

/** Node.js's own messages are made of error codes and the names of system calls. */
export function describe(
  error: NodeJS.ErrnoException & { port?: number },
  path = error.path,
): string {
  const [, cause] = getSystemErrorMap().get(error.errno ?? 0) ?? [];
  if (error.port) return `port ${error.port}: ${cause}; choose another --port`;
  const why =
    error.code === "ENOTDIR"
      ? "part of this path is a file, not a folder"
      : (cause ?? error.message);
  return path ? `${path}: ${why}` : why;
}
