/** Undoes percent escapes. A percent sign that begins none stays. */
export function unescaped(text: string): string {
  const byteOf = (hex: string): number => parseInt(hex, 16)
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.split('%').slice(1), byteOf)),
  )
}

/** A path as part of an address. */
export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/')
}
