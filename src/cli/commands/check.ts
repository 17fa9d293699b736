import type { Command } from 'commander'
import { addEditOptions } from '../edit-options.ts'
import { addExamples, addOpenOptions, integerFrom } from '../options.ts'

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .summary('find wrong layouts and scales, turned masks, unlike splits and NaN')
    .description('Judge rows, columns, shards and splits by their values. Exits with 1 if there is a problem.')
    .argument('<files...>', 'files, folders or URLs, each checked by itself')
    .option('--sample <n>', 'read only this many rows of each data set, spread over it', integerFrom(1))
    .option('--like <reference>', 'hold the data to another data set, or to the saved output of stats --json')
    .option('--save-recipe <file>', 'write the fixes of all problems as one recipe for convert --recipe')
    .option('--force', 'replace that file if it exists')
    .option('--json', 'print the findings as JSON')
  addOpenOptions(command)
  const typed = addEditOptions(command)
  addExamples(command, [
    'check data/',
    'check data/ --save-recipe fix.json',
    'check today.parquet --like reference.json',
    'check shards/ --column image --sample 1000 --json',
  ])
  command.action(async (files: string[]) => {
    const { check } = await import('../actions/check.ts')
    await check(files, typed(), command.opts())
  })
}
