import { openSource } from '../src/cli/open-source.ts'
import type { Host } from '../src/jobs/pool/executor.ts'
import { createTasks } from '../src/jobs/pool/tasks.ts'

/** Runs the pool's tasks on this thread, with their input and output copied as a worker would get and give them. */
export function localHost(width = 1): Host {
  const tasks = createTasks(openSource)
  const run = async (name, input, context) => structuredClone(await tasks[name](structuredClone(input), context))
  return { openSource, executor: { width, run } }
}
