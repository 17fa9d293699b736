import { expose } from 'comlink'
import { openWebSource } from '../formats/sources/open.ts'
import { serveCalls } from '../jobs/remote.ts'
import { createTasks } from '../jobs/tasks.ts'

expose(serveCalls(createTasks(openWebSource)))
