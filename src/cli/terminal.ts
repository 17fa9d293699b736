import { formatProgress } from '../core/text/progress.ts'
import type { Progress } from '../formats/context.ts'

const REDRAW_MS = 100
let lastDrawn = performance.now()
let shown: { label: string; since: number } | null = null

/** Names and cells come from files, so control characters are shown as escapes and never reach the terminal. */
export function printable(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return text.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}\p{Cs}]/gu, escape)
}

function write(stream: NodeJS.WriteStream, text: string): void {
  clearProgress()
  stream.write(`${printable(text)}\n`)
}

export function print(text: string): void {
  write(process.stdout, text)
}

/** The escapes of `printable` are JSON's own, so the values are unchanged. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2))
}

/** For what is not the command's result: summaries and warnings. */
export function printNote(text: string): void {
  write(process.stderr, text)
}

export function printError(text: string): void {
  printNote(`stridescope: ${text}`)
}

export function showProgress(progress: Progress): void {
  const now = performance.now()
  if (!process.stderr.isTTY || now - lastDrawn < REDRAW_MS) return
  if (shown?.label !== progress.label) shown = { label: progress.label, since: now }
  lastDrawn = now
  const line = printable(`${progress.label}: ${formatProgress(progress, now - shown.since)}`).replaceAll('\n', ' ')
  process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`)
}

export function clearProgress(): void {
  if (shown) process.stderr.write('\r\x1b[K')
  shown = null
}

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})
