const PAGE_BYTES = 2 ** 16

export interface Kernel<Exports> {
  exports: Exports
  /** The first address that the kernel's own constants leave free, aligned for SIMD. */
  base: number
  /** The kernel's memory, grown to hold `bytes` bytes after `base`. Growing empties the arrays returned before. */
  reserve(bytes: number): Uint8Array
}

/** Starts a module of `generated/`, whose source must `export const base: usize = __heap_base`. */
export function instantiate<Exports>(base64: string): Kernel<Exports> {
  const text = atob(base64)
  const binary = new Uint8Array(text.length)
  for (let at = 0; at < text.length; at++) binary[at] = text.charCodeAt(at)
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary))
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
