import { parentPort } from 'node:worker_threads'
import { expose } from 'comlink'
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs'
import { serveCalls } from '../jobs/pool/remote.ts'
import { createTasks } from '../jobs/pool/tasks.ts'
import { openSource } from './open-source.ts'

expose(serveCalls(createTasks(openSource)), nodeEndpoint(parentPort!))
