import { max, min } from 'd3-array'
import { type ReactNode, useEffect, useLayoutEffect, useState } from 'react'
import { itemSize } from '../../core/tensor/dtype.ts'
import { physicalIndex } from '../../core/render/locate.ts'
import { formatCount } from '../../core/text/format.ts'
import { elementOffset } from '../../core/tensor/view.ts'
import { rowRequest, type Shown } from '../../state/dataset/shown.ts'
import { useDataset, useShown } from '../../state/hooks/dataset.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import { useSize } from '../common/use-size.ts'
import { clearCorner } from './corner.ts'
import styles from './Readout.module.css'

/** Holds read-outs in a corner of its parent, clear of the elements in there that are marked `data-probed`. */
export function ReadoutCard({ children }: { children: ReactNode }): ReactNode {
  const [content, setContent] = useState<HTMLElement | null>(null)
  // The values come later than the pointer, and change the size.
  useSize(content)
  useLayoutEffect(() => {
    if (content) placeCard(content.parentElement!, content)
  })
  return (
    <div className={styles.card} role="status" aria-label="Element read-out">
      <div ref={setContent} className={styles.content}>
        {children}
      </div>
    </div>
  )
}

function placeCard(card: HTMLElement, content: HTMLElement): void {
  const area = card.parentElement!.getBoundingClientRect()
  const probed = Array.from(card.parentElement!.querySelectorAll('[data-probed]'), (one) => one.getBoundingClientRect())
  const span = (from: 'left' | 'top', to: 'right' | 'bottom'): [start: number, size: number] => {
    const start = min(probed, (box) => box[from]) ?? area[from]
    return [start - area[from], (max(probed, (box) => box[to]) ?? start) - start]
  }
  const [left, width] = span('left', 'right')
  const [top, height] = span('top', 'bottom')
  const place = clearCorner(area, content.getBoundingClientRect(), { left, top, width, height })
  for (const [name, pixels] of Object.entries(place)) card.style.setProperty(name, `${pixels}px`)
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
