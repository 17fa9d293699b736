import type { Scratch } from '../../core/buffers/scratch.ts'
import type { OpenShard } from '../../dataset/open-file.ts'

/** What a pool worker lends to its tasks, which run one at a time. */
export interface Workbench {
  /** Opens a piece's `file`. */
  open: OpenShard
  /** The next task overwrites it, so no result may lie in it. */
  scratch: Scratch
}
