import { type ReactNode, useEffect } from 'react'
import { itemSize } from '../../core/tensor/dtype.ts'
import { physicalIndex } from '../../core/render/locate.ts'
import { formatCount } from '../../core/text/format.ts'
import { elementOffset } from '../../core/tensor/view.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { useDataset, useShown } from '../../state/hooks/dataset.ts'
import { rowRequest } from '../../state/hooks/use-statistics.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import styles from './Readout.module.css'

/** Holds read-outs in the corner away from the pointer. */
export function ReadoutCard({ pointerLow, children }: { pointerLow: boolean; children: ReactNode }): ReactNode {
  return (
    <div className={styles.card} data-high={pointerLow} role="status" aria-label="Element read-out">
      {children}
    </div>
  )
}

/** Where the elements at these logical indices lie, and their exact values. The memory strip marks them too. */
export function Readout({ shown, indices, named }: { shown: Shown; indices: number[][]; named?: boolean }): ReactNode {
  const { pointer } = useDataset()
  const { done } = useNewest(
    'textsAt',
    indices.length > 0 ? { request: { ...rowRequest(shown), indices }, shown } : null,
  )
  const isMain = useShown((state) => state.shown === shown)
  const elements = indices.map((index) => elementOffset(shown.plan.logical, index)).join()
  useEffect(() => {
    if (!isMain || elements === '') return
    pointer.setState({ pointed: { from: 'picture', elements: elements.split(',').map(Number) } })
    return () => pointer.setState(({ pointed }) => ({ pointed: pointed?.from === 'picture' ? null : pointed }))
  }, [pointer, isMain, elements])

  if (!done || indices.length === 0) return null
  // From the request that was answered, so that a value never stands beside another element's index.
  const { plan, column } = done.shown
  return (
    <table>
      {named && <caption>{column}</caption>}
      <thead>
        <tr>
          {['Logical', 'Physical', 'Element', 'Byte', 'Value'].map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {done.request.indices.map((index, line) => {
          const element = elementOffset(plan.logical, index)
          return (
            <tr key={line}>
              <td>[{index.join(', ')}]</td>
              <td>[{physicalIndex(plan, index).join(', ')}]</td>
              <td>{formatCount(element)}</td>
              <td>{formatCount(element * itemSize(plan.logical.dtype))}</td>
              <td>{done.answer[line]}</td>
            </tr>
          )
        })}
      </tbody>
    </table>
  )
}
