const PAGE_BYTES = 2 ** 16

export interface Kernel<Exports> {
  exports: Exports
  /** The first address that the kernel's own constants leave free, aligned for SIMD. */
  base: number
  /** The kernel's memory, grown to hold `bytes` bytes after `base`. Growing empties the arrays returned before. */
  reserve: (bytes: number) => Uint8Array
}

const modules = new Map<string, WebAssembly.Module>()

/** The bytes of base64 text, such as a module of `generated/`. */
export function binaryOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64)
  const binary = new Uint8Array(text.length)
  for (let at = 0; at < text.length; at++) binary[at] = text.charCodeAt(at)
  return binary
}

/** Compiles a module of `generated/`, once. */
export function compile(base64: string): WebAssembly.Module {
  if (!modules.has(base64)) modules.set(base64, new WebAssembly.Module(binaryOf(base64)))
  return modules.get(base64)!
}

/** Starts one of our kernels, whose source must `export const base: usize = __heap_base`. */
export function instantiate<Exports>(base64: string): Kernel<Exports> {
  const { exports } = new WebAssembly.Instance(compile(base64))
  const memory = exports.memory as WebAssembly.Memory
  const base = Math.ceil((exports.base as WebAssembly.Global).value / 64) * 64
  let heap = new Uint8Array(memory.buffer)
  return {
    exports: exports as Exports,
    base,
    reserve(bytes) {
      if (base + bytes > heap.length) {
        memory.grow(Math.ceil((base + bytes - heap.length) / PAGE_BYTES))
        heap = new Uint8Array(memory.buffer)
      }
      return heap
    },
  }
}

/** WebAssembly memory never shrinks, so an instance is not kept after a job larger than this. */
const KEPT_BYTES = 2 ** 25

/** Lends one instance to job after job. One that throws may have left it in any state, so it is then dropped. */
export function lender<Instance>(create: () => Instance): <T>(bytes: number, job: (instance: Instance) => T) => T {
  let idle: Instance | null = null
  return (bytes, job) => {
    if (bytes > KEPT_BYTES) return job(create())
    const instance = idle ?? create()
    idle = null
    const result = job(instance)
    idle = instance
    return result
  }
}
