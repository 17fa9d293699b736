import type { Command } from 'commander'
import { addExamples, addOpenOptions, integerFrom } from '../options.ts'

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .summary('list the columns, with the type and layout of each tensor')
    .argument('<file>', 'a file, folder or URL')
    .option('--head <n>', 'also show the first rows', integerFrom(0))
    .option('--digests', "read every row, and give each tensor's shape and SHA-256")
    .option('--json', 'print JSON')
  addOpenOptions(command)
  addExamples(command, [
    'inspect data.parquet --head 5',
    'inspect batch.npz --rows-axis 0',
    'inspect shards/ --digests --json',
  ])
  command.action(async (file: string) => {
    const { inspectFile } = await import('../actions/inspect.ts')
    await inspectFile(file, command.opts())
  })
}
