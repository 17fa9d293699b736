#!/usr/bin/env node
import { setMaxListeners } from 'node:events'
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { isAbort, ListError, messageOf } from '../core/errors.ts'
import { UnknownFormatError } from '../formats/unknown-format.ts'
import { addCheck } from './commands/check.ts'
import { addConvert } from './commands/convert.ts'
import { addDiff } from './commands/diff.ts'
import { addExtract } from './commands/extract.ts'
import { addInspect } from './commands/inspect.ts'
import { addLayout } from './commands/layout.ts'
import { addServe } from './commands/serve.ts'
import { addStats } from './commands/stats.ts'
import { printError, printNote } from './terminal.ts'

// Every read that waits for the network listens to one signal, and Node takes more than ten for a leak.
setMaxListeners(0)

const program = new Command('stridescope')
  .description('See, check, repair and compare the tensors in Arrow and Parquet data sets.')
  .version(version)
  .configureOutput({
    outputError: (text) =>
      printError(
        text
          .replace(/^error: /, '')
          .trimEnd()
          .split(/\n(?=\(Did you mean)/),
      ),
  })
  .exitOverride()

for (const add of [addInspect, addExtract, addConvert, addStats, addCheck, addDiff, addLayout, addServe]) add(program)

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else {
    printError(isAbort(error) ? 'Interrupted' : error instanceof ListError ? error.lines : messageOf(error))
    if (error instanceof UnknownFormatError) printNote('To open it as plain bytes, add --raw.')
    if (process.env.STRIDESCOPE_DEBUG) console.error(error)
    process.exitCode = 2
  }
}
