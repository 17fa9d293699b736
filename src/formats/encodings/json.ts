import { UserError } from '../../core/errors.ts'

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The start of a value from a file, for a message. */
export function excerpt(value: unknown): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? 'missing')
  return text.length > 80 ? `${text.slice(0, 80)}…` : text
}

export function parseJson(text: string, what = 'The tensor metadata'): unknown {
  try {
    return JSON.parse(text)
  } catch {
    throw new UserError(`${what} is not valid JSON: ${excerpt(text) || 'it is empty'}`)
  }
}

export function invalidKey(key: string, value: unknown, expected: string): UserError {
  return new UserError(`The tensor metadata's ${key} must be ${expected}, but is ${excerpt(value)}`)
}
