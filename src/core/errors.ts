/** A failure whose message is written for the user and names the cause. Any other exception is a bug. */
export class UserError extends Error {
  override name = 'UserError'
}

/** A next step names a flag in the terminal, and a control in the page. The build says which of the two this is. */
export function advice(inTerminal: string, inPage: string): string {
  return import.meta.env?.SSR === false ? inPage : inTerminal
}

/** A message of several lines. They are kept apart, since a name within one may hold a line end of its own. */
export class ListError extends UserError {
  readonly lines: string[]

  constructor(lines: string[]) {
    super(lines.join('\n'))
    this.lines = lines
  }
}

/** Engines have no one type for it: these are the words of V8, Node, SpiderMonkey and JavaScriptCore. */
const OUT_OF_MEMORY = /allocation failed|out of memory|(cannot|could not|failed to) allocate|(unable|failed) to grow/i

export function isOutOfMemory(error: unknown): boolean {
  return !(error instanceof Error && error.name === 'UserError') && OUT_OF_MEMORY.test(String(error))
}

export function messageOf(error: unknown): string {
  if (isOutOfMemory(error))
    return 'There is not enough memory for this. Close other programs, or use a computer with more'
  return error instanceof Error ? error.message : String(error)
}

export function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError'
}
