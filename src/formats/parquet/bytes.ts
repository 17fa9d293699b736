/** Below this, a loop is quicker than making a view to copy from. */
const SHORT_COPY = 48

export function copyBytes(source: Uint8Array, from: number, target: Uint8Array, to: number, length: number): void {
  if (length > SHORT_COPY) target.set(source.subarray(from, from + length), to)
  else for (let byte = 0; byte < length; byte++) target[to + byte] = source[from + byte]
}
