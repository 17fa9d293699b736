import type { Field } from 'apache-arrow'

export const EXTENSION_NAME = 'ARROW:extension:name'
export const EXTENSION_METADATA = 'ARROW:extension:metadata'

// Metadata is bytes, and Ray's pickles are not UTF-8. Such bytes are held as the lone surrogates U+DC80 to U+DCFF, as
// in Python's "surrogateescape". Decoded UTF-8 never contains those, so nothing is lost either way.
const ESCAPE = 0xdc00

const strictDecoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })
const encoder = new TextEncoder()

export function metadataText(bytes: Uint8Array): string {
  try {
    return strictDecoder.decode(bytes)
  } catch {
    return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : ESCAPE + byte)).join('')
  }
}

export function metadataBytes(text: string): Uint8Array {
  if (text.isWellFormed()) return encoder.encode(text)
  const bytes: number[] = []
  for (const character of text) {
    const code = character.charCodeAt(0)
    if (code < 0x80 || (code >= ESCAPE + 0x80 && code <= ESCAPE + 0xff)) bytes.push(code & 0xff)
    else bytes.push(...encoder.encode(character))
  }
  return Uint8Array.from(bytes)
}

export function extensionName(field: Field): string | undefined {
  return field.metadata.get(EXTENSION_NAME)
}

export function extensionMetadata(field: Field): string {
  return field.metadata.get(EXTENSION_METADATA) ?? ''
}
