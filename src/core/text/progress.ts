import { formatBytes, formatCount, plural } from './format.ts'

/** "1,200 of 4,000 rows, 5 s left". */
export function formatProgress(
  progress: { done: number; total: number; unit: 'bytes' | 'rows' | 'files' | 'seconds' },
  elapsedMs: number,
): string {
  const { done, total, unit } = progress
  if (unit === 'seconds') return `${total - done} s left`
  const amount =
    unit === 'bytes'
      ? `${formatBytes(done)} of ${formatBytes(total)}`
      : `${formatCount(done)} of ${plural(total, unit === 'rows' ? 'row' : 'file')}`
  // The first moments say little about the pace.
  if (elapsedMs < 700 || done <= 0 || done >= total) return amount
  const seconds = Math.ceil((elapsedMs * (total - done)) / done / 1000)
  return `${amount}, ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`
}
