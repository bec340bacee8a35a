import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import { type ChunkingContext, type CodeSplittingGroup, defineConfig, type Plugin } from "rolldown";
import { isolatedDeclarationSync } from "rolldown/experimental";
import license from "rollup-plugin-license";

const CLIENT_SOURCE_DIRECTORY = "../../packages/client/src";
const HARNESSES_SOURCE_DIRECTORY = "../../packages/harnesses/src";

/**
 * Emits the SDK's declaration files. These three modules contain all public types and import no
 * other package.
 */
const sdkTypesPlugin: Plugin = {
  name: "sdk-types",
  generateBundle() {
    for (const name of ["sdk", "sdk/types", "sdk/NotApproved"]) {
      const path = `${CLIENT_SOURCE_DIRECTORY}/${name}.ts`;
      const { code, errors } = isolatedDeclarationSync(path, readFileSync(path, "utf8"));
      for (const { message } of errors) this.error(message);
      this.emitFile({
        type: "asset",
        fileName: `${name}.d.ts`,
        source: code.replaceAll('.ts"', '.js"'),
      });
    }
  },
};

const IMPORT_PATTERN = /^import (?:(.+) from )?"([\w:/]+)";$/gm;

/**
 * Replaces each import of a built-in module with `process.getBuiltinModule`. An import evaluates
 * every lazy export: that of `node:http` loads undici, which takes longer than Node's own startup.
 */
const builtinModulesPlugin: Plugin = {
  name: "builtin-modules",
  renderChunk: (code) =>
    code.replace(IMPORT_PATTERN, (statement, clause: string | undefined, specifier: string) => {
      if (!isBuiltin(specifier)) return statement;
      const bindings = clause?.replace("* as ", "").match(/\{.*\}|[\w$]+/g) ?? [];
      return bindings
        .map((binding) => binding.replaceAll(" as ", ": "))
        .map((pattern) => `const ${pattern} = globalThis.process.getBuiltinModule("${specifier}");`)
        .join("\n");
    }),
};

// `node:path` is excluded, because Effect spreads its exports, which the proxy cannot list.
const REQUIRE_PATTERN = /^let ([\w$]+) = require\("(node:(?!path")[\w/]+)"\);$/gm;
const INTEROP_PATTERN = /^(node_(?!path\b)[\w$]+) = [\w$.]*__toESM\(\1(?:, 1)?\);$/gm;

/**
 * Loads each imported built-in module of a CommonJS chunk when one of its exports is first read.
 * Effect's Node services import `child_process`, `crypto` and `readline`, which few commands use.
 */
const lazyBuiltinModulesPlugin: Plugin = {
  name: "lazy-builtin-modules",
  renderChunk: (code) =>
    code.replace(INTEROP_PATTERN, "").replace(
      REQUIRE_PATTERN,
      `const $1 = new Proxy({}, { get(_, name) {
        const builtinModule = globalThis.process.getBuiltinModule("$2");
        return name === "default" ? builtinModule : builtinModule[name];
      } });`,
    ),
};

/** Collects the packages of the CLI's and the daemon's bundles, which include those of all others. */
const licensePlugin = license({ thirdParty: { output: "dist/third-party-licenses.txt" } });

/** For a bundle that another runtime may parse: an older Node, an agent or a user's program. */
const PORTABLE_OPTIONS = { platform: "node", transform: { target: "es2022" } } as const;

/** jsonc-parser's default entry point uses imports that bundlers cannot resolve statically. */
const RESOLVE_OPTIONS = { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } };

const CHUNK_OPTIONS = {
  dir: "dist",
  chunkFileNames: "chunks/[name]-[hash].js",
  // Comments are most of Effect's source text, and Node would scan them on every start.
  comments: false,
};

const PROGRAM_PATH = "src/program.ts";

function listStaticImports(paths: readonly string[], context: ChunkingContext) {
  const moduleIds = new Set(paths.map((path) => resolve(path)));
  for (const moduleId of moduleIds)
    for (const importedId of context.getModuleInfo(moduleId)?.importedIds ?? [])
      moduleIds.add(importedId);
  return moduleIds;
}

/** Creates a chunk of the modules in `paths` and of their static imports that no earlier one has. */
function createChunkGroup(
  name: string,
  paths: readonly string[],
  options?: Partial<CodeSplittingGroup>,
): CodeSplittingGroup {
  let moduleIds: Set<string> | undefined;
  return {
    debugName: name,
    name: (moduleId, context) =>
      (moduleIds ??= listStaticImports(paths, context)).has(moduleId) ? name : null,
    ...options,
  };
}

/** Node takes about 0.5 ms to load a file of any size, and automatic chunks are mostly small. */
const CHUNK_GROUPS = [
  createChunkGroup("libraries", [PROGRAM_PATH], {
    tags: ["$initial"],
    test: /node_modules|packages/,
  }),
  createChunkGroup("commands", ["src/commandGroups.ts"], { test: /apps\/cli\/src/ }),
];

export default defineConfig([
  {
    input: {
      main: "src/main.ts",
      "chunks/program": PROGRAM_PATH,
      "chunks/agentWatchdog": "../../packages/task-host/src/acp/process/agentWatchdog.ts",
      "chunks/backfillWorker": "../../packages/actors/src/rebuild/backfillWorker.ts",
      "chunks/gateWatchdog": "src/script/gateWatchdog.ts",
      "chunks/gitViewWorker": "../../packages/git-views/src/gitViewWorker.ts",
      "chunks/jobWorker": "../../packages/server/src/jobWorker.ts",
    },
    platform: "node",
    resolve: RESOLVE_OPTIONS,
    plugins: [builtinModulesPlugin, licensePlugin],
    preserveEntrySignatures: "allow-extension",
    output: {
      ...CHUNK_OPTIONS,
      cleanDir: true,
      codeSplitting: { includeDependenciesRecursively: false, groups: CHUNK_GROUPS },
    },
  },
  // CommonJS, for `requireWithCodeCache`. It omits the part of Effect that only other commands use.
  {
    input: "src/frequentProgram.ts",
    platform: "node",
    resolve: RESOLVE_OPTIONS,
    plugins: [lazyBuiltinModulesPlugin],
    checks: { emptyImportMeta: false },
    output: {
      ...CHUNK_OPTIONS,
      format: "cjs",
      strict: true,
      dynamicImportInCjs: false,
      entryFileNames: "chunks/[name].cjs",
      chunkFileNames: "chunks/[name]-[hash].cjs",
    },
  },
  // Bundled separately, so that the daemon loads one chunk, without the CLI's part of Effect.
  {
    input: "src/attendant.ts",
    platform: "node",
    resolve: RESOLVE_OPTIONS,
    plugins: [builtinModulesPlugin, licensePlugin],
    output: CHUNK_OPTIONS,
  },
  // A single CommonJS file, which Node loads faster than an ES module.
  { input: "src/hook.ts", ...PORTABLE_OPTIONS, output: { file: "dist/hook.cjs", format: "cjs" } },
  {
    input: `${CLIENT_SOURCE_DIRECTORY}/sdk.ts`,
    ...PORTABLE_OPTIONS,
    plugins: [sdkTypesPlugin],
    output: { dir: "dist", chunkFileNames: "sdk/[name]-[hash].js" },
  },
  {
    input: "src/uninstall.ts",
    ...PORTABLE_OPTIONS,
    resolve: RESOLVE_OPTIONS,
    output: { file: "dist/uninstall.js", codeSplitting: false, comments: false },
  },
  // OpenCode 2 loads a configured plugin only from a directory.
  {
    input: `${HARNESSES_SOURCE_DIRECTORY}/opencode/askPlugin.ts`,
    ...PORTABLE_OPTIONS,
    output: { file: "dist/opencode-ask-plugin/index.js" },
  },
  // `holdpoint install` copies each plugin into its agent as a single file.
  {
    input: `${HARNESSES_SOURCE_DIRECTORY}/opencode/plugin.ts`,
    ...PORTABLE_OPTIONS,
    output: { file: "dist/plugins/opencode.js" },
  },
  {
    input: `${HARNESSES_SOURCE_DIRECTORY}/pi/extension.ts`,
    ...PORTABLE_OPTIONS,
    output: { file: "dist/plugins/pi.js" },
  },
  {
    input: `${HARNESSES_SOURCE_DIRECTORY}/claude-code/mod/register.ts`,
    ...PORTABLE_OPTIONS,
    output: { file: "dist/plugins/claude-code.js" },
  },
]);
