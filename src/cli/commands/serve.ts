import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { closest, distance } from 'fastest-levenshtein'
import { UserError } from '../../core/errors.ts'
import { parseInteger } from '../../core/recipe/parse.ts'
import { addExamples, parsedBy, repeated } from '../options.ts'

function parsePort(text: string): number {
  const port = parseInteger(text)
  if (port < 0 || port > 65_535) throw new UserError('A port is 0 to 65535')
  return port
}

/** The name alone, also from a pasted address. */
function parseHost(text: string): string {
  const address = text.includes('://') ? text : `http://${text}`
  const name = URL.canParse(address) ? new URL(address).hostname : ''
  if (name === '' || name.includes('*')) throw new UserError('Give one host name, such as jupyter.example.org')
  return name
}

/** Serving is what the program does without a command, so a mistyped command arrives here too. */
export function addServe(program: Command): void {
  program
    .usage('[FILE|DIR|URL] [options]\n       stridescope <command> [options]')
    .argument('[file]', 'open this file, folder, URL or hf:// address in the app, served on 127.0.0.1')
    .option('--port <n>', 'the port to serve on (default: 7423, or a free one)', parsedBy(parsePort))
    .option(
      '--allow-host <name>',
      "also answer a proxy of this host name, such as Jupyter's; may be repeated",
      repeated(parseHost),
    )
    .option('--no-open', 'only print the address')
    .enablePositionalOptions()
    .helpCommand(true)
    .allowExcessArguments()
    .allowUnknownOption()
  addExamples(program, [
    'data.parquet                                  look at it in the browser',
    'inspect data.parquet                          list its tensor columns',
    'check data/                                   find wrong layouts; exit 1 on a problem',
    'convert data.parquet fixed.parquet --to CHW   write it in another layout',
  ])
  program.action(async (target: string | undefined) => {
    refuseTypos(program)
    const { serve } = await import('../actions/serve.ts')
    await serve(target, program.opts())
  })
}

function nearest(word: string, known: string[]): string | undefined {
  const match = closest(word, known)
  return distance(word, match) <= 2 ? match : undefined
}

function refuseTypos({ args, commands, options }: Command): void {
  if (args.length === 0) return
  const command = existsSync(args[0])
    ? undefined
    : nearest(
        args[0],
        commands.map((known) => known.name()),
      )
  if (command) throw new UserError(`There is no command or file "${args[0]}". Did you mean "${command}"?`)
  const flag = args.find((arg) => arg.startsWith('-'))
  const meant = flag && nearest(flag, [...options.map(({ long }) => long!), '--help'])
  if (flag)
    throw new UserError(
      `unknown option '${flag}'${meant ? `\n(Did you mean ${meant}?)` : '; a command comes first, as in: stridescope inspect FILE'}`,
    )
  if (args.length > 1) throw new UserError('Give one file, folder or URL. To open several files, give their folder')
}
