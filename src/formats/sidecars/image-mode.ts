import { isMode, type Mode, MODES } from '../images/modes.ts'
import type { OutputLayout } from '../outputs/output.ts'

/** We write values as a plain grey or RGB picture, which a conversion to any other mode would change again. */
const PLAIN: Mode[] = ['1', 'L', 'I', 'F', 'I;16', 'LA', 'RGB', 'RGBA']

/** `datasets` converts every picture to its feature's mode, which would undo an edit that left another. */
export function modeHolds(mode: unknown, { dtype, shape }: OutputLayout): boolean {
  if (typeof mode !== 'string' || !isMode(mode) || !PLAIN.includes(mode)) return false
  const [own, channels] = MODES[mode]
  return own === dtype && channels === (shape.length === 2 ? 1 : shape[2])
}
