import { compile } from '../../core/kernels/instantiate.ts'

/** A C library that was compiled for WASI. */
export interface CLibrary {
  memory: WebAssembly.Memory
  malloc(bytes: number): number
  free(address: number): void
}

/** The decoders call the system only to give up, as libjpeg does with `longjmp`; so here each such call throws. */
export function startLibrary<Library extends CLibrary>(base64: string): Library {
  const module = compile(base64)
  const imports: WebAssembly.Imports = {}
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    const harmless = name === 'setjmp' || name === 'environ_sizes_get'
    imports[group] ??= {}
    imports[group][name] = (): number => {
      if (harmless) return 0
      throw new Error(`The decoder called ${name}`)
    }
  }
  return new WebAssembly.Instance(module, imports).exports as unknown as Library
}

export function allocate(library: CLibrary, bytes: number): number {
  const address = library.malloc(bytes) >>> 0
  if (address === 0) throw new RangeError('The decoder ran out of memory')
  return address
}

export function copyIn(library: CLibrary, bytes: Uint8Array): number {
  const address = allocate(library, bytes.length)
  new Uint8Array(library.memory.buffer).set(bytes, address)
  return address
}
