import type { ReactNode } from 'react'
import { memoryFormatName } from '../../core/memory/format-text.ts'
import { type SavedView, verdictsOf } from '../../core/memory/format.ts'
import { skippedCount } from '../../core/memory/map.ts'
import { makeView } from '../../core/tensor/view.ts'
import { formatCount, formatTuple, plural } from '../../core/text/format.ts'
import { Legend } from '../memory/Legend.tsx'
import { Overview } from '../memory/Overview.tsx'
import { paletteFor } from '../memory/palette.ts'
import { MemoryFormat } from './MemoryFormat.tsx'
import styles from './SavedTensor.module.css'

/** What a PyTorch file says of a whole tensor, with the part of its storage that it reads. */
export function SavedTensor({ saved }: { saved: SavedView }): ReactNode {
  const { shape, strides, offset, elements } = saved
  const view = makeView('uint8', shape, strides, offset)
  // PyTorch takes dimension 1 of a batch for the channels.
  const dim = shape.length > 3 ? 1 : 0
  const size = shape[dim] ?? 1
  const palette = paletteFor(size, shape.length > 2)
  return (
    <div className={styles.saved} role="group" aria-label="As PyTorch saved it">
      <p>
        Saved <b>{memoryFormatName(saved)}</b>: shape <code>{formatTuple(shape)}</code>, strides{' '}
        <code>{formatTuple(strides)}</code>, offset <code>{formatCount(offset)}</code>
      </p>
      {!verdictsOf(saved).contiguous && (
        <p className="muted">
          Edits and exports start from <code>x.contiguous()</code>.
        </p>
      )}
      {elements > 0 && (
        <>
          <div className={styles.storage}>
            <Overview view={view} elements={elements} dim={dim} palette={palette} />
          </div>
          <div className={styles.key}>
            <span>
              Storage of {plural(elements, 'element')}
              {shape.length > 0 && `, by dimension ${dim}`}
            </span>
            <Legend size={size} palette={palette} skipped={skippedCount(view, elements)} />
          </div>
        </>
      )}
    </div>
  )
}

export function SavedVerdicts({ saved }: { saved: SavedView }): ReactNode {
  return (
    <>
      <p>Of the whole tensor, as it was saved:</p>
      <MemoryFormat tensor={saved} />
    </>
  )
}
