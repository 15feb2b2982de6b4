// Fills dist/ from the TypeScript, and from what wasm-bindgen has put in ts/wasm/.
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, type Plugin, build, transform } from "esbuild";

const minifiedText: Plugin = {
  name: "minified text",
  setup(builder) {
    builder.onLoad({ filter: /view\.html$/ }, ({ path }) => {
      return { contents: readFileSync(path, "utf8").replace(/\s+/g, " "), loader: "text" };
    });
    builder.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    });
  },
};
const common: BuildOptions = {
  bundle: true,
  format: "esm",
  target: "es2022",
  loader: { ".html": "text" },
  plugins: [minifiedText],
};

rmSync("dist", { recursive: true, force: true });
await build({
  ...common,
  entryPoints: ["ts/console.ts", "ts/player.ts", "ts/sound-worklet.ts"],
  outdir: "dist/page",
  splitting: true,
  chunkNames: "core",
  minify: true,
});
await build({
  ...common,
  entryPoints: ["cli/main.ts"],
  outfile: "dist/cli.js",
  platform: "node",
  packages: "external",
});
cpSync("ts/wasm/core_bg.wasm", "dist/page/core_bg.wasm");

// Bundlers don't agree on how a package's other files are found, so their copy holds them as text.
mkdirSync("dist/bundler");
for (const name of ["console.js", "core.js", "player.js"]) {
  const code = readFileSync(`dist/page/${name}`, "utf8").replace(
    /new URL\("([^"]+)",import\.meta\.url\)/g,
    (_, file: string) => {
      const type = file.endsWith(".wasm") ? "application/wasm" : "text/javascript";
      return `"data:${type};base64,${readFileSync(`dist/page/${file}`, "base64")}"`;
    },
  );
  writeFileSync(`dist/bundler/${name}`, code);
}
execSync("tsc --project ts", { stdio: "inherit" });
cpSync("ts/wasm/core.d.ts", "dist/types/wasm/core.d.ts");
