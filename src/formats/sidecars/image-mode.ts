import type { DType } from '../../core/tensor/dtype.ts'
import type { OutputLayout } from '../outputs/output.ts'

/** Pillow's modes in which we write pictures, with the array that each gives. Grey has no channel dimension. */
const MODES = new Map<unknown, [dtype: DType, channels?: number]>([
  ['1', ['bool']],
  ['L', ['uint8']],
  ['P', ['uint8']],
  ['I;16', ['uint16']],
  ['I', ['int32']],
  ['F', ['float32']],
  ['LA', ['uint8', 2]],
  ['RGB', ['uint8', 3]],
  ['RGBA', ['uint8', 4]],
  ['CMYK', ['uint8', 4]],
])

/** `datasets` converts every picture to its feature's mode, which would undo an edit that left another. */
export function modeHolds(mode: unknown, { dtype, shape }: OutputLayout): boolean {
  const known = MODES.get(mode)
  return known !== undefined && known[0] === dtype && shape.length >= 2 && known[1] === shape[2]
}
