import { formatProgress } from '../core/text/progress.ts'
import type { Progress } from '../formats/context.ts'
import { reasonOf } from './file-error.ts'

const REDRAW_MS = 100
let lastDrawn = performance.now()
let shown: { label: string; since: number } | null = null

/** One line, or several. A line end within a string is never one of ours. */
type Lines = string | string[]

/** Names and cells come from files, so line ends and other control characters are shown as escapes. */
export function printable(text: string): string {
  const escape = (character: string): string =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Cs}\p{Zl}\p{Zp}]/gu, escape)
}

function write(stream: NodeJS.WriteStream, lines: Lines): void {
  clearProgress()
  stream.write(
    [lines]
      .flat()
      .map((line) => `${printable(line)}\n`)
      .join(''),
  )
}

export function print(lines: Lines): void {
  write(process.stdout, lines)
}

/** For generated code and JSON, which quote the names in them. The escapes of `printable` mean the same there. */
export function printCode(code: string): void {
  print(code.trimEnd().split('\n'))
}

export function printJson(value: unknown): void {
  printCode(JSON.stringify(value, null, 2))
}

/** For what is not the command's result: summaries and warnings. */
export function printNote(lines: Lines): void {
  write(process.stderr, lines)
}

export function printError(lines: Lines): void {
  const [first, ...rest] = [lines].flat()
  printNote([`stridescope: ${first}`, ...rest])
}

export function showProgress(progress: Progress): void {
  const now = performance.now()
  if (!process.stderr.isTTY || now - lastDrawn < REDRAW_MS) return
  if (shown?.label !== progress.label) shown = { label: progress.label, since: now }
  lastDrawn = now
  const line = printable(`${progress.label}: ${formatProgress(progress, now - shown.since)}`)
  process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`)
}

export function clearProgress(): void {
  if (shown) process.stderr.write('\r\x1b[K')
  shown = null
}

process.stdout.once('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe once it has seen enough.
  if (error.code === 'EPIPE') return
  printError(`Cannot write the output: ${reasonOf(error) ?? error.message}`)
  process.once('exit', () => (process.exitCode = 2))
})
// Only the first failure is told, and one of standard error cannot be.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
