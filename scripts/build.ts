import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { build, type Plugin } from "esbuild";

/** Every start needs these, and loading them file by file takes longer than `check` itself. */
const BUNDLED = ["chevrotain", "commander", "diff", "fastest-levenshtein", "fp-ts", "zod"];

type Manifest = Record<"dependencies" | "peerDependencies", Record<string, string>>;
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8")) as Manifest;

/** Tests build a copy of their own, beside `dist` so that it finds the same files. */
const [outdir = "dist"] = process.argv.slice(2);

/**
 * esbuild makes a file for each set of entry points that share some code, which gave `check` thirty files to load.
 * With every entry point reaching the compiler, the compiler is one file.
 */
const compilerInOneFile: Plugin = {
  name: "compiler-in-one-file",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" ? { path: relative(".", join(resolveDir, path)), namespace: "late" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "late" }, ({ path }) => ({
      contents: `import "./src/session/check.js"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: resolve("."),
    }));
  },
};

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: { lamrun: "src/tools/cli/start.ts", index: "src/index.ts" },
  outdir,
  bundle: true,
  splitting: true,
  plugins: [compilerInOneFile],
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !BUNDLED.includes(name)),
  // These are the same modules as `fp-ts/lib`, in a form from which unused functions can be dropped.
  alias: { "fp-ts/lib": "fp-ts/es6" },
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});
await build({
  entryPoints: {
    "report-page": "src/session/report/page/main.ts",
    "report-style": "src/session/report/page/style.css",
  },
  outdir,
  bundle: true,
  minify: true,
  logLevel: "warning",
});
chmodSync(join(outdir, "lamrun.js"), 0o755);

if (outdir === "dist") {
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");
  execFileSync(process.execPath, [tsc, "--project", "tsconfig.build.json"], { stdio: "inherit" });
}
