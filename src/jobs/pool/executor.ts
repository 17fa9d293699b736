import type { Context } from '../../formats/context.ts'
import type { OpenSource } from '../../formats/sources/source.ts'
import type { TaskInput, TaskName, TaskOutput } from './tasks.ts'

/** Runs tasks whose input and output can be posted between threads. */
export interface Executor {
  /** How many tasks are worth keeping in flight. */
  readonly width: number
  /** Starts its workers, which then load while the caller plans their work. */
  warm?(): void
  run<Name extends TaskName>(name: Name, input: TaskInput<Name>, context: Context): Promise<TaskOutput<Name>>
}

/** What a job needs from the browser or the command line. */
export interface Host {
  openSource: OpenSource
  executor: Executor
}
