import { type Command, Option } from 'commander'
import { parseParts, parseSelection } from '../../core/recipe/parse.ts'
import type { Parts } from '../../core/recipe/recipe.ts'
import type { ForDataset } from '../../jobs/export/conversion.ts'
import { TARGET_NAMES, TARGETS } from '../../formats/writers/targets.ts'
import { addEditOptions } from '../edit-options.ts'
import { addExamples, addOpenOptions, parsedBy, repeated } from '../options.ts'
import { UserError } from '../../core/errors.ts'
import type { Codec } from '../../formats/table.ts'

function parseCodec(text: string): Codec {
  const name = text
    .trim()
    .toLowerCase()
    .replace('uncompressed', 'none')
    .replace(/^lz4[_-](raw|frame)$/, 'lz4')
  const codec = TARGETS.parquet.codecs.find((known) => known === name)
  if (!codec) throw new UserError(`Use one of ${TARGETS.parquet.codecs.join(', ')}`)
  return codec
}

/** `train=0:100`. A data set's name may have `=` in it, and rows do not. */
function forDataset<Rows>(parse: (text: string) => Rows): (text: string) => ForDataset<Rows> {
  return (text) => {
    const at = text.lastIndexOf('=')
    return { dataset: at < 0 ? undefined : text.slice(0, at), rows: parse(text.slice(at + 1)) }
  }
}

export function addConvert(program: Command): void {
  const command = program
    .command('convert')
    .summary('write a file or folder with columns in a new layout')
    .argument('<in>', 'a file, folder or URL')
    .argument('<out>', 'a .parquet, .arrow, .feather, .arrows or .npy file; or, for a folder, a folder')
  const edits = addEditOptions(command, { writes: true })
  command
    .option('--save-recipe <file>', 'also save the columns and their recipes')
    .option(
      '--rows <selection>',
      'only these rows: a slice such as 100:200, or a list such as 1,5,7. In a folder, of each data set, or NAME=100:200',
      repeated(forDataset(parseSelection)),
    )
    .option(
      '--leave-out <rows>',
      'all but these rows: 7,33,90:151. In a folder of several data sets, NAME=7,33',
      repeated(forDataset(parseParts)),
    )
    .option(
      '--leave-out-episodes <numbers>',
      'all but the rows with these values of episode_index',
      (text: string, earlier?: Parts) => [...(earlier ?? []), ...parsedBy(parseParts)(text)],
    )
    .option('--drop <name>', 'leave out a column (repeatable)', repeated(String))
    .option('--dataset <name>', 'edit, or join into a file, only this data set, split or config of a folder')
    .option('--file <path>', 'read only this file of the folder (repeatable)', repeated(String))
    .option(
      '--compression <codec>',
      `${TARGETS.parquet.codecs.join(', ')} (default: the input's)`,
      parsedBy(parseCodec),
    )
    .addOption(
      new Option('--format <container>', "for a folder: each shard's container (default: its own)").choices(
        TARGET_NAMES,
      ),
    )
    .addOption(
      new Option('--emit <language>', 'print a script that does the same, and write nothing').choices(['python']),
    )
    .option('--force', 'replace files that exist')
  addOpenOptions(command)
  addExamples(command, [
    'convert in.parquet out.parquet --to CHW                  move the bytes: a transpose',
    'convert in.parquet out.parquet --as HWC                  correct a wrong declaration: a reshape',
    'convert in.parquet out.arrow --as H=224,W=224,C=3        give a flat list its shape',
    'convert in/ out/ --column image --column mask --flip 1   one recipe for two columns, shard by shard',
    'convert in/ out/ --column mask --at 7,33 --flip W        a rule: only these rows change',
    "convert in.pt out.safetensors --column '*.conv.weight' --as OIHW --to HWIO",
  ])
  command.action(async (input: string, output: string) => {
    const { convert } = await import('../actions/convert.ts')
    await convert(input, output, edits(), command.opts())
  })
}
