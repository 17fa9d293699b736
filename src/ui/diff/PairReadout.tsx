import type { ReactNode } from 'react'
import type { Part } from '../../jobs/diff/views.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import type { Point } from '../viewer/camera.ts'
import { probedIndices } from '../viewer/PictureView.tsx'
import type { Pair } from './pair.tsx'

const HEADINGS: Record<Part, string> = { a: 'A', b: 'B', difference: 'B − A' }

/** Both values of the elements that are pointed at. Sides of two shapes each have their own elements there. */
export function PairReadout({ pair, probe }: { pair: Pair; probe: Point }): ReactNode {
  const groups: Part[][] = typeof pair.difference === 'string' ? [['a'], ['b']] : [['a', 'b', 'difference']]
  return groups.map((parts) => <Values key={parts[0]} {...{ pair, probe, parts }} />)
}

function Values({ pair, probe, parts }: { pair: Pair; probe: Point; parts: Part[] }): ReactNode {
  const layer = pair[parts[0]]
  const indices = typeof layer === 'string' ? [] : probedIndices(layer, probe)
  const columns = parts.map((part) => pair.names[part])
  const isPointed = typeof layer !== 'string' && indices.length > 0
  const { done } = useNewest(
    'textsOfPair',
    isPointed ? { request: { row: layer.shown.row, columns, indices }, parts } : null,
  )
  if (!done || !isPointed) return null
  return (
    <table>
      <thead>
        <tr>
          <th>Index</th>
          {done.parts.map((part) => (
            <th key={part}>{HEADINGS[part]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {done.request.indices.map((index, line) => (
          <tr key={line}>
            <td>[{index.join(', ')}]</td>
            {done.answer.map((texts, part) => (
              <td key={part}>{texts[line]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
