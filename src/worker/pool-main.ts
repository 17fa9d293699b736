import { expose } from 'comlink'
import { openWebSource } from '../formats/sources/open.ts'
import { serveCalls } from '../jobs/pool/remote.ts'
import { createTasks } from '../jobs/pool/tasks.ts'

expose(serveCalls(createTasks(openWebSource)))
