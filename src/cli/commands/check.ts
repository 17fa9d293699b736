import type { Command } from 'commander'
import { addExamples, addOpenOptions, integerFrom } from '../options.ts'

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .summary('find wrong layouts, odd rows and NaN from the values')
    .description('Find wrong layouts, odd rows and NaN from the values. Exits with 1 if there is a problem.')
    .argument('<files...>', 'files, folders or URLs, each checked by itself')
    .option('--column <name>', 'check only this column')
    .option('--sample <n>', 'read only this many rows, spread over the data', integerFrom(1))
    .option('--json', 'print the findings as JSON')
  addOpenOptions(command)
  addExamples(command, ['check data.parquet', 'check shards/ --column image --sample 1000 --json'])
  command.action(async (files: string[]) => {
    const { check } = await import('../actions/check.ts')
    await check(files, command.opts())
  })
}
