import { type Command, InvalidArgumentError } from 'commander'
import { messageOf, UserError } from '../core/errors.ts'
import { parseInteger } from '../core/recipe/parse.ts'
import type { OpenOptions } from '../dataset/dataset.ts'

/** Lets commander put the flag's name before a parser's message. */
export function parsedBy<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text)
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error))
    }
  }
}

/** For a flag that may be given several times. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parsedBy(parse)(text)]
}

export function integerFrom(least: number): (text: string) => number {
  return parsedBy((text) => {
    const value = parseInteger(text)
    if (value < least) throw new UserError(`It must be at least ${least}`)
    return value
  })
}

function parseRowsAxis(text: string): 0 {
  if (parseInteger(text) !== 0) throw new UserError('Only the first dimension, 0, can be the rows')
  return 0
}

/** The flags that say how to open a file. Their values are an `OpenOptions`. */
export function addOpenOptions(command: Command): Command {
  return command
    .option('--rows-axis <0>', "make rows of an array file's first dimension", parsedBy(parseRowsAxis))
    .option('--raw', 'open the file as one row of bytes, whatever it holds')
}

export function openOptionsOf({ rowsAxis, raw, column }: OpenOptions & { column?: unknown }): OpenOptions {
  return { rowsAxis, raw, rowsOf: [column].flat().find((name) => typeof name === 'string') }
}

export function addExamples(command: Command, examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((line) => `  stridescope ${line}`).join('\n')}`)
}
