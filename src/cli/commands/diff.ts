import type { Command } from 'commander'
import { parseTolerance } from '../../core/diff/tolerance.ts'
import { addExamples, addOpenOptions, parsedBy, repeated } from '../options.ts'

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .summary('compare two data sets, and find the recipe between them')
    .description(
      'Say how B differs from A, and which recipe turns A into B. Exits with 1 unless they are equal or close.',
    )
    .argument('<a>', 'a file, folder or URL')
    .argument('<b>', 'another, in any container')
    .option(
      '--column <name>',
      "compare only this column or pattern, or a pair such as NAME=NAME_IN_B or 'model.*=*'; may be repeated",
      repeated(String),
    )
    .option('--key <field>', 'pair rows by this ordinary column, not by their place')
    .option('--atol <x>', 'the absolute tolerance for floats (default: 1e-8)', parsedBy(parseTolerance))
    .option('--rtol <x>', 'the relative tolerance for floats (default: 1e-5)', parsedBy(parseTolerance))
    .option('--json', 'print the differences as JSON')
  addOpenOptions(command)
  addExamples(command, [
    'diff before.parquet after.parquet',
    'diff data/ repaired/ --key id',
    'diff train.parquet batch.npy --rows-axis 0 --column image=batch',
    'diff torch.safetensors port.npz --atol 1e-4 --json',
  ])
  command.action(async (a: string, b: string) => {
    const { diff } = await import('../actions/diff.ts')
    await diff(a, b, command.opts())
  })
}
