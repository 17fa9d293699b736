import type { Command } from 'commander'
import { addEditOptions } from '../edit-options.ts'
import { addExamples, addOpenOptions, integerFrom } from '../options.ts'

export function addStats(program: Command): void {
  const command = program
    .command('stats')
    .summary("give each column's shapes, range, mean and deviation")
    .description('Give the shapes, range, mean and deviation of each column and channel, split by split.')
    .argument('<file>', 'a file, folder or URL')
    .option('--sample <n>', 'read only this many rows of each data set, spread over it', integerFrom(1))
    .option('--json', 'print the figures as JSON, which check --like also takes')
  addOpenOptions(command)
  const typed = addEditOptions(command)
  addExamples(command, [
    'stats data/',
    'stats train.parquet --column image --scale 1/255',
    "stats model.safetensors --column '*.conv.weight' --json",
  ])
  command.action(async (file: string) => {
    const { stats } = await import('../actions/stats.ts')
    await stats(file, typed(), command.opts())
  })
}
