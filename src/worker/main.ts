import { expose } from 'comlink'
import { serveCalls } from '../jobs/pool/remote.ts'
import { calls } from './calls/index.ts'

expose(serveCalls(calls))
