import type { Command } from 'commander'
import { addExamples, integerFrom } from '../options.ts'

export function addLayout(program: Command): void {
  const command = program
    .command('layout')
    .summary("give PyTorch's verdicts on a shape and strides")
    .requiredOption(
      '--shape <sizes>',
      'batch dimension first: 2,3,5,7 or "torch.Size([2, 3, 5, 7])"; printed strides may follow',
    )
    .option('--strides <list>', 'in elements, as PyTorch prints them; row-major if left out')
    .option('--itemsize <bytes>', 'read the strides as bytes, as numpy prints them', integerFrom(1))
    .option('--json', 'print JSON')
  addExamples(command, [
    'layout --shape 2,3,5,7 --strides 105,1,21,3',
    'layout --shape "(2, 3, 5, 7)" --strides "(420, 4, 84, 12)" --itemsize 4',
  ])
  command.action(async () => {
    const { layout } = await import('../actions/layout.ts')
    layout(command.opts())
  })
}
