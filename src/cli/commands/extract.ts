import { type Command, Option } from 'commander'
import { addEditOptions } from '../edit-options.ts'
import { addExamples, addOpenOptions, integerFrom } from '../options.ts'

// A command's file only declares it. Its work is in `actions/`, loaded on use, so that every command starts quickly.
export function addExtract(program: Command): void {
  const command = program
    .command('extract')
    .summary('write one row as .npy or .png')
    .argument('<file>', 'a file, folder or URL')
    .option('-o, --output <path>', 'OUT.npy or OUT.png')
    .option('--row <n>', 'counted from 0; --row=-1 is the last', integerFrom(-Infinity), 0)
    .option('--physical', 'write the stored order, not the logical one')
    .addOption(
      new Option('--emit <library>', 'print the recipe as code for your own loader, and write nothing')
        .choices(['numpy', 'torch', 'einops'])
        .conflicts(['output', 'physical']),
    )
  addOpenOptions(command)
  const edits = addEditOptions(command)
  addExamples(command, [
    'extract data.parquet --row=-1 -o last.npy',
    'extract flat.parquet --as H=224,W=224,C=3 -o first.png',
    'extract data.parquet --as HWC --to CHW --emit torch',
  ])
  command.action(async (file: string) => {
    const { emit, output } = command.opts()
    if (emit) {
      const { printExpression } = await import('../actions/expression.ts')
      return printExpression(file, edits(), command.opts())
    }
    if (output === undefined) command.error('Say where to write the row, with -o OUT.npy or -o OUT.png')
    const { extract } = await import('../actions/extract.ts')
    await extract(file, edits(), command.opts())
  })
}
