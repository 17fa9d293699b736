import { Scratch } from '../../core/buffers/scratch.ts'
import { SCRATCH_BYTES } from '../../dataset/batches.ts'
import { shardOpener } from '../../dataset/open-file.ts'
import { SourcePool } from '../../dataset/shards/source-pool.ts'
import type { Context } from '../../formats/context.ts'
import type { OpenSource } from '../../formats/sources/source.ts'
import { diffTask } from '../diff/task.ts'
import { exportTask } from '../export/task.ts'
import { scanTask } from '../scan/task.ts'
import type { Workbench } from './workbench.ts'

type Task = (input: never, context: Context) => Promise<unknown>

/** What a pool worker does. A task reads its own rows, and its result depends on its input alone. */
const TASKS = {
  diffBatch: diffTask,
  exportBatch: exportTask,
  scanBatch: scanTask,
} satisfies Record<string, (bench: Workbench) => Task>

export type TaskName = keyof typeof TASKS
export type Tasks = { [Name in TaskName]: ReturnType<(typeof TASKS)[Name]> }
export type TaskInput<Name extends TaskName> = Parameters<Tasks[Name]>[0]
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<Tasks[Name]>>

/** A task may read two data sets side by side. */
const OPEN_FILES = 2

export function createTasks(openSource: OpenSource): Tasks {
  const bench = { open: shardOpener(new SourcePool(openSource), OPEN_FILES), scratch: new Scratch(SCRATCH_BYTES) }
  let queue: Promise<unknown> = Promise.resolve()
  const inTurn =
    (task: Task): Task =>
    (input, context) => {
      const result = queue.then(() => task(input, context))
      queue = result.catch(() => {})
      return result
    }
  return Object.fromEntries(Object.entries(TASKS).map(([name, make]) => [name, inTurn(make(bench))])) as Tasks
}
