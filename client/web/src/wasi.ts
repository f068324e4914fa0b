const NOT_SUPPORTED = 52;
const BAD_DESCRIPTOR = 8;

/** The little of WASI that Go's runtime needs: no arguments, environment or files, a clock, random bytes and a console. */
export function wasi(module: WebAssembly.Module, memory: () => DataView): WebAssembly.ModuleImports {
  let line = "";
  const noStrings = (count: number, size: number): number => {
    memory().setUint32(count, 0, true);
    memory().setUint32(size, 0, true);
    return 0;
  };
  const imports: WebAssembly.ModuleImports = {
    args_sizes_get: noStrings,
    environ_sizes_get: noStrings,
    args_get: () => 0,
    environ_get: () => 0,
    sched_yield: () => 0,
    fd_prestat_get: () => BAD_DESCRIPTOR,
    clock_time_get(_clock: number, _precision: bigint, result: number): number {
      memory().setBigUint64(result, BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e6)), true);
      return 0;
    },
    random_get(address: number, size: number): number {
      new Uint8Array(memory().buffer, address, size).set(crypto.getRandomValues(new Uint8Array(size)));
      return 0;
    },
    poll_oneoff(_subscriptions: number, _events: number, _count: number, result: number): number {
      memory().setUint32(result, 0, true);
      return 0;
    },
    fd_write(_descriptor: number, vectors: number, count: number, result: number): number {
      const view = memory();
      let written = 0;
      for (let at = vectors; at < vectors + 8 * count; at += 8) {
        const bytes = new Uint8Array(view.buffer, view.getUint32(at, true), view.getUint32(at + 4, true));
        line += new TextDecoder().decode(bytes);
        written += bytes.length;
      }
      if (line.endsWith("\n")) {
        console.error(line.trimEnd());
        line = "";
      }
      view.setUint32(result, written, true);
      return 0;
    },
    proc_exit(code: number): never {
      throw new Error(`the core exited with status ${code}`);
    },
  };
  for (const { name } of WebAssembly.Module.imports(module)) imports[name] ??= () => NOT_SUPPORTED;
  return imports;
}
