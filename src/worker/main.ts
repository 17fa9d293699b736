import { expose } from 'comlink'
import { serveCalls } from '../jobs/remote.ts'
import { calls } from './calls/index.ts'

expose(serveCalls(calls))
