import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";

const CHECKSUM_BYTES = 4;
/** V8 discards the bytecode of idle functions, so a process that waits does not save only at exit. */
const SAVE_DELAY_MS = 5000;

/** V8 verifies only the length of `source`, and may crash on damaged `cachedData`. */
function computeChecksum(source: Buffer, cachedData: Buffer) {
  const { crc32 } = process.getBuiltinModule("node:zlib");
  return crc32(cachedData, crc32(source));
}

function readCacheFile(path: string, source: Buffer) {
  try {
    const content = readFileSync(path);
    const cachedData = content.subarray(CHECKSUM_BYTES);
    return content.readUInt32LE() === computeChecksum(source, cachedData) ? cachedData : undefined;
  } catch {
    return undefined;
  }
}

function writeCacheFile(path: string, source: Buffer, script: Script) {
  const cachedData = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(computeChecksum(source, cachedData));
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, Buffer.concat([checksum, cachedData]), { mode: 0o600 });
  } catch {
    // The next process compiles `source` again, as after a full disk.
  }
}

/**
 * Loads the CommonJS bundle at `entryPath` and returns its exports. The bytecode of its chunks is
 * saved in `cacheDirectory` after they have run, so it includes every function that was called.
 * Node's compile cache is saved before a module runs, and has only its top-level code. A chunk
 * cannot use `import()`.
 */
export function requireWithCodeCache(entryPath: string, cacheDirectory: string | undefined) {
  const requireWithNode = createRequire(entryPath);
  if (!cacheDirectory) return requireWithNode(entryPath) as unknown;
  const chunkDirectory = dirname(entryPath);
  const modulesByPath = new Map<string, { exports: unknown }>();
  const pendingWrites: (() => void)[] = [];
  const flushWrites = () => pendingWrites.splice(0).forEach((write) => write());
  process.once("exit", flushWrites);
  setTimeout(flushWrites, SAVE_DELAY_MS).unref();

  const compileChunk = (path: string) => {
    const source = readFileSync(path);
    const cachePath = join(cacheDirectory, basename(path));
    const script = new Script(
      `(function (exports, require, module, __filename, __dirname) {${source}\n})`,
      { filename: path, cachedData: readCacheFile(cachePath, source) },
    );
    if (script.cachedDataRejected !== false)
      pendingWrites.push(() => writeCacheFile(cachePath, source, script));
    return script.runInThisContext();
  };

  function requireChunk(specifier: string): unknown {
    if (!specifier.startsWith("./")) return requireWithNode(specifier);
    const path = join(chunkDirectory, specifier);
    let module = modulesByPath.get(path);
    if (!module) {
      modulesByPath.set(path, (module = { exports: {} }));
      compileChunk(path)(module.exports, requireChunk, module, path, chunkDirectory);
    }
    return module.exports;
  }

  return requireChunk(`./${basename(entryPath)}`);
}
