import type { Warning } from './warnings.ts'

/** Takes the output's next bytes. It is not called again until it has finished, and their memory is then reused. */
export type Sink = (chunks: Uint8Array[]) => Promise<void>

export interface Written {
  bytes: number
  warnings: Warning[]
}
